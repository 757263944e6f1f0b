//! Each fast path against a plain reading of the same bytes.

use super::sample::*;
use crate::support::{Ran, seeded};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, SHIFT_JIS, UTF_8, WINDOWS_1253};
use fastrand::Rng;
use proptest::prelude::*;
use tallyline::{OutputKind, host::Memory, report::Verdict};

fn decode(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    let text = text.trim_matches([' ', '\0', '\u{3000}']);
    Some(if text.contains(['|', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() })
}

fn errors(ran: &Ran) -> u64 {
    ran.report.files[0].findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.count).sum()
}

#[test]
fn every_character_decodes_as_encoding_rs_has_it() {
    for encoding in [EUC_KR, SHIFT_JIS, EUC_JP, GB18030, BIG5, WINDOWS_1253] {
        let pairs = (0x80..=0xFF).flat_map(|lead| (0x30..=0xFF).map(move |trail| [b'a', lead, trail, b'z']));
        let longer = [[0x8F, 0xB0, 0xA1, b'z'], [0x81, 0x30, 0x81, 0x30], [0x94, 0x39, 0xFC, 0x36]];
        let (valid, invalid): (Vec<_>, Vec<_>) = pairs.chain(longer).partition(|it| decode(encoding, it).is_some());
        let run = |values: &[[u8; 4]]| {
            let files = one(DAT, values.concat()).with(FLAG, "").with("layout.csv", "field,length\nTEXT,4\n");
            let files = files.profile(&format!("encoding = '{}'", encoding.name()));
            files.run_on(&Memory::default(), &[OutputKind::Parsed])
        };
        let plain: String = valid.iter().map(|value| decode(encoding, value).unwrap() + "\n").collect();
        assert!(run(&valid).text(PARSED) == plain, "{}", encoding.name());
        assert_eq!(errors(&run(&invalid)), invalid.len() as u64, "{}", encoding.name());
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Text,
    Number,
    Unsigned,
    Date,
}

impl Kind {
    fn value(self, width: usize, encoding: &'static Encoding, random: &mut Rng) -> Vec<u8> {
        let digits: String = (0..random.usize(1..=width.min(30))).map(|_| random.digit(10)).collect();
        let mut bytes = match (self, random.u8(0..8)) {
            (_, 0) => Vec::new(),
            (Kind::Date, 1) => b"00000000".to_vec(),
            (Kind::Date, _) => format!("202{}0{}{}", random.u8(0..9), random.u8(1..9), random.u8(10..29)).into(),
            (Kind::Number, 1) if digits.len() < width => format!("{:>width$}", format!("-{digits}")).into(),
            (Kind::Number | Kind::Unsigned, 2) => format!("{digits:>width$}").into(),
            (Kind::Number | Kind::Unsigned, _) => format!("{digits:0>width$}").into(),
            (Kind::Text, _) => {
                let pieces =
                    (0..random.usize(..=width)).map(|_| ["a", " ", "|", "\"", "竹", "表", "　"][random.usize(..7)]);
                let fit = |text: Vec<u8>, piece| match encode(encoding, piece) {
                    more if text.len() + more.len() <= width => [text, more].concat(),
                    _ => text,
                };
                pieces.fold(Vec::new(), fit)
            }
        };
        bytes.resize(width, b' ');
        bytes
    }

    /// The value as `parsed.txt` has it, if it is valid.
    fn read(self, bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
        let text = String::from_utf8_lossy(bytes);
        let all_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        match (self, text.trim_start_matches(' ')) {
            (Kind::Text, _) => decode(encoding, bytes),
            (_, "") => Some(String::new()),
            (Kind::Date, text) if text.trim_end_matches(' ').bytes().all(|byte| byte == b'0') => Some(String::new()),
            (Kind::Date, text) if text.len() == 8 && all_digits(text) => {
                let [year, month, day] =
                    [&text[..4], &text[4..6], &text[6..]].map(|part| part.parse::<usize>().unwrap());
                let february = 28 + usize::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
                let days = [0, 31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
                (1..=*days.get(month)?).contains(&day).then(|| text.to_owned())
            }
            (Kind::Number, text) => Some(text.parse::<i128>().ok()?.to_string()),
            (Kind::Unsigned, text) if all_digits(text) => Some(text.parse::<i128>().ok()?.to_string()),
            _ => None,
        }
    }
}

fn field() -> impl Strategy<Value = (Kind, usize)> {
    prop_oneof![
        (Just(Kind::Text), prop_oneof![1..12usize, 50..140usize]),
        (Just(Kind::Number), 1..30usize),
        (Just(Kind::Unsigned), 1..30usize),
        Just((Kind::Date, 8)),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn records_read_as_a_plain_reading_has_them(
        fields in prop::collection::vec(field(), 1..9),
        encoding in prop::sample::select(vec![UTF_8, EUC_KR, SHIFT_JIS]),
        faults in 0..3,
        seed: u64,
    ) {
        let mut random = Rng::with_seed(seed);
        let mut layout = "field,length,type\nData (D)\nREC_TYPE,1,CHAR\n".to_owned();
        for (at, (kind, width)) in fields.iter().enumerate() {
            layout += &format!("F{at},{width},{}\n", ["CHAR", "NUM", &format!("9({width})"), "DATE"][*kind as usize]);
        }
        let mut record = || fields.iter().map(|(kind, width)| kind.value(*width, encoding, &mut random)).collect();
        let mut records: Vec<Vec<Vec<u8>>> = (0..5).map(|_| record()).collect();
        for _ in 0..faults {
            let value = &mut records[random.usize(..5)][random.usize(..fields.len())];
            let at = random.usize(..value.len());
            value[at] = *random.choice(b" +-/:59A\x81\xB0\xE3\xFF").unwrap();
        }
        let read = |values: &Vec<Vec<u8>>| -> Vec<_> {
            values.iter().zip(&fields).map(|(value, (kind, _))| kind.read(value, encoding)).collect()
        };
        let plain: Vec<Vec<Option<String>>> = records.iter().map(read).collect();
        let lines: Vec<_> = records.iter().map(|values| [b"D", &values.concat()[..]].concat()).collect();
        let files = one(DAT, join(&lines, "\n")).with(FLAG, "").with("layout.csv", layout);
        let ran = files.profile(&format!("encoding = '{}'", encoding.name())).run();
        let invalid = plain.iter().flatten().filter(|value| value.is_none()).count();
        prop_assert_eq!(errors(&ran), invalid as u64, "{:?}", ran.report.lines());
        if invalid == 0 {
            let line = |values: Vec<Option<String>>| values.into_iter().flatten().collect::<Vec<_>>().join("|") + "\n";
            prop_assert_eq!(ran.text(PARSED), plain.into_iter().map(line).collect::<String>());
        }
    }

    #[test]
    fn rows_split_as_the_csv_crate_splits_them(
        rows in prop::collection::vec(prop::collection::vec("[a,;\"\n\r é]{0,5}|[a-z]{55,70}", 2), 1..12),
        delimiter in prop::sample::select(&b",;\t|"[..]),
        end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        stray in prop::option::of((any::<prop::sample::Index>(), "[\",\n]")),
    ) {
        let quote = |text: &String| match text.contains([char::from(delimiter), '"', '\n', '\r']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        let separator = char::from(delimiter).to_string();
        let line = |row: &Vec<String>| [quote(&row[0]), "7".to_owned(), quote(&row[1])].join(&separator) + end;
        let mut body: String = rows.iter().map(line).collect();
        if let Some((at, stray)) = &stray {
            let places: Vec<usize> = body.char_indices().map(|(at, _)| at).collect();
            body.insert_str(*at.get(&places), stray);
        }
        let text = ["a", "b", "c"].join(&separator) + end + &body;
        let files = one("a.csv", &text).profile(&format!("[csv]\ndelimiter = '{separator}'\nheader = true\nskip = 0"));
        let ran = files.run_on(&Memory::splitting(33, 50), &[OutputKind::Jsonl]);
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
        let plain: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
        if ran.verdict() == Verdict::Failed {
            // The crate forgives a stray quote, which is a fault here.
            let ragged = plain.iter().any(|row| row.len() != 3);
            prop_assert!(stray.is_some() && (ragged || ran.brief().contains("quote")), "{:?}", ran.report.lines());
        } else {
            let table = ran.tree.keys().find(|path| path.ends_with(".jsonl")).unwrap();
            let row = |line: &str| {
                let row: serde_json::Value = serde_json::from_str(line).unwrap();
                ["a", "b", "c"].map(|name| row[name].as_str().unwrap().to_owned()).to_vec()
            };
            let filled = plain.into_iter().filter(|row| row.iter().any(|cell| !cell.trim_matches(' ').is_empty()));
            prop_assert_eq!(ran.text(table).lines().map(row).collect::<Vec<_>>(), filled.collect::<Vec<_>>());
        }
    }
}
