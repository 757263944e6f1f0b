//! The copybook sample in each framing: whole, damaged and cut.

use super::*;
use crate::support::seeded;
use proptest::{prelude::*, sample::Index};

const LENGTH: usize = 50;

fn records() -> Vec<Vec<u8>> {
    sample("copybook").1.chunks(LENGTH).map(<[u8]>::to_vec).collect()
}

fn described(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16 + 4).to_be_bytes()[..], &[0, 0], bytes].concat()
}

/// The profile's lines for each framing, and the sample in it.
fn framings() -> Vec<(&'static str, Vec<u8>)> {
    let each = |frame: fn(&[u8]) -> Vec<u8>| records().iter().map(|record| frame(record)).collect::<Vec<_>>();
    let blocks = each(described).chunks(3).flat_map(|block| described(&block.concat())).collect::<Vec<_>>();
    vec![
        ("framing = 'fixed'", records().concat()),
        ("framing = 'rdw'", each(described).concat()),
        ("framing = 'bdw'", blocks.clone()),
        ("", each(described).concat()),
        ("", blocks),
        ("", each(|record| [record, b"\x15"].concat()).concat()),
        (
            "framing = 'rdw'\nrecords = { rdw_order = 'little', rdw_counts_itself = false }",
            each(|record| [&[0, 0, record.len() as u8, 0], record].concat()).concat(),
        ),
        ("records = { skip_start = 3, skip_end = 2 }", [b"abc".to_vec(), records().concat(), b"de".to_vec()].concat()),
    ]
}

fn framed(settings: &str, files: impl IntoIterator<Item = Vec<u8>>) -> Files {
    let sample = Files::fixture("copybook").0;
    let profile = str::from_utf8(&sample["tallyline.toml"]).unwrap();
    let profile = profile.replace("framing = \"fixed\"", &format!("flag.required = false\n{settings}"));
    let files = files.into_iter().enumerate().map(|(at, bytes)| (format!("{at}.dat"), bytes));
    Files(files.collect()).with("tallyline.toml", profile).with("x.cpy", &sample["postings.cpy"])
}

#[test]
fn every_framing_gives_the_same_values_however_it_is_split() {
    for (settings, bytes) in framings() {
        let files = framed(settings, [bytes]);
        let ran = assert_passes(&files);
        let second = ran.text("files/0.dat/parsed.txt").lines().nth(1);
        assert_eq!(second, Some("D|0058120934|Tomás Reyne|-45.99|1200.44|12"), "{settings}");
        let kinds = [OutputKind::Parsed, OutputKind::Csv, OutputKind::Jsonl];
        assert_eq!(files.run_on(&Memory::splitting(7, 60), &kinds), ran, "{settings}");
    }
}

#[test]
fn a_file_cut_at_any_byte_fails_in_every_framing() {
    for (settings, bytes) in framings().into_iter().take(3) {
        let report = framed(settings, (0..bytes.len()).map(|length| bytes[..length].to_vec())).check().report;
        assert_eq!(report.files.len(), bytes.len());
        assert_eq!(report.files.iter().find(|file| file.verdict != Verdict::Failed), None, "{settings}");
    }
}

#[test]
fn the_profiles_rules_check_the_trailer() {
    let edits = [
        (6, 4, 0x6F, "trailer-count"),
        (6, 11, 0x13, "trailer-total"),
        (1, 35, 0xA0, "bad-number"),
        (2, 0, 0xE7, "unknown-record"),
    ];
    for (record, at, byte, rule) in edits {
        let mut records = records();
        records[record][at] = byte;
        assert_fails(&framed("", [records.concat()]), rule);
    }
}

#[test]
fn a_record_that_passes_its_block_is_bad_framing() {
    let mut bytes = framings().swap_remove(2).1;
    bytes[1] -= 1;
    assert_fails(&framed("framing = 'bdw'", [bytes]), "bad-framing");
}

#[test]
fn a_field_can_give_each_records_length() {
    let copybook = "01 R.\n 05 SIZE PIC 9(4) COMP.\n 05 N PIC 9.\n 05 V PIC X OCCURS 3 DEPENDING ON N.";
    let profile = "framing = 'field'\nrecords = { length_field = 'SIZE', length_adjust = 2 }";
    let files = |data: &[u8]| laid_out("x.cpy", copybook, data).with("tallyline.toml", profile);
    assert_eq!(with_tables(&files(b"\0\x021A\0\x043BCD")).text("files/x.dat/parsed.txt"), "2|1|A||\n4|3|B|C|D\n");
    assert_fails(&files(b"\0\x021A\0\x033BC"), "record-length");
}

#[test]
fn binary_fields_are_never_transcoded() {
    let ran = Files::fixture("copybook").run();
    assert_eq!(ran.report.files[0].verdict, Verdict::Passed);
    assert_eq!(ran.tree.keys().find(|path| path.contains("_utf8")), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_mangled_copybook_is_refused_or_read_alike_in_any_chunks(
        edits in prop::collection::vec((any::<Index>(), 0..4usize, prop::sample::select(&WORDS[..])), 1..4),
        framing in 0..8usize,
    ) {
        let (settings, bytes) = framings().swap_remove(framing);
        let files = framed(settings, [bytes]);
        let mut words: Vec<&str> = str::from_utf8(&files.0["x.cpy"]).unwrap().split_whitespace().skip(10).collect();
        for (at, place, word) in edits {
            let at = at.index(words.len());
            // Most edits add a clause at an entry's end, so that the copybook is still read.
            let end = (at..words.len()).find(|&at| words[at].ends_with('.')).filter(|_| place > 0);
            match end {
                Some(end) => _ = words.splice(end..=end, [words[end].trim_end_matches('.'), word, "."]),
                None => words[at] = word,
            }
        }
        let files = files.clone().with("x.cpy", words.join(" "));
        prop_assert_eq!(files.run_on(&Memory::splitting(13, 70), &[]), files.check());
    }
}

const WORDS: [&str; 12] = [
    "OCCURS 2",
    "OCCURS 3 DEPENDING ON RECORD-TYPE",
    "OCCURS 2 DEPENDING ON AMOUNT",
    "OCCURS 20000",
    "REDEFINES HOLDER",
    "COMP",
    "SIGN LEADING SEPARATE",
    "PIC S9.9",
    "PIC X(999999)",
    "VALUE 'é",
    "88",
    "01",
];
