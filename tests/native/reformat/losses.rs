//! What DFSORT would lose in silence fails the file, unless the profile allows it.

use super::{OUTPUT, error, job, job_with, output};
use crate::support::Files;

const FIRST: &str = "PARSE=(%01=(ENDBEFR=C';',FIXLEN=9))";

#[test]
fn each_loss_names_its_record_and_allow_cut_accepts_it() {
    for (operands, input, says, allowed) in [
        (
            "PARSE=(%01=(ENDBEFR=C';',FIXLEN=3)),BUILD=(%01)".to_owned(),
            "abc  ;\nabcd;\n",
            "needs 4 bytes",
            "abc\nabc\n",
        ),
        ("PARSE=(%=(ENDBEFR=C';'),%01=(FIXLEN=2)),BUILD=(%01)".to_owned(), "a;bc;d\na;bcd\n", "FIXLEN=2", "bc\nbc\n"),
        ("BUILD=(1,4,JFY=(SHIFT=RIGHT,LENGTH=2))".to_owned(), "ab\nabc\n", "LENGTH=2", "ab\nbc\n"),
        (format!("{FIRST},BUILD=(%01,UFF,ZD,LENGTH=2)"), "007\n107\n", "loses digits", "07\n07\n"),
        (format!("{FIRST},BUILD=(%01,UFF,EDIT=(IT))"), "7\n107\n", "loses digits", " 7\n 7\n"),
        (format!("{FIRST},BUILD=(%01,UFF,ZD,LENGTH=2)"), "1-2\n-12\n", "sign", "12\n12\n"),
        (format!("{FIRST},BUILD=(%01,SFF,EDIT=(TT))"), "12\n(12)\n", "sign", "12\n12\n"),
        (format!("{FIRST},BUILD=(%01,SFF,ZD,LENGTH=2)"), "12\n12CR\n", "sign", "12\n12\n"),
        (format!("{FIRST},BUILD=(%01,UFF,ZD,LENGTH=2)"), "1\nnone\n", "no digits", "01\n00\n"),
        (
            format!("{FIRST},BUILD=(%01,UFF,ZD,LENGTH=3)"),
            "1.25\n1.5\n0\n2.00\n",
            "1 decimal places where 2",
            "125\n015\n000\n200\n",
        ),
        (
            format!("{FIRST},BUILD=(%01,UFF,ZD,LENGTH=4)"),
            "1,250\n12,5\n7\n",
            "1 decimal places where 0",
            "1250\n0125\n0007\n",
        ),
        ("BUILD=(1,3,ZD,EDIT=(TTT))".to_owned(), " 12\n12\n", "no number of that format", "012\n120\n"),
        (format!("{FIRST},BUILD=(%01,SFF,ZD,LENGTH=2)"), "7\n2E+4\n", "exponent", "07\n24\n"),
        (format!("{FIRST},BUILD=(%01,UFF,ZD,LENGTH=2)"), "\"7\";\n\"2;4\";\n", "PAIR=QUOTE", "07\n02\n"),
        ("BUILD=(1,4)".to_owned(), "a한\nab한\n", "inside the character", "a한\nab  \n"),
        ("PARSE=(%01=(ENDBEFR=C';',FIXLEN=4)),BUILD=(%01)".to_owned(), "한\n한글\n", "needs 6 bytes", "한 \n한 \n"),
        ("OVERLAY=(2:C'-')".to_owned(), "abc\n한\n", "inside the character", "a-c\n - \n"),
    ] {
        let text = format!(" OPTION COPY\n OUTREC {operands}");
        let ran = job(&text, input).check();
        let finding = error(&ran);
        assert_eq!((&finding.rule[..], finding.record, finding.count), ("value-cut", Some(2), 1), "{operands}");
        assert!(finding.message.contains(says) && finding.message.contains("allow_cut"), "{}", finding.message);
        assert_eq!(output(job_with(&text, input, "", "allow_cut = true")), allowed, "{operands}");
    }
}

#[test]
fn a_loss_after_a_sort_names_the_input_record() {
    let ran = job(" SORT FIELDS=(1,2,CH,D)\n OUTREC BUILD=(1,2,UFF,ZD,LENGTH=1)", "01\n02\n13\n").check();
    assert_eq!(error(&ran).record, Some(3));
}

#[test]
fn widths_count_in_the_outputs_encoding() {
    let text = " OPTION COPY\n OUTREC PARSE=(%01=(ENDBEFR=C'|',FIXLEN=4),%02=(FIXLEN=1)),BUILD=(%02,%01)";
    let japanese = |input: &[u8]| job_with(text, input, "encoding = \"shift_jis\"", "").check();
    // The second byte of this character is that of the delimiter.
    assert_eq!(japanese(b"\x83\x7C|x\n").tree[OUTPUT], b"x\x83\x7C  \n");
    assert_eq!(japanese("ポポ|x\nポポ|y\n".as_bytes()).tree[OUTPUT], b"x\x83\x7C\x83\x7C\ny\x83\x7C\x83\x7C\n");
    let ran = japanese("ポポ|x\n한글|y\n".as_bytes());
    assert_eq!((&error(&ran).rule[..], error(&ran).record), ("bad-encoding", Some(2)));
}

#[test]
fn a_line_break_in_a_value_never_splits_a_record() {
    let ran = Files::fixture("reformat").with("stock.csv", "item,name,units,price\nA1,\"two\nlines\",1,0.10\n").check();
    assert_eq!((&error(&ran).rule[..], error(&ran).record), ("framing-unfit", Some(2)));
}
