//! Layouts that are proposed from a data file alone.

use super::{Bench, ORDERS, orders};
use crate::support::Files;
use pollster::block_on;
use tallyline::{
    layout::Draft,
    report::{Outcome, Verdict},
};

fn alone(bytes: impl AsRef<[u8]>) -> Files {
    Files::default().with("a.dat", bytes).with("a.ok", "")
}

fn propose(files: &Files) -> Draft {
    let bench = Bench::new(files);
    let layout = block_on(bench.run.layout_to_edit(&bench.host, "a.dat", &bench.request.files)).unwrap();
    assert!(layout.proposed);
    layout.draft
}

/// Each record as its code, then each field's type, length and rule.
fn outline(draft: &Draft) -> Vec<String> {
    let records = draft.records.iter().map(|record| {
        let fields =
            record.fields.iter().map(|field| format!("{}{} {}", field.kind, field.length.unwrap(), field.check));
        format!("{}: {}", record.brackets, fields.map(|field| field.trim().to_owned()).collect::<Vec<_>>().join(", "))
    });
    records.collect()
}

fn accepted(files: &Files) -> Verdict {
    files.clone().with("layout.md", propose(files).to_markdown()).check().file("a.dat").verdict
}

/// Thirty payments between a header and a trailer that have these codes.
fn payments([header, data, trailer]: [&str; 3], end: &str) -> String {
    let amount = |i: usize| 1200 + i * 7919 % 90_000;
    let line = |text: String| format!("{text:48}{end}");
    let names = ["ADA MARLOWE", "BO LINDQVIST", "CY", "DEE OKAFOR"];
    let body: String =
        (0..30).map(|i| line(format!("{data}{:16}202609{:02}{:010}", names[i % 4], 1 + i, amount(i)))).collect();
    line(format!("{header}20260914"))
        + &body
        + &line(format!("{trailer}{:06}{:012}", 30, (0..30).map(amount).sum::<usize>()))
}

#[test]
fn the_orders_get_their_own_boundaries_and_rules() {
    let files = alone(&Files::fixture("good").0[ORDERS]);
    let outline = outline(&propose(&files));
    assert_eq!(outline[1], "D: CHAR1, CHAR10, DATE8, CHAR20, CHAR8, NUM5, NUM12");
    assert_eq!(outline[2], "T: CHAR1, NUM9 count(D), NUM15 sum(D.NUM_6), CHAR39");
    assert_eq!(accepted(&files), Verdict::Passed);
}

#[test]
fn codes_and_line_ends_of_every_kind_are_found() {
    for codes in [["H", "D", "T"], ["1", "2", "9"], ["01", "02", "09"], ["*", "+", "#"]] {
        for end in ["\n", "\r\n", ""] {
            let files = alone(payments(codes, end));
            let (outline, code) = (outline(&propose(&files)), codes[1].len());
            assert_eq!(outline.len(), 3, "{codes:?} {end:?}: {outline:?}");
            assert!(outline[1].contains(&format!(": CHAR{code}, CHAR16, DATE8, NUM10, CHAR")), "{outline:?}");
            assert!(outline[2].contains("NUM6 count(") && outline[2].contains("NUM12 sum("), "{outline:?}");
            assert_eq!(accepted(&files), Verdict::Passed, "{codes:?} {end:?}: {outline:?}");
        }
    }
}

#[test]
fn an_ebcdic_file_is_read_as_one() {
    let ebcdic = |byte: u8| match byte {
        b'0'..=b'9' => 0xF0 + (byte - b'0'),
        b'A'..=b'I' => 0xC1 + (byte - b'A'),
        b'J'..=b'R' => 0xD1 + (byte - b'J'),
        b'S'..=b'Z' => 0xE2 + (byte - b'S'),
        _ => 0x40,
    };
    let text = payments(["H", "D", "T"], "");
    let files = alone(text.bytes().map(ebcdic).collect::<Vec<_>>());
    assert_eq!(outline(&propose(&files)), outline(&propose(&alone(text))));
    assert_eq!(accepted(&files), Verdict::Passed);
}

#[test]
fn the_total_is_of_the_whole_file_and_not_of_a_sample() {
    assert_eq!(accepted(&alone(&orders(30_000).0[ORDERS])), Verdict::Passed);
}

#[test]
fn a_file_with_no_trailer_has_one_record_and_cannot_pass() {
    for text in [
        "ADA     00120\nBO      00077\nCY      01500\nDEE     00009\n".to_owned(),
        payments(["D"; 3], "\n").lines().skip(1).take(30).map(|line| format!("{line}\n")).collect(),
    ] {
        let files = alone(text);
        assert_eq!(propose(&files).records.len(), 1);
        assert_eq!(accepted(&files), Verdict::Unverified);
    }
}

#[test]
fn a_proposal_never_explains_away_a_lost_record() {
    for codes in [["H", "D", "T"], ["01", "02", "09"]] {
        let text = payments(codes, "\n");
        for lost in 1..=30 {
            let kept: String =
                text.split_inclusive('\n').enumerate().filter(|(at, _)| *at != lost).map(|(_, line)| line).collect();
            assert_ne!(accepted(&alone(kept)), Verdict::Passed, "without record {lost}");
        }
    }
}

#[test]
fn nothing_passes_on_a_proposal_until_it_is_accepted() {
    let bench = Bench::new(&alone(payments(["H", "D", "T"], "\n")));
    let before = bench.run.report().clone();
    let draft = block_on(bench.run.propose_layout(&bench.host, "a.dat")).unwrap().draft;
    assert_eq!(block_on(bench.run.preview(&bench.host, "a.dat", &draft)).unwrap().findings, []);
    assert_eq!((before.outcome, bench.run.report()), (Outcome::Unusable, &before));
    assert!(bench.run.downloads().iter().all(|download| download.file.is_none()));
}

#[test]
fn any_bytes_get_a_proposal_and_a_preview() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in (0..400).step_by(3) {
        let alphabet: &[u8] = [&b"HDT019  \n"[..], b"01 ", b"\x00\xFF\xB0\xA1\r\n\x40\xF0D-"][length / 3 % 3];
        let bench =
            Bench::new(&alone((0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect::<Vec<_>>()));
        let draft = block_on(bench.run.propose_layout(&bench.host, "a.dat")).unwrap().draft;
        assert!(draft.records.iter().all(|record| record.fields.iter().all(|field| field.length > Some(0))));
        block_on(bench.run.preview(&bench.host, "a.dat", &draft)).unwrap();
    }
}
