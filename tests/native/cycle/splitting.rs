//! Any chunking, and any split into ranges, gives the same report and outputs.

use super::sample::*;
use crate::support::{Files, Ran, seeded};
use proptest::prelude::*;
use tallyline::{OutputKind, host::Memory};

/// Archives are packed range by range, so they are compared by what they hold.
fn run(files: &Files, host: &Memory) -> Ran {
    let mut ran = files.run_on(host, &[&OutputKind::DEFAULT[..], &[OutputKind::Jsonl]].concat());
    for (path, bytes) in ran.tree.iter_mut().filter(|(path, _)| path.starts_with("archive/")) {
        let name = path.splitn(3, '/').last().unwrap();
        match files.0.get(name) {
            Some(packed) => assert_eq!(bytes, packed),
            None => {
                *bytes = gunzip(bytes);
                assert_eq!(*bytes, files.0[name.trim_end_matches(".gz")]);
            }
        }
    }
    ran
}

fn quoted_rows() -> Vec<u8> {
    // The quoted lines look like rows, to mislead a job that starts among them.
    let note = |at: usize| ["김민준", "\"a\r\n7,b,1\r\n8,c,2\r\n9,d,3\r\n10,\"\"e\"\"\"", "\"x,y\"", ""][at % 4];
    let rows: String = (0..14).map(|at| format!("{at},{},{at}.50\r\n", note(at))).collect();
    format!("\u{FEFF}Daily list\r\n\r\nid,note,amt\r\n{rows}").into()
}

fn drops() -> Vec<(&'static str, Files)> {
    let json = r#"{"at":"é","rows":[{"amt":1.5,"to":"김\"민"},{"amt":"20","tags":[1,2]},{"amt":-3e1}]}"#;
    let xml = "<?xml version='1.0'?><!-- <r/> --><a><r k='>'><amt>1.5</amt>김&amp;</r><r><![CDATA[</r>]]></r></a>\n";
    let trimmed: Vec<_> = lines(12).iter().map(|line| line.trim_ascii_end().to_vec()).collect();
    vec![
        (DAT, payments(join(&lines(12), "\n"))),
        (DAT, payments([&join(&lines(12), "\r\n")[..], b"\r\n\x1A"].concat())),
        (DAT, payments(join(&trimmed, "\r"))),
        (DAT, payments(join(&lines(12), ""))),
        (DAT, payments(join(&lines(12), "\n")).without("layout.md").with("layout.csv", DATA_ONLY)),
        ("PAY_20260914.dat.gz", clean().without(DAT).with("PAY_20260914.dat.gz", gzip(&join(&lines(12), "\n")))),
        ("a.csv", one("a.csv", quoted_rows()).with("a.ctl", "count=14\ntotal=98.00")),
        ("a.csv", one("a.csv", utf16(str::from_utf8(&quoted_rows()).unwrap(), u16::to_le_bytes))),
        ("a.csv", one("a.csv", encode(encoding_rs::SHIFT_JIS, &"1|竹田ポンプ商会|東京都の本社です\n".repeat(9)))),
        ("a.json", one("a.json", json).with("a.ctl", "count=3\ntotal=-8.5")),
        ("a.jsonl", one("a.jsonl", format!("{json}\r\n\r\n{json}\n{json}"))),
        ("a.xml", one("a.xml", xml).with("a.ctl", "2")),
    ]
}

fn assert_alike(files: &Files, chunk: usize, job: u64) {
    let (whole, split) = (run(files, &Memory::default()), run(files, &Memory::splitting(chunk, job)));
    assert_eq!(whole.report, split.report, "chunks of {chunk}, jobs of {job}");
    assert!(whole.tree == split.tree, "chunks of {chunk}, jobs of {job}: {:?}", whole.report.lines());
}

#[test]
fn sound_files_give_one_result() {
    for (_, files) in drops() {
        assert!(files.check().verdict().is_handed_on(), "{:?}", files.check().report.lines());
        for (chunk, job) in [(1, 1 << 20), (1, 7), (2, 41), (3, 100), (64, 40), (999, 83)] {
            assert_alike(&files, chunk, job);
        }
    }
}

#[test]
fn a_reconciled_drop_gives_one_result() {
    for fixture in ["good", "broken"] {
        assert_alike(&Files::fixture(fixture), 13, 300);
    }
}

proptest! {
    #![proptest_config(seeded(240))]

    #[test]
    fn damaged_files_give_one_result(
        which in 0..drops().len(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[\n\r\" ,DT0é<]{0,2}"), 1..4),
        chunk in 1..90usize,
        job in 8..200u64,
    ) {
        let (name, mut files) = drops().swap_remove(which);
        let bytes = files.0.get_mut(name).unwrap();
        for (at, removed, added) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), added.bytes());
        }
        assert_alike(&files, chunk, job);
    }
}
