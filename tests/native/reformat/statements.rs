//! What statements do, and how they may be written.

use super::{OUTPUT, error, job, job_with, output, with_descriptors};
use crate::support::Files;
use tallyline::report::Outcome;

#[track_caller]
fn built(operands: &str, input: &str) -> String {
    output(job(&format!(" OPTION COPY\n OUTREC {operands}\n"), input))
}

#[test]
fn a_csv_is_parsed_converted_and_sorted() {
    let wanted = "C55 Door stop     000070010400\nB02 Hinge         000480001290\nA17 Washer, flat  012000000035\n";
    let (files, csv) = (Files::fixture("reformat"), &Files::fixture("reformat").0["stock.csv"]);
    let windows = format!("\u{FEFF}{}\r\n", str::from_utf8(csv).unwrap().replace('\n', "\r\n"));
    for files in [files.clone(), files.with("stock.csv", windows)] {
        assert_eq!(files.check().text("files/stock.csv/reformatted.dat"), wanted);
    }
}

#[test]
fn statements_are_read_as_they_are_kept_or_pasted() {
    let card = |text: &str, mark: char| format!("{text:<71}{mark}00012300\r\n");
    let constant = format!("  OUTREC BUILD=(1,2,{:<51}", "C'it''s");
    let kept = [
        card("* note", ' '),
        card("NIGHT OPTION COPY   it's a copy", ' '),
        card(&constant, 'X'),
        card(&format!("{:15} z')", ""), ' '),
    ];
    assert_eq!(output(job(&kept.concat(), "abc\n")), format!("ab{:<48} z\n", "it's"));
    let long = format!(" OPTION COPY\n OUTREC BUILD=(2,2,{}1,1)", "1,1,".repeat(14));
    assert_eq!(output(job(&long, "abc\n")), format!("bc{}\n", "a".repeat(15)));
    for text in [
        "SORT FIELDS=COPY\nOUTREC FIELDS=(2,2;\n1,1)",
        "\u{FEFF}//SYSIN DD *\n\toption copy\n\n\toutrec build=(2,2,   the tail\n* between\n   3:\n  01,01)\n/*\n",
    ] {
        assert_eq!(output(job(text, "abc\n")), "bca\n", "{text}");
    }
}

#[test]
fn anything_else_is_refused_at_its_line_and_column() {
    for (text, column, says) in [
        (" SUM FIELDS=NONE", 2, "SUM"),
        ("MERGE FIELDS=(1,1,CH,A)", 1, "MERGE"),
        (" INREC IFTHEN=(WHEN=INIT,BUILD=(1,1))", 8, "IFTHEN"),
        (" OUTFIL FNAMES=A,HEADER1=(C'x')", 18, "HEADER1"),
        (" OUTREC BUILD=(1,2,ZD,M11)", 23, "M11"),
        (" OUTREC BUILD=(1,2,TRAN=LTOU)", 20, "TRAN"),
        (" OUTREC BUILD=(1,5,3:X)", 20, "already built"),
        (" OUTREC BUILD=(%07)", 16, "%07"),
        (" OUTREC BUILD=(C'open)", 17, "never closed"),
        (" OUTREC BUILD=(1,2 ,3,4)", 15, "never closed"),
        (" OUTREC BUILD=(1,2,", 19, "no line follows"),
        (" OUTREC BUILD=(X'F')", 16, "hex"),
        (" INREC PARSE=(%1=(FIXLEN=1),%001=(FIXLEN=1)),BUILD=(%1)", 29, "twice"),
        (" INCLUDE COND=(1,1,CH,EQ,5)", 26, "a constant"),
        (" SORT FIELDS=(1,1,CH,A)", 15, "OPTION COPY"),
        (" OUTFIL FNAMES=(A,../B)", 19, "letters and digits"),
        (" OUTFIL BUILD=(1,9),INCLUDE=(1,1,CH,EQ,C'a'),SAVE", 46, "cannot go with"),
    ] {
        let ran = job(&format!(" OPTION COPY\n{text}"), "abc\n").check();
        let message = &error(&ran).message;
        assert_eq!(ran.report.outcome, Outcome::Unusable, "{text}");
        assert!(message.contains(&format!("line 2, column {column}:")) && message.contains(says), "{text}: {message}");
    }
    let ran = job(" OPTION COPY\n INREC BUILD=(1,3)\n OUTREC BUILD=(2,3)", "abcdef\n").check();
    assert!(error(&ran).message.contains("ends at byte 4, but the record has 3"));
}

#[test]
fn steps_run_in_dfsorts_order() {
    let text = " OUTFIL FNAMES=REST,SAVE\n OUTFIL FNAMES=(LOW,SAME),OMIT=(2,1,ZD,GT,4),BUILD=(3,1)
 OUTREC BUILD=(C'#',1,2)\n SORT FIELDS=(1,1,D),FORMAT=ZD\n INREC BUILD=(2,1,1,1)
 INCLUDE COND=(1,1,CH,NE,C'x')\n OPTION SKIPREC=1,STOPAFT=4";
    let ran = job(text, "h0\na3\nx9\nb7\nc3\nd5\ne8\n").check();
    let files = ["REST", "LOW", "SAME"].map(|name| ran.text(&format!("files/in.txt/{name}.dat")));
    assert_eq!(files, ["#7b\n#5d\n", "a\nc\n", "a\nc\n"]);
    assert!(!ran.tree.contains_key(OUTPUT));
}

#[test]
fn conditions_group_and_fit_their_constants() {
    for (condition, wanted) in [
        ("1,1,CH,EQ,C'a',OR,1,1,CH,EQ,C'b',AND,3,2,ZD,GT,20", "a 10\nb 30\n"),
        ("(1,1,CH,EQ,C'a',|,1,1,CH,EQ,C'b'),&,3,2,ZD,GT,20", "b 30\n"),
        ("1,2,CH,EQ,C'a'", "a 10\n"),
        ("1,1,CH,EQ,C'cut'", "c 1J\n"),
        ("3,2,ZD,LT,-10", "c 1J\n"),
        ("3,1,ZD,LT,4,1,UFF", "b 05\n"),
        ("1,1,SS,EQ,C'a,c'", "a 10\nc 1J\n"),
        ("1,1,BI,EQ,X'63'", "c 1J\n"),
        ("NONE", ""),
    ] {
        let text = format!(" OPTION COPY\n INCLUDE COND=({condition})");
        assert_eq!(output(job(&text, "a 10\nb 05\nb 30\nc 1J\n")), wanted, "{condition}");
    }
}

#[test]
fn parse_moves_its_pointer() {
    for (fields, input, wanted) in [
        ("%=(ENDBEFR=C'::',REPEAT=2),%1=(ENDBEFR=C'::',FIXLEN=4,REPEAT=2)", "p::q::r::st::u", "r   |st  "),
        ("%1=(STARTAT=C'<',ENDAT=C'>',FIXLEN=4),%2=(STARTAFT=C'<',ENDBEFR=C'>',FIXLEN=4)", "x<a>y<b>", "<a> |b   "),
        ("%1=(STARTAT=NONBLANK,ENDBEFR=BLANKS,FIXLEN=4),%2=(ENDBEFR=BLANKS,FIXLEN=4)", "  up   down", "up  |down"),
        ("%1=(STARTAFT=BLANKS,ENDAT=BLANKS,FIXLEN=4),%2=(FIXLEN=4)", "a  b  c", "b   |c   "),
        ("%1=(ENDBEFR=C';',ENDBEFR=C'/',FIXLEN=4),%2=(SUBPOS=1,FIXLEN=4)", "ab/c;d", "ab  |/c;d"),
        ("%1=(ABSPOS=3,FIXLEN=4),%2=(ADDPOS=1,FIXLEN=4)", "123456789", "3456|89  "),
        ("%1=(ENDBEFR=C',',PAIR=APOST,FIXLEN=5),%2=(FIXLEN=3)", "'a,b',c", "'a,b'|c  "),
        ("%1=(STARTAFT=C'?',FIXLEN=4),%2=(ABSPOS=1,FIXLEN=4)", "none", "    |    "),
        ("%1=(ENDBEFR=C', ',FIXLEN=4),%2=(FIXLEN=4)", "last,", "last|    "),
    ] {
        assert_eq!(
            built(&format!("PARSE=({fields}),BUILD=(%1,C'|',%2)"), &format!("{input}\n")),
            format!("{wanted}\n")
        );
    }
}

#[test]
fn items_are_justified_converted_and_edited() {
    for (operands, input, wanted) in [
        ("BUILD=(2C'ab',X'2D',2X,9:1,2,12:X)", "xyz", "abab-   xy  "),
        ("OVERLAY=(2:C'-',6:1,3)", "abc", "a-c  a-c"),
        ("BUILD=(1,6,JFY=(SHIFT=RIGHT,LEAD=C'[',TRAIL=C']',LENGTH=7))", " a b", "  [a b]"),
        ("BUILD=(1,12,SQZ=(SHIFT=LEFT,MID=C'+',PAIR=QUOTE))", " a  \"b c\" d", "a+\"b c\"+d   "),
        ("BUILD=(1,7,SQZ=(SHIFT=RIGHT,PREBLANK=C'()'))", "(02) 55", "   0255"),
        ("BUILD=(1,6,SFF,ZD,1,6,SFF,TO=FS,LENGTH=6)", "(4.21)", "00042J  -421"),
        ("BUILD=(1,3,UFF,TO=ZDC,LENGTH=4)", "120", "012{"),
        ("BUILD=(1,9,SFF,EDIT=(SI,IIT.TT),SIGNS=(+,-))", "-0.07", "    -0.07"),
        ("BUILD=(1,9,SFF,EDIT=($I,III.TTS),SIGNS=(,,,-))", "1,234.50-", "$1,234.50-"),
        ("BUILD=(1,4,ZD,EDIT=(TT/TT),LENGTH=6)", "0914", " 09/14"),
    ] {
        assert_eq!(built(operands, &format!("{input}\n")), format!("{wanted}\n"), "{operands}");
    }
    let text = " OPTION COPY\n OUTREC BUILD=(1,4,SFF,PD,1,4,SFF,TO=FI,LENGTH=2,2,3,UFF,PDF,2Z)";
    let ran = job_with(text, "-258\n", "framing = \"fixed\"", "").check();
    assert_eq!(ran.tree[OUTPUT], [0x00, 0x25, 0x8D, 0xFE, 0xFE, 0x25, 0x8F, 0, 0]);
}

#[test]
fn keys_collate_by_the_bytes_of_the_outputs_encoding() {
    let sorted = |format: &str, profile: &str| {
        job_with(&format!(" SORT FIELDS=(1,1,{format},A)"), "7\nq\nQ\n", profile, "").check().tree[OUTPUT].clone()
    };
    assert_eq!(sorted("CH", ""), b"7\nQ\nq\n");
    assert_eq!(sorted("CH", "encoding = \"cp037\""), b"\x98\x25\xD8\x25\xF7\x25");
    assert_eq!(sorted("AC", "encoding = \"cp037\""), b"\xF7\x25\xD8\x25\x98\x25");
}

#[test]
fn ebcdic_is_read_as_lines_or_by_its_record_length() {
    let sorted = |more: &str, input: &[u8], framing: &str| {
        job_with(&format!(" SORT FIELDS=(2,2,PD,D)\n{more}"), input, &format!("encoding = \"cp037\"\n{framing}"), "")
            .check()
            .tree[OUTPUT]
            .clone()
    };
    assert_eq!(
        sorted(" RECORD TYPE=F,LENGTH=3", b"\xC1\x25\x0D\xC2\x15\x0C", "framing = \"fixed\""),
        b"\xC2\x15\x0C\xC1\x25\x0D"
    );
    assert_eq!(sorted("", b"\xC1\x01\x1C\x15\xC2\x02\x1C\x15", ""), b"\xC2\x02\x1C\x25\xC1\x01\x1C\x25");
}

#[test]
fn variable_records_keep_their_descriptors_or_become_fixed() {
    let input = with_descriptors(&["ab", "cdefg"]);
    let text = " OPTION COPY\n OUTFIL FNAMES=V,BUILD=(1,4,C'>',6)\n OUTFIL FNAMES=F,VTOF,BUILD=(5,4,X),VLFILL=C'_'
 OUTFIL FNAMES=LONG,INCLUDE=(1,2,BI,GT,6)";
    let ran = job_with(text, &input, "framing = \"rdw\"", "").check();
    assert_eq!(ran.tree["files/in.txt/V.dat"], with_descriptors(&[">b", ">defg"]));
    assert_eq!(ran.text("files/in.txt/F.dat"), "ab__ cdef ");
    assert_eq!(ran.tree["files/in.txt/LONG.dat"], with_descriptors(&["cdefg"]));
    let ran = job(" OPTION COPY\n OUTREC BUILD=(5,2)", &input).check();
    assert!(error(&ran).message.contains("must keep their RDW"));
    let ran = job_with(" OPTION COPY", &input[..input.len() - 1], "framing = \"rdw\"", "").check();
    assert_eq!(error(&ran).rule, "record-length");
}

#[test]
fn lines_are_padded_and_a_built_length_must_be_lrecl() {
    assert_eq!(output(job(" OPTION COPY", "a\r\n\r\nbcd")), "a  \n   \nbcd\n");
    assert_eq!(output(job(" OPTION COPY\n RECORD TYPE=V", "a\nbcd\n")), "a\nbcd\n");
    assert_eq!(output(job_with(" OPTION COPY", "a\n", "", "lrecl = 4")), "a   \n");
    let ran = job_with(" OPTION COPY\n OUTFIL BUILD=(1,1,20:X)", "a\n", "", "lrecl = 25").check();
    assert_eq!((error(&ran).found.as_deref(), error(&ran).declared.as_deref()), (Some("20"), Some("25")));
}

#[test]
fn a_file_with_a_layout_is_verified_first() {
    let layout = "## Data (D)\n\n|field|length|type|\n|-|-|-|\n|TYPE|1|CHAR|\n|QTY|2|NUM|\n
## Trailer (T)\n\n|field|length|type|check|\n|-|-|-|-|\n|TYPE|1|CHAR||\n|N|2|NUM|count(D)|\n";
    let files = |data| {
        job(" SORT FIELDS=(2,2,ZD,A)\n OMIT COND=(1,1,CH,EQ,C'T')", data).with("layout.md", layout).with("in.ok", "")
    };
    assert_eq!(output(files("D09\nD04\nT02\n")), "D04\nD09\n");
    assert_eq!(error(&files("D09\nT02\n").check()).rule, "trailer-count");
}
