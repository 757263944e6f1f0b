//! However a remittance was saved, sent or cut into chunks, it reads the same, and no damage passes.

use super::{NAME, files, resent, rule_fixtures, run, sample, swapped};
use crate::support::{Files, Ran, seeded};
use proptest::prelude::*;
use tallyline::{OutputKind, host::Memory, report::Verdict};

fn tables(ran: &Ran) -> Vec<&str> {
    let names = ["payments", "claims", "services", "adjustments", "provider_adjustments"];
    names.map(|name| ran.text(&format!("files/{NAME}/{name}.csv"))).into()
}

fn wrapped(width: usize, end: &str) -> Vec<u8> {
    sample().replace('\n', "").as_bytes().chunks(width).collect::<Vec<_>>().join(end.as_bytes())
}

fn ebcdic(c: char) -> u8 {
    let runs = [('A', 'I', 0xC1), ('J', 'R', 0xD1), ('S', 'Z', 0xE2), ('0', '9', 0xF0)];
    match runs.iter().find(|(first, last, _)| (*first..=*last).contains(&c)) {
        Some((first, _, code)) => code + (c as u8 - *first as u8),
        None => [0x40, 0x5C, 0x7A, 0xA1, 0xB0, 0x4B, 0x60, 0x15][" *:~^.-\n".find(c).unwrap()],
    }
}

fn variations() -> Vec<Vec<u8>> {
    let text = sample();
    let texts = [
        text.replace('\n', ""),
        text.replace('\n', "\r\n"),
        text.replace('\n', "   \r\n\r\n"),
        text.replace('~', ""),
        text.replace("~\n", "\r\n"),
        text.replace("~\n", "\r"),
        text.replace('*', "|").replace(':', ">").replace('~', "'"),
        text.replace('*', "\x1D").replace(':', "\x1F").replace("~\n", "\x1C"),
        text.replace('*', ","),
        text.replace("*          ", "*").replace("    *", "*"),
        format!("\u{FEFF}{text}\x1A"),
        format!("\n\n{}", text.trim_end_matches(['~', '\n'])),
        format!("{}\r\n\x1A", text.trim_end_matches(['~', '\n'])),
    ];
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others = [wrapped(80, "\r\n"), wrapped(105, "\n"), wrapped(1, "\n"), utf16, text.chars().map(ebcdic).collect()];
    texts.into_iter().map(Vec::from).chain(others).collect()
}

#[test]
fn ordinary_variations_give_the_same_tables() {
    let clean = run(sample());
    assert_eq!((clean.file(NAME).verdict, clean.file(NAME).records, clean.rules()), (Verdict::Passed, Some(4), vec![]));
    for bytes in variations() {
        let ran = run(&bytes);
        assert_eq!(ran.file(NAME).verdict, Verdict::Passed, "{}\n{:#?}", bytes.escape_ascii(), ran.report.lines());
        assert_eq!(tables(&ran), tables(&clean), "{}", bytes.escape_ascii());
    }
}

#[test]
fn it_is_known_by_its_content_under_any_name() {
    for name in ["remit.txt", "remit.dat", "REMIT"] {
        let ran = Files::default().with(name, wrapped(80, "\n")).check();
        assert_eq!((ran.file(name).verdict, ran.file(name).reading.format.as_str()), (Verdict::Passed, "X12 835"));
    }
    let ran = Files::default().with("notes.txt", "ISA accounts are reported on Monday.").check();
    assert_eq!(ran.report.ignored, ["notes.txt"]);
}

#[test]
fn delimiters_are_read_again_at_each_interchange() {
    let second = resent().replace("EFT0042817", "EFT0042818").replace('*', "|").replace(':', ">").replace('~', "");
    let ran = run(format!("{}\u{FEFF}{second}", sample()));
    assert_eq!((ran.file(NAME).verdict, ran.file(NAME).records), (Verdict::Passed, Some(8)));
    assert!(
        tables(&ran)[2].ends_with("\n8,86,7,HC,97110,95.00,0.00,0.0000,2.0000,20260904,,\n"),
        "{}",
        tables(&ran)[2]
    );
}

#[test]
fn text_keeps_its_characters() {
    let text = swapped("*SAMPLE*ADA", "*MUÑOZ, \"JR\"*JOSÉ");
    let latin = encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
    for bytes in [text.into_bytes(), latin] {
        assert!(tables(&run(bytes))[1].contains(",\"MUÑOZ, \"\"JR\"\"\",JOSÉ,"));
    }
}

#[test]
fn chunks_and_parts_change_nothing() {
    let drops = variations().into_iter().map(files).chain(rule_fixtures().into_iter().map(|(_, files)| files));
    for drop in drops {
        let whole = drop.run_on(&Memory::default(), &[OutputKind::Csv]);
        for (chunk, job) in [(1, 64), (67, 200)] {
            assert_eq!(drop.run_on(&Memory::splitting(chunk, job), &[OutputKind::Csv]), whole);
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_fails() {
    let text = sample().replace('\n', "");
    // Only the very last terminator is spare.
    for length in 0..text.len() - 1 {
        let ran = files(&text[..length]).check();
        assert_eq!(ran.file(NAME).verdict, Verdict::Failed, "cut at {length}");
        assert!(
            length < 7 || ran.rules() == ["trailer-missing"] || text.len() - length < 14,
            "{length}: {:?}",
            ran.rules()
        );
    }
}

#[test]
fn a_file_that_lost_or_doubled_any_segment_fails() {
    let text = sample();
    let lines: Vec<_> = text.lines().collect();
    for at in 0..lines.len() {
        for (end, start) in [(at, at + 1), (at + 1, at)] {
            let ran = files([&lines[..end], &lines[start..]].concat().concat()).check();
            assert_eq!(ran.file(NAME).verdict, Verdict::Failed, "segment {}", at + 1);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn arbitrary_bytes_after_an_isa_fail(bytes in prop::collection::vec(any::<u8>(), 0..400), kept in 0..400usize) {
        let ran = files([&sample().as_bytes()[..kept], &bytes].concat()).check();
        prop_assert_eq!(ran.file(NAME).verdict, Verdict::Failed);
    }

    #[test]
    fn damage_reads_the_same_in_any_chunks(
        edits in prop::collection::vec((0..1300usize, prop::sample::select(&b"*~:\r\n \0\x1A\",.-09AIS\xC3\xFF"[..])), 1..6),
        chunk in 1..200usize,
    ) {
        let mut bytes = sample().into_bytes();
        let length = bytes.len();
        edits.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        let [whole, split] = [Memory::default(), Memory::splitting(chunk, 128)].map(|host| files(&bytes).run_on(&host, &[OutputKind::Csv]));
        prop_assert_eq!(whole, split);
    }
}
