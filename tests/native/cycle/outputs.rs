//! The result tree: what it holds, what it never replaces, and the status that goes with it.

use super::sample::*;
use crate::support::Files;
use pollster::block_on;
use std::io::Cursor;
use tallyline::{
    OutputKind,
    host::{Blob, Memory},
    report::{Outcome, Verdict},
};

const ARCHIVE: &str = "archive/20260914/PAY_20260914.dat.gz";

#[test]
fn a_clean_drop_gives_the_whole_tree() {
    let ran = payments(join(&lines(2), "\n")).run();
    assert_eq!(ran.text(PARSED), "P000|20260913|1250|김민준\nP001|20260913|9169|ACME LTD\n");
    assert_eq!(ran.text("pick.txt"), "PAY_20260914.dat\n");
    assert!(ran.text("layout.csv").starts_with("seq,field,start,length,type\n1,REC_TYPE,1,1,CHAR\n2,ID,2,4,CHAR\n"));
    let original = join(&lines(2), "\n");
    assert_eq!(ran.text("files/PAY_20260914.dat/PAY_20260914_utf8.dat"), encoding_rs::EUC_KR.decode(&original).0);
    assert_eq!(gunzip(&ran.tree[ARCHIVE]), original);
}

#[test]
fn an_archive_is_dated_by_the_name_then_the_header_then_today() {
    let renamed = |name: &str| one(&format!("{name}.dat"), &clean().0[DAT]).with(&format!("{name}.ok"), "");
    let dated = renamed("PAY_20260915").with("layout.md", LAYOUT).run();
    assert!(dated.tree.contains_key("archive/20260915/PAY_20260915.dat.gz"));
    assert_eq!(dated.brief(), "passed header-date");
    assert!(renamed("PAY").with("layout.md", LAYOUT).run().tree.contains_key("archive/20260914/PAY.dat.gz"));
    assert!(one("a.csv", "id\n1\n").run().tree.contains_key("archive/20261001/a.csv.gz"));
}

#[test]
fn each_outcome_has_its_exit_status() {
    let target = "PAY_20260914.csv";
    let drops = [
        (clean(), Outcome::Passed, 0),
        (clean().with("a.csv", "id\n1\n"), Outcome::Unverified, 0),
        (edited(|lines| _ = lines.pop()), Outcome::Failed, 1),
        (clean().with(target, "ID,DAY,AMT,PAYEE\nP000,20260913,1250,x\n"), Outcome::Failed, 1),
        (clean().profile("[reconcile]"), Outcome::Failed, 1),
        (clean().profile("encodng = 'x'"), Outcome::Unusable, 2),
        (clean().with("layout.md", "Nothing yet."), Outcome::Unusable, 2),
        (clean().without(FLAG).with(target, "ID\n1\n"), Outcome::NothingProcessed, 3),
        (clean().without(DAT), Outcome::NothingProcessed, 3),
        (Files::default(), Outcome::NothingProcessed, 3),
        (clean().with("layout.md", LAYOUT.replace("TOT_AMT", "FIGURE")), Outcome::Unverified, 4),
    ];
    for (files, outcome, status) in drops {
        let report = files.check().report;
        assert_eq!((report.outcome, report.exit_status()), (outcome, status), "{:?}", report.lines());
    }
}

#[test]
fn the_first_line_of_a_failed_run_is_the_reason() {
    let lines = edited(|lines| _ = lines.pop()).with("A.csv", "id\n1\n").check().report.lines();
    assert!(lines[0].contains(DAT) && lines[0].contains("cut off"), "{lines:?}");
}

#[test]
fn a_file_with_no_role_is_listed() {
    let files = clean().with("README.txt", "x").with(".DS_Store", "x").with("license_fees.csv", "id\n1\n");
    let ran = files.with("./b.csv", "id\n1\n").check();
    assert_eq!(ran.report.ignored, [".DS_Store", "README.txt"]);
    assert_eq!(ran.report.files.len(), 3);
}

#[test]
fn a_waiting_file_can_be_checked_anyway_and_the_report_says_so() {
    let host = Memory::default();
    let mut request = clean().without(FLAG).request(&host);
    request.anyway.push(DAT.to_owned());
    let run = block_on(tallyline::check(&host, &request)).unwrap();
    let file = &run.report().files[0];
    assert_eq!((file.verdict, file.findings[0].rule.as_str()), (Verdict::Passed, "flag-overridden"));
}

#[test]
fn names_and_values_stay_text() {
    let names = ["<img src=x>.csv", "../x.csv", "/etc/x.csv", "a/../../x.csv", "a\\..\\x.csv", "C:x.csv", "a\nb.csv"];
    let files = names.iter().fold(Files::default(), |files, name| files.with(name, "id,to\n1,a\n"));
    let files = files.with("bad.csv", "<script>,b\nx,y\n").with("<b>.pdf", "").with("<i>.ok", "");
    let layout = LAYOUT.replace("PAYEE", "`<svg>`");
    let files = files.with(DAT, edited(|lines| lines[1][13..16].copy_from_slice(b"<u>")).0.remove(DAT).unwrap());
    let files = files.with(FLAG, "<s>").with("layout.md", layout);
    let (ran, host) = (files.run(), Memory::default());
    for tag in ["img src=x", "script", "b", "i", "u", "s", "svg"] {
        let html = ran.text("report.html");
        assert!(!html.contains(&format!("<{tag}>")) && html.contains(&format!("&lt;{tag}&gt;")), "{tag}");
    }
    assert!(ran.report.lines().iter().all(|line| !line.contains('\n')));

    let mut run = block_on(tallyline::check(&host, &files.request(&host))).unwrap();
    let zip = host.bytes(block_on(run.zip(&host, &OutputKind::DEFAULT)).unwrap()).unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    assert_eq!(zip.len(), ran.tree.len());
    assert_eq!(ran.tree.keys().filter(|path| path.starts_with("archive/")).count(), names.len() + 1);
    for (path, bytes) in &ran.tree {
        assert!(path.split('/').all(|part| !["", ".", ".."].contains(&part)) && !path.contains(['\\', ':', '\n']));
        assert_eq!(std::io::read_to_string(zip.by_name(path).unwrap()).ok().as_deref(), str::from_utf8(bytes).ok());
    }
}

#[test]
fn a_file_that_changes_after_it_was_verified_fails_and_has_no_outputs() {
    let swapped = edited(|lines| lines.swap(1, 2)).0.remove(DAT).unwrap();
    let kinds = [OutputKind::Report, OutputKind::Parsed, OutputKind::Utf8, OutputKind::Archive, OutputKind::Csv];
    for (kind, bytes) in kinds.into_iter().flat_map(|kind| [(kind, &swapped[..]), (kind, &swapped[..50])]) {
        let host = Memory::splitting(64, 100);
        let request = clean().request(&host);
        let mut run = block_on(tallyline::check(&host, &request)).unwrap();
        assert_eq!(run.report().outcome, Outcome::Passed);
        host.replace(request.files.iter().find(|file| file.name == DAT).unwrap().blob, bytes);
        let tree = block_on(run.tree(&host, &[kind], &|_| None)).unwrap();
        assert_eq!(run.report().files[0].findings[0].rule, "input-changed", "{kind:?}");
        assert!(tree.files.iter().all(|(path, _)| !path.contains('/')), "{kind:?}");
        let json = host.bytes(tree.files.last().unwrap().1).unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&json).unwrap()["outcome"], "failed");
    }
}

/// The archives that a run writes into a folder that has these, and its stale paths and rules.
fn second_run(files: &Files, folder: &[(&str, Vec<u8>)]) -> (Vec<String>, Vec<String>, Vec<String>) {
    let host = Memory::default();
    let folder: Vec<(&str, Blob)> = folder.iter().map(|(path, bytes)| (*path, host.add(bytes.clone()))).collect();
    let existing = |path: &str| folder.iter().find(|(taken, _)| *taken == path).map(|(_, blob)| *blob);
    let mut run = block_on(tallyline::check(&host, &files.request(&host))).unwrap();
    let tree = block_on(run.tree(&host, &OutputKind::DEFAULT, &existing)).unwrap();
    let archives = tree.files.into_iter().map(|(path, _)| path).filter(|path| path.starts_with("archive/"));
    let rules = run.report().files[0].findings.iter().map(|finding| finding.rule.clone());
    (archives.collect(), tree.stale, rules.collect())
}

#[test]
fn an_archive_is_never_replaced() {
    let (own, other) = (clean().run().tree.remove(ARCHIVE).unwrap(), gzip(b"other"));
    let second = "archive/20260914/PAY_20260914.dat.2.gz";
    for same in [own.clone(), gzip(&clean().0[DAT])] {
        let (archives, _, rules) = second_run(&clean(), &[(ARCHIVE, same)]);
        assert!(archives.is_empty() && rules.is_empty(), "{archives:?} {rules:?}");
    }
    let mut damaged = own.clone();
    damaged[30] ^= 1;
    for taken in [other.clone(), damaged, Vec::new()] {
        let (archives, stale, rules) = second_run(&clean(), &[(ARCHIVE, taken)]);
        assert_eq!((archives, rules), (vec![second.to_owned()], vec!["archive-renamed".to_owned()]));
        assert!(stale.iter().all(|path| !path.starts_with("archive")));
    }
    assert!(second_run(&clean(), &[(ARCHIVE, other), (second, own)]).0.is_empty());
}

#[test]
fn a_second_run_removes_the_outputs_of_a_file_that_now_fails() {
    let (archives, stale, _) = second_run(&edited(|lines| _ = lines.pop()), &[]);
    assert!(archives.is_empty() && stale.contains(&format!("files/{DAT}")));
}
