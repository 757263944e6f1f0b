//! Records that are alike are read a column at a time. A host that gives a few bytes at a time never shows
//! the core enough of them for that, so it gives the plain reading to compare with.

use super::sample::{encode, one};
use crate::support::{Files, Ran, seeded};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8};
use fastrand::Rng;
use proptest::prelude::*;
use tallyline::{OutputKind, host::Memory, report::Verdict};

const KINDS: [OutputKind; 4] = [OutputKind::Parsed, OutputKind::Csv, OutputKind::Jsonl, OutputKind::Recon];
const DAMAGE: &[u8] = b"\0\t\n\r +-/019:AJ{|\",\x40\x81\x9C\xA1\xB0\xC9\xE3\xF1\xFE\xFF";

fn both_ways(files: &Files) -> Ran {
    let (quick, plain) =
        (files.run_on(&Memory::default(), &KINDS), files.run_on(&Memory::splitting(48, 1 << 20), &KINDS));
    assert_eq!(quick.report, plain.report);
    assert!(quick.tree == plain.tree, "{:?}", quick.tree.iter().find(|(path, bytes)| plain.tree[*path] != **bytes));
    quick
}

fn digits(count: usize, random: &mut Rng) -> String {
    let used = random.usize(1..=count.min(13));
    format!("{:0>count$}", (0..used).map(|_| random.digit(10)).collect::<String>())
}

/// A type, and a writer of its values. `plain` columns keep to the commonest form of each.
fn column(
    pick: usize,
    width: usize,
    plain: bool,
    encoding: &'static Encoding,
) -> (String, impl Fn(&mut Rng) -> Vec<u8>) {
    let (narrow, width) = (width.clamp(3, 20), width);
    let kind = match pick {
        0 | 1 => format!("X({width})"),
        2 => format!("NUM({narrow})"),
        3 => format!("9({})V99", narrow - 2),
        4 => format!("S9({narrow})"),
        5 => format!("S9({}) COMP-3", narrow - 1),
        _ => "DATE(8)".to_owned(),
    };
    let value = move |random: &mut Rng| {
        let unusual = !plain && random.u8(..8) == 0;
        match pick {
            0 | 1 => {
                let pieces = if pick == 0 { ["a", "Z", "7", " "] } else { ["日", "山", "a", " "] };
                let mut text = Vec::new();
                for _ in 0..random.usize(..=width) {
                    let piece = if unusual {
                        ["　", "|", ",", "\"", "○"][random.usize(..5)]
                    } else {
                        pieces[random.usize(..4)]
                    };
                    text.extend(
                        Some(encode(encoding, piece)).filter(|it| text.len() + it.len() <= width).unwrap_or_default(),
                    );
                }
                text.resize(width, b' ');
                text
            }
            2 if unusual => format!("{:>narrow$}", ["", "-7", "12"][random.usize(..3)]).into(),
            2 | 3 => digits(narrow, random).into(),
            4 => [digits(narrow - 1, random).as_bytes(), &[*random.choice(b"{AI}JR5").unwrap()]].concat(),
            5 => {
                let halves = format!("{:0>1$}", digits(narrow - 1, random), (narrow - 1) | 1)
                    + ["C", "D", "F"][random.usize(..3)];
                (0..halves.len()).step_by(2).map(|at| u8::from_str_radix(&halves[at..at + 2], 16).unwrap()).collect()
            }
            _ if unusual => ["00000000", "        ", "20240229", "20261231"][random.usize(..4)].into(),
            _ => format!("2026{:02}{:02}", random.u8(1..=12), random.u8(1..=28)).into(),
        }
    };
    (kind, value)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn columns_read_as_records_do(
        columns in prop::collection::vec((0..7usize, prop_oneof![1..22usize, 30..70usize], any::<bool>()), 1..6),
        encoding in prop::sample::select(vec![UTF_8, EUC_KR, GBK, BIG5, EUC_JP, SHIFT_JIS]),
        end in prop::sample::select(vec!["\n", "\r\n", ""]),
        faults in prop::sample::select(vec![0, 0, 1, 1, 3]),
        seed: u64,
    ) {
        let mut random = Rng::with_seed(seed);
        let mut layout = "field,type,check\nData (D)\nTYPE,X(1),\nSIDE,X(1),\"in (C, D)\"\nAMT,9(5)V99,\n".to_owned();
        let (mut writers, mut sums) = (Vec::new(), String::new());
        for (at, &(pick, width, plain)) in columns.iter().enumerate() {
            let (kind, writer) = column(pick, width, plain, encoding);
            layout += &format!("F{at},{kind},\n");
            sums += &if (2..6).contains(&pick) { format!(" + sum(abs(D.F{at})) - sum(D.F{at})") } else { String::new() };
            writers.push(writer);
        }
        let mut record = |_| {
            let start = format!("D{}{}", ["C", "D"][random.usize(..2)], digits(7, &mut random)).into_bytes();
            writers.iter().fold(start, |record, write| [record, write(&mut random)].concat())
        };
        let mut records: Vec<Vec<u8>> = (0..60 + seed as usize % 300).map(&mut record).collect();
        let length = records[0].len();
        // The figure is blank and may be, so the report shows what was computed and the file is still handed on.
        layout += &format!("Trailer (T)\nTYPE,X(1),\nNET,NUM({}),sum(D.AMT where SIDE = C){sums} or blank\n", length - 1);
        for _ in 0..faults {
            let at = random.usize(..records.len());
            records[at][random.usize(..length)] = *random.choice(DAMAGE).unwrap();
        }
        records.push(format!("{:length$}", "T").into());
        let data: Vec<u8> = records.iter().flat_map(|record| [record, end.as_bytes()].concat()).collect();
        let profile = format!("encoding = '{}'\n", encoding.name());
        let files = one("a.dat", data).with("a.ok", "").with("layout.csv", layout).profile(&profile);
        let ran = both_ways(&files);
        prop_assert!(faults > 0 || ran.verdict() == Verdict::Unverified, "{:?}", ran.report.lines());
        if let Some((_, table)) = ran.tree.iter().find(|(path, _)| path.ends_with("data.csv")) {
            let mut target = table.clone();
            let place = random.usize(target.len() / 2..target.len());
            target[place] = if target[place].is_ascii_digit() { b'0' } else { target[place] };
            let target = if end == "\r\n" { String::from_utf8(target).unwrap().replace('\n', end).into() } else { target };
            both_ways(&files.with("a.csv", target).profile(&(profile + "[reconcile]\namount = 'AMT'\n")));
        }
    }

    #[test]
    fn a_long_bank_file_reads_as_its_records_do(faults in 0..3, seed: u64) {
        let mut random = Rng::with_seed(seed);
        let (name, sample) = Files::fixture("nacha").0.pop_first().unwrap();
        let mut lines: Vec<Vec<u8>> = sample.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
        let entries: Vec<_> = (0..random.usize(20..300)).map(|_| lines[random.usize(2..4)].clone()).collect();
        let count = entries.len();
        lines.splice(2..2, entries);
        for _ in 0..faults {
            lines[random.usize(2..2 + count)][random.usize(..40)] = *random.choice(b"01256789 A").unwrap();
        }
        let ran = both_ways(&one(&name, lines.concat()));
        prop_assert!(ran.rules().contains(&"trailer-count"));
    }
}

#[test]
fn no_pair_of_bytes_hides_among_valid_ones() {
    for encoding in [EUC_KR, GBK, BIG5, EUC_JP] {
        let is_valid = |value: &[u8]| encoding.decode_without_bom_handling_and_without_replacement(value).is_some();
        let pairs =
            (0x80..=0xFF).flat_map(|lead| [0x20, 0x41, 0x80, 0xA0, 0xA1, 0xFA, 0xFE, 0xFF].map(|trail| [lead, trail]));
        let values: Vec<Vec<u8>> = pairs.map(|pair| [&b"\xB0\xA1"[..], &pair, b"\n"].concat()).collect();
        // Each stands alone among more records than are read together.
        let data: Vec<u8> =
            values.iter().flat_map(|value| [&b"\xB0\xA1ab\n".repeat(300), &value[..]].concat()).collect();
        let files = one("a.dat", data).with("a.ok", "").with("layout.csv", "field,length\nTEXT,4\n");
        let report = files.profile(&format!("encoding = '{}'", encoding.name())).check().report;
        let found: u64 = report.files[0].findings.iter().filter(|it| it.is_error()).map(|it| it.count).sum();
        assert_eq!(found, values.iter().filter(|value| !is_valid(value)).count() as u64, "{}", encoding.name());
    }
}
