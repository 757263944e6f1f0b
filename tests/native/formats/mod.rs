//! Bank formats, the layout language, copybooks and tables.

mod bank_variants;
mod banks;
mod copybook_files;
mod copybooks;
mod language;
mod manual;
mod tables;

use crate::support::{Files, Ran};
use tallyline::{
    OutputKind, Severity,
    host::Memory,
    report::{FileReport, Verdict},
};

const BANKS: [&str; 4] = ["nacha", "aba", "zengin", "cnab240"];

/// The name and bytes of a fixture's data file.
fn sample(folder: &str) -> (String, Vec<u8>) {
    let is_data = |name: &str| ![".ok", ".cpy", ".toml"].iter().any(|end| name.ends_with(end));
    Files::fixture(folder).0.into_iter().find(|(name, _)| is_data(name)).unwrap()
}

/// A file's lines, each with its line end.
fn lines(bytes: &[u8]) -> Vec<Vec<u8>> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect()
}

/// A bank sample with other text from a column of a record on. Both count from 1.
fn changed(folder: &str, record: usize, column: usize, text: &str) -> Files {
    let (name, bytes) = sample(folder);
    let mut lines = lines(&bytes);
    lines[record - 1][column - 1..][..text.len()].copy_from_slice(text.as_bytes());
    Files::default().with(&name, lines.concat())
}

/// A layout, and `x.dat` with its flag.
fn laid_out(name: &str, layout: &str, data: impl AsRef<[u8]>) -> Files {
    Files::default().with(name, layout).with("x.dat", data).with("x.ok", "")
}

fn with_tables(files: &Files) -> Ran {
    files.run_on(&Memory::default(), &[OutputKind::Parsed, OutputKind::Csv, OutputKind::Jsonl])
}

fn errors(file: &FileReport) -> Vec<&str> {
    let errors = file.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| finding.rule.as_str()).collect()
}

/// The drop's only data file passes.
#[track_caller]
fn assert_passes(files: &Files) -> Ran {
    let ran = with_tables(files);
    assert_eq!(ran.report.files[0].verdict, Verdict::Passed, "{:#?}", ran.report.lines());
    ran
}

/// The drop's only data file fails, and breaks this rule.
#[track_caller]
fn assert_fails(files: &Files, rule: &str) {
    let report = files.check().report;
    assert!(errors(&report.files[0]).contains(&rule), "no {rule} in {:#?}", report.lines());
    assert_eq!(report.files[0].verdict, Verdict::Failed);
}

/// The layout cannot be used, for a reason that has these words.
#[track_caller]
fn assert_refused(files: &Files, words: &str) {
    let report = files.check().report;
    assert!(report.findings.iter().any(|finding| finding.message.contains(words)), "{:#?}", report.lines());
    assert_eq!(report.exit_status(), 2);
}

/// A drop that shows each rule of this topic.
pub fn rule_fixtures() -> Vec<(&'static str, Files)> {
    let (name, bytes) = sample("aba");
    let aba = lines(&bytes);
    vec![
        ("layout-column", laid_out("layout.csv", "field,length,owner\nA,1,Sales\n", "a\n")),
        ("copybook-invalid", laid_out("x.cpy", "01 R.\n 05 A PIC 9(4) COMP SYNC.", "12")),
        ("copybook-view", laid_out("x.cpy", "01 R.\n 05 A PIC XX.\n 05 B REDEFINES A PIC 99.", "12\n")),
        ("bad-framing", laid_out("x.cpy", "01 A PIC XX.", b"\0\x02\0\0AB").with("tallyline.toml", "framing = 'rdw'")),
        ("bad-value", changed("nacha", 3, 2, "99")),
        ("sequence", changed("cnab240", 4, 9, "00003")),
        ("check-digit", changed("nacha", 3, 12, "7")),
        ("field-mismatch", changed("nacha", 7, 88, "0000009")),
        ("record-order", Files::default().with(&name, [&aba[..2], &aba[..1], &aba[2..]].concat().concat())),
    ]
}

#[test]
fn each_rule_fixture_shows_its_rule() {
    for (rule, files) in rule_fixtures() {
        assert!(files.check().rules().contains(&rule), "{rule}");
    }
}
