//! Where tolerance ends in a fixed-length file, and how each kind of damage is named.

use crate::{cycle::sample::*, support::Files};
use encoding_rs::{EUC_KR, UTF_8};

fn put(record: usize, at: usize, text: &'static [u8]) -> Files {
    edited(|lines| lines[record][at..at + text.len()].copy_from_slice(text))
}

fn trim(lines: &mut [Vec<u8>]) {
    lines.iter_mut().for_each(|line| line.truncate(line.trim_ascii_end().len()));
}

fn typed(kind: &str, value: &str) -> Files {
    let layout = format!("field,length,type\nID,1,CHAR\nVALUE,{},\"{kind}\"\n", value.len());
    one(DAT, format!("A{value}\n")).with(FLAG, "").with("layout.csv", layout)
}

#[test]
fn headers_and_trailers_must_be_there_once() {
    let no_records = |lines: &mut Vec<Vec<u8>>| *lines = self::lines(0);
    expect([
        ("no header", edited(|lines| _ = lines.remove(0)), "failed header-missing"),
        ("no trailer", edited(|lines| _ = lines.pop()), "failed trailer-missing"),
        ("only a header", edited(|lines| lines.truncate(1)), "failed trailer-missing"),
        (
            "two files joined",
            edited(|lines| lines.extend(lines.clone())),
            "failed after-trailer trailer-count trailer-total",
        ),
        ("no records", edited(no_records), "passed"),
        ("blank count", put(7, 1, b"     "), "failed trailer-count"),
        ("blank total", put(7, 6, b"            "), "failed trailer-total"),
        ("blank total of nothing", payments("H20260914\nT00000\n"), "failed record-length"),
        ("only line ends", payments("\r\n\r\n"), "failed empty-file"),
    ]);
}

#[test]
fn short_and_long_lines() {
    let trimmed_into_a_number = |lines: &mut Vec<Vec<u8>>| {
        trim(lines);
        lines[2].truncate(20);
    };
    expect([
        ("only filler is missing", edited(|lines| lines[7].truncate(18)), "passed"),
        ("one short line", edited(|lines| lines[2].truncate(30)), "failed record-length"),
        ("a number is cut", edited(trimmed_into_a_number), "failed record-length"),
        ("spaces after ASCII", edited(|lines| lines[2].extend(b"  ")), "passed"),
        ("spaces after Korean", edited(|lines| lines[1].extend(b" ")), "failed record-length"),
        ("text past the end", edited(|lines| lines[2].push(b'x')), "failed record-length"),
        ("a blank line inside", edited(|lines| lines.insert(3, Vec::new())), "failed record-length"),
        ("mixed line ends", edited(|lines| lines[2].push(b'\r')), "passed"),
    ]);
}

#[test]
fn one_cause_gives_one_finding_that_names_it() {
    let by_characters = |encoding| {
        let lines: Vec<_> = records(30, &KOREAN).iter().map(|text| encode(encoding, &format!("{text:40}"))).collect();
        payments(join(&lines, "\n"))
    };
    let whole = join(&lines(30), "\n");
    let off = |lines: &mut Vec<Vec<u8>>| lines[1..7].iter_mut().for_each(|line| line.extend(b"KR"));
    let causes = [
        (payments(&whole[..500]), "trailer-missing", "cut off in transfer"),
        (payments(&join(&lines(30), "")[..500]), "trailer-missing", "cut off in transfer"),
        (payments(&*EUC_KR.decode(&whole).0), "width-unit", "converted to UTF-8 after it was padded"),
        (by_characters(UTF_8), "width-unit", "padded by characters"),
        (by_characters(EUC_KR), "width-unit", "padded by characters"),
        (payments(&whole).profile("widths = 'chars'"), "width-unit", "padded by bytes"),
        (put(1, 39, b"\xB0"), "bad-encoding", "half a character"),
        (put(2, 26, b"\n"), "record-length", "line break inside PAYEE"),
        (edited(off), "record-length", "2 bytes off"),
    ];
    for (files, rule, cause) in causes {
        let ran = files.check();
        assert_eq!(ran.brief(), format!("failed {rule}"), "{cause}");
        assert!(ran.file(DAT).findings[0].message.contains(cause), "{:?}", ran.report.lines());
    }
}

#[test]
fn values_are_read_exactly_or_refused() {
    let values = [
        ("NUM", "  -42", Some("-42")),
        ("NUM", "+0042", Some("42")),
        ("NUM", "-0000", Some("0")),
        ("NUM", "     ", Some("")),
        ("NUM", "4 200", None),
        ("NUM", "42   ", None),
        ("NUM", "0042-", None),
        ("NUM", "    -", None),
        ("NUM", "1e100", None),
        ("9(5)", "-0042", None),
        ("9(5)", "0004B", None),
        ("9(3)V99", "00050", Some("0.50")),
        ("S9(3)V99", "0012}", Some("-1.20")),
        ("S9(3)V99", "0012A", Some("1.21")),
        ("S9(3)V99", "-00120", Some("-1.20")),
        ("NUM", "99999999999999999999999999999999999999", Some("99999999999999999999999999999999999999")),
        ("DATE", "20240229", Some("20240229")),
        ("DATE", "21000229", None),
        ("DATE", "20261301", None),
        ("DATE", "00000000", Some("")),
        ("DATE", "        ", Some("")),
        ("CHAR", " a|\"b ", Some("\"a|\"\"b\"")),
    ];
    for (kind, value, wanted) in values {
        let ran = typed(kind, value).run();
        let parsed = ran.tree.contains_key(PARSED).then(|| ran.text(PARSED).to_owned());
        assert_eq!(parsed, wanted.map(|wanted| format!("A|{wanted}\n")), "{kind} {value:?}");
    }
}

#[test]
fn totals_are_signed_absolute_or_low_digits() {
    let totalled = |rule: &str, total: &str| {
        let layout =
            format!("field,length,type,check\nData (D)\nRT,1\nAMT,4,NUM\nTrailer (T)\nRT,1\nSUM,4,NUM,{rule}\n");
        one(DAT, format!("D0950\nD-200\nD0700\nT{total}\n")).with(FLAG, "").with("layout.csv", layout)
    };
    expect([
        ("signed", totalled("sum(D.AMT)", "1450"), "passed"),
        ("absolute", totalled("sum(abs(D.AMT))", "1850"), "passed"),
        ("low digits", totalled("sum(D.AMT) mod 1000", "0450"), "passed"),
        ("absolute is not guessed", totalled("sum(D.AMT)", "1850"), "failed trailer-total"),
        ("low digits are not guessed", totalled("", "0450"), "failed trailer-total"),
        ("only informs", totalled("none", "0000"), "unverified"),
    ]);
}

#[test]
fn a_layout_of_the_data_record_alone_sets_the_ends_aside() {
    let alone = |edit: fn(&mut Vec<Vec<u8>>)| edited(edit).without("layout.md").with("layout.csv", DATA_ONLY);
    assert_eq!(alone(|_| ()).run().text(PARSED), clean().run().text(PARSED));
    expect([
        ("both", alone(|_| ()), "unverified trailer-unchecked"),
        ("with a count", alone(|_| ()).with(FLAG, "6"), "unverified trailer-unchecked"),
        ("no trailer", alone(|lines| _ = lines.pop()), "failed trailer-missing"),
        ("only a header", alone(|lines| lines.truncate(1)), "failed trailer-missing"),
        ("neither", alone(|lines| *lines = lines[1..7].to_vec()), "unverified"),
    ]);
}
