//! A delimited file's dialect is worked out from the file alone.

use crate::{cycle::sample::*, support::Files};
use tallyline::{OutputKind, host::Memory};

const TABLE: &str = "id,payee,amt\n1,김민준,50\n2,한빛상사,675\n3,이서연,8\n";

/// The table's values, without the places that they came from.
fn values(files: &Files) -> Vec<Vec<String>> {
    let ran = files.run_on(&Memory::default(), &[OutputKind::Jsonl]);
    let table = ran.tree.keys().find(|path| path.ends_with(".jsonl"));
    let row = |line: &str| {
        let row: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        row.values().filter_map(|value| Some(value.as_str()?.to_owned())).collect()
    };
    ran.text(table.unwrap_or_else(|| panic!("{:?}", ran.report.lines()))).lines().map(row).collect()
}

#[test]
fn every_dialect_gives_the_same_values() {
    let marked = format!("\u{FEFF}{}", TABLE.replace(',', "\t"));
    let forms: [Vec<u8>; 17] = [
        TABLE.replace(',', ";").into(),
        TABLE.replace(',', "\t").into(),
        TABLE.replace(',', "|").into(),
        TABLE.replace('\n', "\r\n").into(),
        TABLE.replace('\n', "\r").into(),
        format!("\u{FEFF}{TABLE}\x1A").into(),
        format!("sep=^\n{}", TABLE.replace(',', "^")).into(),
        format!("Payments, September\n\n{TABLE}").into(),
        format!("Payments,,\nDate:,2026-09-14,\n,,\n{TABLE},,\n").into(),
        TABLE.replace('\n', "\n\n").into(),
        TABLE.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect::<String>().into(),
        TABLE.split_once('\n').unwrap().1.into(),
        encode(encoding_rs::EUC_KR, TABLE),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(TABLE, u16::to_le_bytes),
        gzip(TABLE.as_bytes()),
    ];
    for bytes in forms {
        let (files, shown) = (one("a.csv", &bytes).with("a.ctl", "count, 3"), String::from_utf8_lossy(&bytes));
        assert_eq!(values(&files), values(&one("a.csv", TABLE)), "{shown}");
        let ran = files.check();
        assert_eq!((ran.brief().as_str(), ran.text("files/a.csv/csvcheck.txt")), ("passed", "rows=3 fields=3 bad=0\n"));
    }
}

#[test]
fn a_comma_in_a_number_is_not_the_delimiter() {
    assert_eq!(values(&one("a.csv", "1,5;2,5\n3,0;4,25\n")), [["1,5", "2,5"], ["3,0", "4,25"]]);
    assert_eq!(values(&one("a.csv", "1,a|b,5\n2,c|d,6\n")), [["1", "a|b", "5"], ["2", "c|d", "6"]]);
    let two_bad_rows = "id;amt\n1;2,5\n2;3,5\n3;x;4,5\n4;5,5\n5;x;6,5\n6;7,5\n";
    assert_eq!(
        one("a.csv", two_bad_rows).with("a.ctl", "6").check().text("files/a.csv/csvcheck.txt"),
        "rows=6 fields=2 bad=2\n"
    );
}

#[test]
fn the_profile_overrides_what_is_worked_out() {
    let files = one("a.csv", "a,\"b\nx:y\nz:w\n").profile("[csv]\ndelimiter = ':'\nheader = false\nskip = 1");
    assert_eq!(values(&files), [["x", "y"], ["z", "w"]]);
}

#[test]
fn a_doubtful_header_never_passes() {
    let names = |control: &str| one("a.csv", "kim,seoul\nlee,busan\n").with("a.ctl", control);
    let unverified = "unverified header-doubtful control-unchecked";
    expect([
        ("as a header", names("1"), unverified),
        ("as a record", names("2"), unverified),
        ("as neither", names("3"), "failed control-count header-doubtful"),
        ("with a size", names("size=20"), unverified),
        ("NULL is no name", one("a.csv", "1,NULL\n2,5\n3,6\n").with("a.ctl", "2"), unverified),
        ("stated", names("2").profile("csv.header = false"), "passed"),
        ("a header never stands in for a lost row", one("a.csv", TABLE).with("a.ctl", "4"), "failed control-count"),
    ]);
}

#[test]
fn bad_rows_fail_with_their_places() {
    let ran = one("a.csv", "id,to\n1,\"a\nb\"\n2\n3,c\n4,d,e\n").run();
    let finding = &ran.file("a.csv").findings[0];
    assert_eq!((finding.record, finding.offset, finding.others[0].record), (Some(3), Some(14), Some(5)));
    assert_eq!(ran.text("files/a.csv/csvcheck.txt"), "rows=4 fields=2 bad=2\n");
    expect([
        ("open quote", one("a.csv", "id,to\n1,a\n2,\"b\n"), "failed csv-unclosed-quote"),
        ("text after a quote", one("a.csv", "id,to\n1,a\n2,\"b\"c\n"), "failed csv-bad-quote"),
        ("a renamed workbook", one("a.csv", workbook(&[("A", "id\n1")])), "failed bad-encoding"),
        ("inches", one("a.csv", "id,to\n1,5\" disk\n2,b\n"), "unverified"),
        ("a short first record", one("a.csv", "1\n2,b\n3,c\n"), "failed csv-ragged header-doubtful"),
        ("a short last record", one("a.csv", "id,to\n1,a\n2"), "failed csv-ragged"),
    ]);
}
