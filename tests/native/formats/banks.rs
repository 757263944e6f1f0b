//! The samples of the bank formats: recognised, damaged, cut and split.

use super::*;
use crate::support::seeded;
use proptest::{prelude::*, sample::Index};
use tallyline::report::Agreement;

/// Many files are checked in one drop, which reads each layout once.
fn drop_of(extension: &str, files: impl IntoIterator<Item = Vec<u8>>) -> Files {
    Files(files.into_iter().enumerate().map(|(at, bytes)| (format!("{at:04}.{extension}"), bytes)).collect())
}

fn read_as(folder: &str, files: Vec<Vec<u8>>) -> Vec<FileReport> {
    let count = files.len();
    let report = drop_of("txt", files).with("tallyline.toml", format!("layout = '{folder}'")).check().report;
    assert_eq!(report.files.len(), count);
    report.files
}

#[test]
fn each_format_is_recognised_by_content_however_its_lines_end() {
    for (folder, title) in BANKS.into_iter().zip(["NACHA", "ABA", "Zengin", "CNAB 240"]) {
        let lines = lines(&sample(folder).1);
        let records = || lines.iter().map(|line| &line[..line.iter().position(|byte| b"\r\n".contains(byte)).unwrap()]);
        let ended = |end: &str| records().flat_map(|record| [record, end.as_bytes()].concat()).collect();
        let trimmed = records().map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n');
        let report = drop_of("bin", ["\n", "\r\n", "\r", ""].map(ended).into_iter().chain([trimmed])).check().report;
        assert_eq!(report.files.len(), 5, "{folder}: {:?}", report.ignored);
        for file in report.files {
            assert!(file.reading.format.starts_with(title), "{file:#?}");
            assert_eq!(file.verdict, Verdict::Passed, "{file:#?}");
        }
    }
}

#[test]
fn a_damaged_bank_file_is_still_recognised_and_fails() {
    for folder in BANKS {
        let lines = lines(&sample(folder).1);
        let long_header = [[b"X", &lines[0][..]].concat(), lines[1..].concat()].concat();
        let stray = [lines[..2].concat(), b"a note from the sender\r\n".to_vec(), lines[2..].concat()].concat();
        let damaged = [lines[1..].concat(), lines[0].clone(), lines[..3].concat(), long_header, stray];
        let report = drop_of("bin", damaged).check().report;
        assert_eq!(report.ignored, [""; 0], "{folder}");
        for file in report.files {
            assert_eq!(
                (file.verdict, file.reading.layout.as_deref()),
                (Verdict::Failed, Some(folder)),
                "{}",
                file.name
            );
        }
    }
}

#[test]
fn other_text_is_never_taken_for_a_bank_file() {
    let table: String = (0..9).map(|row| format!("{}{:>99}\n", [2, 8][row % 2], 1234567890 + row)).collect();
    let texts = [
        "0\n",
        "0 errors\n",
        "0 errors\n1 warning\n",
        "121 Harbour Road\n",
        "111\n2\n8\n9\n",
        "1120,4\n2240,5\n8100,9\n",
        "1. Unpack\n2. Check\n5. Load\n6. Report\n8. Archive\n9. Done\n",
        "00000000\n00000001\n00000003\n",
        "20260910 opened\n20260911 checked\n20260913 loaded\n20260915 closed\n",
        &table,
    ];
    let report = drop_of("bin", texts.map(Vec::from)).check().report;
    assert_eq!(report.ignored.len(), texts.len(), "{:#?}", report.lines());
}

/// A first and a last column.
type Span = (usize, usize);

/// For each type of record, the columns of every figure and repeated value: the code, its column, and the spans.
fn guarded(folder: &str) -> Vec<(u8, usize, Vec<Span>)> {
    match folder {
        "nacha" => vec![
            (b'6', 1, vec![(4, 11), (12, 12), (30, 39)]),
            (b'8', 1, vec![(2, 4), (5, 10), (11, 20), (21, 32), (33, 44), (45, 54), (80, 87), (88, 94)]),
            (b'9', 1, vec![(2, 7), (8, 13), (14, 21), (22, 31), (32, 43), (44, 55)]),
        ],
        "aba" => vec![(b'1', 1, vec![(21, 30)]), (b'7', 1, vec![(2, 8), (21, 30), (31, 40), (41, 50), (75, 80)])],
        "zengin" => vec![(b'2', 1, vec![(81, 90)]), (b'8', 1, vec![(2, 7), (8, 19)])],
        _ => vec![
            (b'1', 8, vec![(1, 3), (4, 7)]),
            (b'3', 8, vec![(1, 3), (4, 7), (9, 13), (105, 119), (120, 134)]),
            (b'5', 8, vec![(1, 3), (4, 7), (18, 23), (24, 41), (42, 59)]),
            (b'9', 8, vec![(1, 3), (4, 7), (18, 23), (24, 29)]),
        ],
    }
}

#[test]
fn changing_any_checked_figure_fails_the_file() {
    for folder in BANKS {
        let (lines, mut damaged, mut places) = (lines(&sample(folder).1), Vec::new(), Vec::new());
        for (code, column, spans) in guarded(folder) {
            for record in (0..lines.len()).filter(|&at| lines[at][column - 1] == code) {
                for column in spans.iter().flat_map(|&(first, last)| [first, last]) {
                    let mut lines = lines.clone();
                    lines[record][column - 1] ^= 1;
                    damaged.push(lines.concat());
                    places.push((record + 1, column));
                }
            }
        }
        assert!(places.len() >= 18);
        for (file, place) in read_as(folder, damaged).iter().zip(places) {
            assert_eq!(file.verdict, Verdict::Failed, "{folder} {place:?}");
        }
    }
}

#[test]
fn losing_or_repeating_any_record_fails_the_file() {
    for folder in BANKS {
        let lines = lines(&sample(folder).1);
        let edits = (0..lines.len()).filter(|&at| !lines[at].starts_with(&[b'9'; 20])).flat_map(|at| {
            [[&lines[..at], &lines[at + 1..]], [&lines[..=at], &lines[at..]]].map(|parts| parts.concat().concat())
        });
        for file in read_as(folder, edits.collect()) {
            assert_eq!(file.verdict, Verdict::Failed, "{folder} {}", file.name);
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_before_its_last_figure_ends_fails() {
    // The last record that matters, and the column in which its last figure or its code ends.
    for (folder, (record, column)) in BANKS.into_iter().zip([(15, 55), (6, 80), (10, 1), (11, 29)]) {
        let bytes = sample(folder).1;
        let end = lines(&bytes)[..record - 1].concat().len() + column;
        for file in read_as(folder, (0..end).map(|length| bytes[..length].to_vec()).collect()) {
            assert_eq!(file.verdict, Verdict::Failed, "{folder} {}", file.name);
        }
    }
}

#[test]
fn a_figure_that_a_bank_may_leave_out_is_shown_as_not_checked() {
    for left_out in [" ".repeat(20), "0".repeat(20)] {
        let ran = assert_passes(&changed("aba", 6, 31, &left_out));
        let results: Vec<_> = ran.report.files[0].figures.iter().map(|figure| figure.result).collect();
        assert_eq!(results, [Agreement::Agrees, Agreement::NotChecked, Agreement::NotChecked, Agreement::Agrees]);
    }
    assert_fails(&changed("aba", 6, 21, &" ".repeat(10)), "trailer-total");
}

#[test]
fn a_credit_turned_into_a_debit_fails() {
    assert_fails(&changed("nacha", 3, 2, "27"), "trailer-total");
    assert_fails(&changed("aba", 2, 19, "13"), "trailer-total");
}

#[test]
fn the_users_layout_or_profile_wins_over_recognition() {
    let (name, bytes) = sample("nacha");
    let own = "## Data\n|field|length|\n|-|-|\n|LINE|94|\n";
    let ran = laid_out("layout.md", own, &bytes).check();
    assert_eq!((ran.file("x.dat").verdict, ran.file("x.dat").records), (Verdict::Unverified, Some(20)));
    let ran = Files::fixture("nacha").with("tallyline.toml", "layout = 'aba'").check();
    assert_eq!((ran.file(&name).verdict, ran.file(&name).reading.layout.as_deref()), (Verdict::Failed, Some("aba")));
}

#[test]
fn a_built_in_format_can_be_copied_and_adapted() {
    let data = changed("cnab240", 5, 18, "000002").0.into_values().next().unwrap();
    let format = include_str!("../../../core/src/layout/formats/cnab240.md");
    assert_fails(&laid_out("layout.md", format, &data), "trailer-count");
    let mut lines = lines(&data);
    lines[9][17..23].copy_from_slice(b"000003");
    assert_passes(&laid_out("layout.md", &format.replace("count(*)", "count(3)"), lines.concat()));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn chunks_and_jobs_never_change_the_result(
        folder in prop::sample::select(&["nacha", "aba", "zengin", "cnab240", "copybook"][..]),
        damage in prop::collection::vec((any::<Index>(), 0..3usize, prop::sample::select(&b"15689 \n\xC3"[..])), 0..3),
        chunk in 1..300usize,
        job in 1..700u64,
    ) {
        let (name, mut bytes) = sample(folder);
        for (at, removed, byte) in damage {
            let at = at.index(bytes.len() - 2);
            bytes.splice(at..at + removed, [byte]);
        }
        let files = Files::fixture(folder).with(&name, bytes);
        let split = files.run_on(&Memory::splitting(chunk, job), &[OutputKind::Parsed, OutputKind::Csv, OutputKind::Jsonl]);
        prop_assert_eq!(split, with_tables(&files));
    }
}

#[test]
fn jobs_agree_on_groups_that_lost_or_repeat_a_record() {
    for folder in BANKS {
        let lines = lines(&sample(folder).1);
        let edits = (0..lines.len()).flat_map(|at| {
            [[&lines[..at], &lines[at + 1..]], [&lines[..=at], &lines[at..]]].map(|parts| parts.concat().concat())
        });
        let files = drop_of("txt", edits).with("tallyline.toml", format!("layout = '{folder}'"));
        let whole = files.check();
        for job in [100, 450] {
            assert_eq!(files.run_on(&Memory::splitting(97, job), &[]), whole, "{folder}, jobs of {job}");
        }
    }
}
