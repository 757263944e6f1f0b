//! Input past a limit is refused, and the refusal names the limit.

use crate::{cycle::sample::*, support::Files};
use tallyline::limits::*;

fn assert_refused(files: &Files, limit: impl ToString) {
    let report = files.check().report;
    let reason = &report.lines()[0];
    assert!(matches!(report.exit_status(), 1 | 2), "{reason}");
    assert!(reason.contains(&format!("limit of {}", limit.to_string())), "{reason}");
}

fn with_table(rows: String) -> Files {
    clean().without("layout.md").with("layout.csv", format!("field,length,type\n{rows}"))
}

#[test]
fn records_and_rows() {
    assert_refused(&edited(|lines| lines[2].resize(RECORD_BYTES + 1, b'x')), RECORD_BYTES);
    assert_refused(&with_table(format!("A,{}\n", RECORD_BYTES + 1)), RECORD_BYTES);
    assert_refused(&one("a.jsonl", "1".repeat(ROW_BYTES + 1)), ROW_BYTES);
    let rows = "1,a\n".repeat(300) + "2,\"" + &"x".repeat(ROW_BYTES);
    assert_refused(&one("a.csv", rows), ROW_BYTES);
}

#[test]
fn fields_and_kinds() {
    assert_refused(&with_table("FILLER,1\n".repeat(FIELDS + 1)), FIELDS);
    assert_refused(&one("a.csv", "1,".repeat(FIELDS) + "1\n"), FIELDS);
    assert_refused(&with_table((0..=RECORD_KINDS).map(|code| format!("Data ({code})\nA,9\n")).collect()), RECORD_KINDS);
}

#[test]
fn nesting() {
    let json = |depth: usize| one("a.json", "[".repeat(depth) + &"]".repeat(depth));
    let xml = |depth: usize| one("a.xml", "<a>".repeat(depth) + &"</a>".repeat(depth));
    expect([("JSON", json(NESTING), "unverified"), ("XML", xml(NESTING), "unverified")]);
    assert_refused(&json(NESTING + 1), NESTING);
    assert_refused(&xml(NESTING + 1), NESTING);
}

#[test]
fn records_past_the_limit_of_paths_are_never_miscounted() {
    let keys: String = (0..RECORD_PATHS).map(|key| format!("\"k{key}\":1,")).collect();
    let late = one("a.json", format!("{{{keys}\"rows\":[{{}},{{}}]}}"));
    expect([("JSON", late.with("a.ctl", "1"), "failed records-ambiguous")]);
}

#[test]
fn settings_and_control_files() {
    for name in ["layout.md", "tallyline.toml"] {
        assert_refused(&clean().with(name, vec![b' '; SETTINGS_BYTES as usize + 1]), SETTINGS_BYTES);
    }
    assert_refused(&clean().with(FLAG, vec![b' '; CONTROL_BYTES as usize + 1]), CONTROL_BYTES);
    assert_refused(&clean().with(FLAG, "count=6\n".repeat(CONTROL_FIGURES + 1)), CONTROL_FIGURES);
}

#[test]
fn what_a_gzip_expands_to() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut member, &vec![0; 1 << 20]).unwrap();
    assert_refused(
        &one("a.csv.gz", member.finish().unwrap().repeat(1 + (EXPANDED_BYTES >> 20) as usize)),
        EXPANDED_BYTES,
    );
}

#[test]
fn digits_of_a_sum() {
    let rows = format!("id,amt\n1,{0}\n2,{0}\n", "9".repeat(DIGITS));
    assert_refused(&one("a.csv", rows).with("a.ctl", "total=1"), DIGITS);
}

#[test]
fn every_fault_is_counted_though_not_all_are_kept() {
    let ran = one("a.csv", "id,to\n1,a\n".to_owned() + &"2\n".repeat(250)).profile("csv.delimiter = ','").check();
    let finding = &ran.file("a.csv").findings[0];
    assert_eq!((finding.count, finding.others.len() + 1), (250, PLACES));
}
