//! Damage never passes, and no bytes make the core panic.

use super::sample::*;
use crate::support::{Files, seeded};
use proptest::prelude::*;
use tallyline::report::Verdict;

fn assert_fails(files: &Files, what: impl std::fmt::Debug) {
    let ran = files.run();
    assert_eq!(ran.verdict(), Verdict::Failed, "{what:?}: {:?}", ran.report.lines());
    let handed_on = |path: &&String| path.contains('/') && !path.ends_with("csvcheck.txt");
    assert_eq!(ran.tree.keys().find(handed_on), None, "{what:?}");
}

#[test]
fn a_file_cut_before_the_end_of_its_last_figure_fails() {
    for end in ["\n", "\r\n", ""] {
        let whole = join(&lines(3), end);
        for length in 0..whole.len() - end.len() - 22 {
            assert_fails(&payments(&whole[..length]), (end, length));
        }
    }
}

#[test]
fn a_cut_gzip_or_document_fails() {
    let files = [
        ("a.csv.gz", gzip(b"id,amt\n1,5\n2,6\n")),
        ("a.json", br#"[{"id":1,"to":"a"},{"id":22}]"#.to_vec()),
        ("a.xml", b"<a><r id='1'>x</r><r/></a>".to_vec()),
    ];
    for (name, whole) in files {
        (0..whole.len()).for_each(|length| assert_fails(&one(name, &whole[..length]), (name, length)));
    }
}

#[test]
fn a_cut_file_never_passes_on_its_count() {
    let files = [("a.csv", "id,to,amt\n1,\"a\nb\",50\n2,c,675\n"), ("a.jsonl", "{\"a\":1}\n125\n")];
    for (name, whole) in files {
        let verdict = |length: usize| one(name, &whole[..length]).with("a.ctl", "count, 2").check().verdict();
        assert_eq!(verdict(whole.len()), Verdict::Passed);
        (0..whole.len()).for_each(|length| assert_ne!(verdict(length), Verdict::Passed, "{name} at {length}"));
    }
}

#[test]
fn a_changed_digit_of_a_sum_fails() {
    let amounts = (1..=6).flat_map(|record| (13..22).map(move |at| (record, at)));
    for (record, at) in amounts.chain((1..18).map(|at| (7, at))) {
        assert_fails(&edited(|lines| lines[record][at] ^= 1), (record, at));
    }
}

#[test]
fn a_dropped_or_doubled_record_fails() {
    for record in 0..8 {
        assert_fails(&edited(|lines| _ = lines.remove(record)), ("dropped", record));
        assert_fails(&edited(|lines| lines.insert(record, lines[record].clone())), ("doubled", record));
    }
    assert_fails(&edited(|lines| lines[2] = lines[3].clone()), "one lost and one doubled");
}

#[test]
fn a_failure_says_what_was_declared_what_was_found_and_where() {
    let ran = edited(|lines| _ = lines.remove(1)).check();
    let finding = &ran.file(DAT).findings[0];
    assert_eq!((finding.rule.as_str(), finding.field.as_deref()), ("trailer-count", Some("REC_CNT")));
    assert_eq!((finding.declared.as_deref(), finding.found.as_deref()), (Some("6"), Some("5")));
    assert_eq!((finding.record, finding.offset), (Some(7), Some(6 * 41 + 1)));
}

/// Each role that a file can have, with a sound file of that role.
fn roles() -> Vec<(&'static str, Vec<u8>)> {
    let control = "file=PAY_20260914.dat\ncount, 6\nMD5 (a) = 00\nname|rows|total\nb.dat|1|2.5\nsize: 1,200\n";
    vec![
        (DAT, join(&lines(3), "\n")),
        ("layout.md", LAYOUT.into()),
        ("layout.csv", DATA_ONLY.into()),
        ("layout.xlsx", workbook(&[("Data", DATA_ONLY)])),
        ("a.cpy", b"       01 R.\n         05 A PIC S9(3)V9 COMP-3.\n         05 B PIC X(4) OCCURS 2.\n".to_vec()),
        ("tallyline.toml", b"encoding = \"euc-kr\"\n[csv]\nskip = 1\n[records]\nskip_end = 2\n".to_vec()),
        ("PAY_20260914.ctl", control.into()),
        ("PAY_20260914.csv", b"sep=,\nID,DAY,AMT,PAYEE\nP000,2026-09-13,\"1,250\",x\n".to_vec()),
        ("PAY_20260914.xlsx", workbook(&[("One", "ID,AMT\nP000,1250")])),
        ("a.json", br#"{"rows":[{"amt":1e3},{"b":"\u00e9"}]}"#.to_vec()),
        ("a.xml", b"<?xml version='1.0'?><!DOCTYPE a []><a><r amt='1'>&lt;</r><r/></a>".to_vec()),
    ]
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn arbitrary_bytes_give_a_report(
        role in 0..roles().len(),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop_oneof![0..3usize, 0..999usize], prop_oneof![
                prop::collection::vec(any::<u8>(), 0..40),
                "[-09(|,:=\"\n 가é]{0,12}".prop_map(String::into_bytes),
            ]),
            1..4,
        ),
    ) {
        let (name, mut bytes) = roles().swap_remove(role);
        for (at, removed, added) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), added);
        }
        let is_layout = name.starts_with("layout") || name.ends_with(".cpy");
        let ran = if is_layout { clean().without("layout.md") } else { clean() }.with(name, bytes).run();
        let report: serde_json::Value = serde_json::from_str(ran.text("report.json")).unwrap();
        prop_assert!(report["files"].as_array().unwrap().iter().any(|file| file["name"] == DAT));
    }
}
