//! The ordinary variations of a fixed-length file, alone and combined, then with damage.

use crate::{
    cycle::sample::*,
    support::{Files, seeded},
};
use encoding_rs::{EUC_KR, UTF_8};
use proptest::{prelude::*, sample::select};
use tallyline::report::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Variation {
    Crlf,
    Cr,
    NoLineEnds,
    NoFinalLineEnd,
    BlankLines,
    EofByte,
    Utf8,
    Bom,
    Trimmed,
    Padded,
    WidePadding,
    Characters,
    Gzip,
    LetterCase,
}
use Variation::*;

const ALL: [Variation; 14] = [
    Crlf,
    Cr,
    NoLineEnds,
    NoFinalLineEnd,
    BlankLines,
    EofByte,
    Utf8,
    Bom,
    Trimmed,
    Padded,
    WidePadding,
    Characters,
    Gzip,
    LetterCase,
];

#[derive(Clone, Copy, Debug)]
enum Damage {
    Cut,
    Digit,
    Letter,
    Dropped,
    Doubled,
    LostByte,
    LineBreak,
}

/// The drop with these variations. Of two that exclude each other, the earlier in `ALL` applies.
fn drop_with(variations: &[Variation], damage: Option<(Damage, usize)>) -> Files {
    let has = |variation| variations.contains(&variation);
    let end = [(Crlf, "\r\n"), (Cr, "\r"), (NoLineEnds, "")].into_iter().find(|(variation, _)| has(*variation));
    let (end, encoding) = (end.map_or("\n", |(_, end)| end), if has(Utf8) || has(Bom) { UTF_8 } else { EUC_KR });
    let width = |text: &str| if has(Characters) { text.chars().count() } else { encode(encoding, text).len() };
    let line = |mut record: String| {
        while has(WidePadding) && record.starts_with('D') && width(&record) + width("　") <= WIDTH {
            record.push('　');
        }
        let spaces = match end {
            "" => WIDTH - width(&record),
            _ if has(Trimmed) => 0,
            _ => WIDTH - width(&record) + if has(Padded) { 8 } else { 0 },
        };
        encode(encoding, &(record + &" ".repeat(spaces)))
    };
    let mut lines: Vec<_> = records(6, &KOREAN).into_iter().map(line).collect();
    if let Some((damage, at)) = damage {
        let (record, digit) = (1 + at % 6, 13 + at % 9);
        match damage {
            Damage::Cut => {
                lines.truncate(1 + at % 8);
                lines.last_mut().unwrap().truncate(at % 18);
            }
            Damage::Digit => lines[record][digit] ^= 1,
            Damage::Letter => lines[record][digit] = b'O',
            Damage::Dropped => _ = lines.remove(at % 8),
            Damage::Doubled => lines.insert(at % 8, lines[at % 8].clone()),
            Damage::LostByte => _ = lines[record].remove(digit),
            Damage::LineBreak => lines[record].insert(digit, b'\n'),
        }
    }
    let mut bytes = [if has(Bom) { "\u{FEFF}".as_bytes() } else { b"" }, &join(&lines, end)].concat();
    bytes.truncate(bytes.len() - if has(NoFinalLineEnd) { end.len() } else { 0 });
    bytes.extend(
        if has(BlankLines) { if end.is_empty() { "\n\n".into() } else { end.repeat(3) } } else { "".into() }.bytes(),
    );
    bytes.extend(has(EofByte).then_some(0x1A));
    let name = if has(LetterCase) { "pay_20260914.DAT" } else { DAT };
    let files = if has(Gzip) { one(&format!("{name}.gz"), gzip(&bytes)) } else { one(name, bytes) };
    let files = files.with(FLAG, "").with(if has(LetterCase) { "Layout.MD" } else { "layout.md" }, LAYOUT);
    if has(Characters) { files.profile("widths = 'chars'") } else { files }
}

fn assert_clean_result(variations: &[Variation]) {
    let ran = drop_with(variations, None).run();
    assert_eq!(ran.brief(), "passed", "{variations:?}: {:?}", ran.report.lines());
    assert_eq!(ran.text(&format!("files/{}/parsed.txt", ran.report.files[0].name)), clean().run().text(PARSED));
}

#[test]
fn each_variation_and_each_pair_gives_the_clean_result() {
    for (at, first) in ALL.into_iter().enumerate() {
        ALL[at..].iter().for_each(|&second| assert_clean_result(&[first, second]));
    }
}

#[test]
fn each_variation_of_the_bytes_is_noted() {
    for variation in ALL.into_iter().filter(|variation| ![Utf8, Characters, LetterCase].contains(variation)) {
        assert_eq!(drop_with(&[variation], None).check().rules(), ["variation"], "{variation:?}");
    }
    assert!(clean().check().rules().is_empty());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn combinations_give_the_clean_result_and_hide_no_damage(
        variations in prop::sample::subsequence(ALL.to_vec(), 1..9),
        damage in select(vec![
            Damage::Cut, Damage::Digit, Damage::Letter, Damage::Dropped, Damage::Doubled, Damage::LostByte,
            Damage::LineBreak,
        ]),
        at in 0..720usize,
    ) {
        assert_clean_result(&variations);
        prop_assert_eq!(drop_with(&variations, Some((damage, at))).check().verdict(), Verdict::Failed);
    }
}
