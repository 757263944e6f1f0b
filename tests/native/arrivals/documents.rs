//! What is counted as a record in JSON, XML and workbooks.

use crate::cycle::sample::*;

#[test]
fn records_are_counted_and_the_report_says_which() {
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><a><r>\xE9</r><r/></a>";
    let documents: [(&str, Vec<u8>, u64, &str); 14] = [
        ("a.json", r#"[{"a":[1,2,3]},{"a":[]}]"#.into(), 2, "list $"),
        ("a.json", "\u{FEFF}[]".into(), 0, "list $"),
        ("a.json", "[[1,2,3],[4,5,6]]".into(), 2, "list $"),
        ("a.json", r#"{"tags":["x"],"data":{"rows":[{},{}]}}"#.into(), 2, "$.data.rows"),
        ("a.json", r#"{"id":1}"#.into(), 1, "the document"),
        ("a.json", "{\"id\":1}\n{\"id\":2}\n".into(), 2, "lines"),
        ("a.json", utf16("\u{FEFF}[{},{}]", u16::to_le_bytes), 2, "list $"),
        ("a.jsonl", "{\"a\":[1,2,3]}\r\n\r\n{}".into(), 2, "lines"),
        ("a.xml", "<a><head>x</head><rows><r><i/><i/></r><r/></rows></a>".into(), 2, "/a/rows/r"),
        ("a.xml", "<n:a xmlns:n='x'><n:r id='1'/></n:a>".into(), 1, "/a/r"),
        ("a.xml", "<a><rows/></a>".into(), 0, "elements"),
        ("a.xml", latin.to_vec(), 2, "/a/r"),
        ("a.xlsx", workbook(&[("Empty", ""), ("Pay", "Title\n\nid,amt\n1,5\n\n2,6")]), 2, "Pay"),
        ("a.xlsx", workbook(&[("Pay", "1,5\n2\n3,7")]), 3, "no header"),
    ];
    for (name, bytes, count, counted) in documents {
        let run = |count: u64| one(name, &bytes).with("a.ctl", count.to_string()).check();
        let ran = run(count);
        assert_eq!(ran.brief(), "passed", "{counted}: {:?}", ran.report.lines());
        assert!(ran.file(name).counted.as_ref().unwrap().en.contains(counted), "{:?}", ran.file(name).counted);
        assert_eq!(run(count + 1).brief(), "failed control-count", "{counted}");
    }
}

#[test]
fn where_the_records_could_be_in_two_places_the_profile_decides() {
    let sheets = workbook(&[("Old", "id\n1\n2"), ("New", "id\n1")]);
    let documents: [(&str, Vec<u8>, &str); 5] = [
        ("a.json", r#"{"old":[{},{}],"new":[{}]}"#.into(), "path = 'new'"),
        ("a.xml", "<a><x/><x/><y/><y/><z/></a>".into(), "path = '/a/z'"),
        ("a.xml", "<a><order><id>1</id><item/><item/></order></a>".into(), "path = 'order'"),
        ("a.xml", "<a><head>x</head><rows/></a>".into(), "path = 'head'"),
        ("a.xlsx", sheets, "sheet = 'new'"),
    ];
    for (name, bytes, setting) in documents {
        let counted = |count: &str| one(name, &bytes).with("a.ctl", count);
        expect([
            (setting, one(name, &bytes), "unverified records-ambiguous"),
            (setting, counted("1"), "failed records-ambiguous"),
            (setting, counted("2"), "failed records-ambiguous"),
            (setting, counted("1").profile(&format!("records.{setting}")), "passed"),
            (setting, counted("0").profile("[records]\npath = 'no'\nsheet = 'no'"), "failed records-ambiguous"),
        ]);
    }
}

#[test]
fn totals_are_exact() {
    let totalled = |name: &str, text: &[u8], total: &str| one(name, text).with("a.ctl", format!("total={total}"));
    let json = br#"[{"amount":0.1},{"amount":"0.2"},{"amount":90071992547409931}]"#;
    expect([
        ("JSON", totalled("a.json", json, "90071992547409931.3"), "passed"),
        ("JSON, off", totalled("a.json", json, "90071992547409931.4"), "failed control-total"),
        ("XML", totalled("a.xml", b"<a><r amt='1.5'/><r><amt> 2 </amt></r></a>", "3.50"), "passed"),
        ("workbook", totalled("a.xlsx", &workbook(&[("A", "id,amt\n1,0.1\n2,0.30000000000000004")]), "0.4"), "passed"),
    ]);
}

#[test]
fn malformed_documents_fail() {
    expect([
        ("two values", one("a.json", "[1] [2]"), "failed bad-json"),
        ("one bad line", one("a.jsonl", "{}\n{\n{}\n"), "failed bad-json"),
        ("two roots", one("a.xml", "<a/><a/>"), "failed bad-xml"),
        ("crossed tags", one("a.xml", "<a><b></a></b>"), "failed bad-xml"),
        ("not a zip", one("a.xlsx", "id,amt\n"), "failed bad-workbook"),
    ]);
}

#[test]
fn entities_are_never_expanded() {
    let xml = r#"<!DOCTYPE a [<!ENTITY own "<r/><r/>"><!ENTITY other SYSTEM "rows.txt">]><a><r>&own;&other;</r></a>"#;
    assert_eq!(one("a.xml", xml).with("rows.txt", "<r/>").check().file("a.xml").records, Some(1));
}
