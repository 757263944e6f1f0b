//! Guesses a file's encoding by asking `chardetng` about its non-ASCII values.

use super::encoding::Encoding;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;

const ENOUGH_VALUES: usize = 48;
const LONGEST_VALUE: usize = 96;
const VALUES_PER_VOTE: usize = 3;

/// Different non-ASCII values, in file order.
#[derive(Default)]
pub struct Sample {
    values: Vec<Vec<u8>>,
    /// Counts repeats too, so that a file with few different values is not read to its end.
    seen: usize,
    /// Some value was nothing but full-width spaces.
    wide_spaces: bool,
}

/// EUC-KR, EUC-JP and GBK share this space, but `chardetng` counts it against Korean, and padding outweighs a name.
fn without_wide_spaces(value: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memmem::find(value, &[0xA1, 0xA1]).is_none() || str::from_utf8(value).is_ok() {
        return value.into();
    }
    let mut kept = Vec::new();
    for run in value.chunk_by(|a, b| a == b) {
        match run {
            // An odd one ends the character before the spaces.
            [0xA1, 0xA1, ..] => kept.extend(run[..run.len() % 2].iter().chain(b" ")),
            _ => kept.extend(run),
        }
    }
    kept.into()
}

/// No encoding that is guessed has these bytes inside a character.
fn parts_values(byte: &u8) -> bool {
    *byte < b'0'
}

impl Sample {
    /// Takes the values in `bytes`, and says how many bytes it used: all but a value that may go on.
    pub fn take(&mut self, bytes: &[u8], last: bool) -> usize {
        let open = bytes.iter().rev().take(4096).position(parts_values).filter(|_| !last);
        let whole = &bytes[..bytes.len() - open.unwrap_or(0)];
        let mut rest = whole;
        while !self.is_enough() {
            let high = encoding_rs::Encoding::ascii_valid_up_to(rest);
            if high == rest.len() {
                break;
            }
            let start = high - rest[..high].iter().rev().take(16).take_while(|byte| byte.is_ascii_alphabetic()).count();
            // Where fields are full and records have no line ends, only numbers part the values.
            let ends =
                |&at: &usize| parts_values(&rest[at]) || (rest[at].is_ascii_digit() && rest[at - 1].is_ascii_digit());
            let end = (high + 1..rest.len()).find(ends).unwrap_or(rest.len());
            let value = without_wide_spaces(&rest[start..end]);
            self.seen += 1;
            if value.is_ascii() {
                self.wide_spaces = true;
            } else if !self.values.iter().any(|known| *known == *value) {
                self.values.push(value.into_owned());
            }
            rest = &rest[end..];
        }
        whole.len()
    }

    pub fn is_enough(&self) -> bool {
        // A unit or a status on every record must not end the search for the names.
        let patience = if self.values.len() < 4 * VALUES_PER_VOTE { 200_000 } else { 2_000 };
        self.values.len() >= ENOUGH_VALUES || self.seen >= patience
    }

    /// Whether it has too few values for this guess to be trusted.
    pub fn is_scant(&self, guess: Encoding) -> bool {
        // Short Shift_JIS names pass for Western punctuation, which seldom starts a word.
        let punctuated = self.values.iter().filter(|value| matches!(value[0], 0x81..=0x9F)).count();
        let needed = if guess.is_single_byte() && punctuated * 2 > self.values.len() { 4 } else { 1 } * VALUES_PER_VOTE;
        (1..needed).contains(&self.values.len())
    }

    /// How many bytes go on a character, if it is all UTF-8. Each makes it less likely to be so by chance.
    fn utf8_weight(&self) -> usize {
        let weight = |value: &Vec<u8>| Some(value.len() - str::from_utf8(value).ok()?.chars().count());
        self.values.iter().map(weight).sum::<Option<usize>>().unwrap_or(0)
    }

    pub fn may_be_utf8(&self) -> bool {
        self.utf8_weight() > 0
    }

    /// Whether it is too long to be valid UTF-8 by chance.
    pub fn is_surely_utf8(&self) -> bool {
        self.utf8_weight() >= 4
    }

    /// Whether it has only the bytes of half-width katakana, which `chardetng` all but rules out unless it expects Japanese.
    /// Capitals of other alphabets share the upper half of that range, but not the first kana.
    pub fn may_be_katakana(&self) -> bool {
        let bytes = || self.values.iter().flatten();
        let high = bytes().filter(|byte| !byte.is_ascii()).count();
        let first_kana = bytes().filter(|byte| matches!(byte, 0xB1..=0xBF)).count();
        let in_range = bytes().all(|byte| matches!(byte, ..0x80 | 0xA1..=0xDF));
        let letters = bytes().filter(|byte| byte.is_ascii_alphabetic()).count();
        in_range && high > 2 * self.values.len() && high > letters && first_kana * 8 >= high
    }

    /// `chardetng`'s guess, with its hint for Japanese where the values may be katakana and nothing else reads them well.
    pub fn guess(&self) -> Encoding {
        let (voted, values) = (self.vote(), self.values.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let unread = values.iter().filter(|value| voted.decode(value).is_err()).count();
        let is_poor = voted.is_single_byte() || unread > 1;
        let hinted = (is_poor && self.may_be_katakana()).then(|| ask_in(Some(b"jp"), &values));
        hinted.filter(|&hinted| hinted == Encoding::Standard(encoding_rs::SHIFT_JIS)).unwrap_or(voted)
    }

    /// `chardetng` rules an encoding out at its first bad byte, so separate samples vote,
    /// and the values that the winner cannot decode are left out of the final question.
    fn vote(&self) -> Encoding {
        let values: Vec<&[u8]> = self.values.iter().map(Vec::as_slice).collect();
        if values.is_empty() && self.wide_spaces {
            return Encoding::Standard(encoding_rs::EUC_KR);
        }
        // A legacy value is seldom valid UTF-8, and most of a file's never are.
        let utf8 = values.iter().filter(|value| str::from_utf8(value).is_ok()).count();
        if utf8 == values.len() || utf8 * 2 > values.len() {
            return Encoding::UTF_8;
        }
        if let [only] = values[..] {
            return ask_alone(only);
        }
        let without = |at: usize| [&values[..at], &values[at + 1..]].concat();
        let mut votes: Vec<Encoding> = match values.len() {
            count if count < 4 * VALUES_PER_VOTE => (0..count).map(|at| ask(&without(at))).collect(),
            _ => values.chunks_exact(VALUES_PER_VOTE).map(ask).collect(),
        };
        // Among a few values, a damaged one spoils every sample but the one that leaves it out.
        let few = values.len() < 4 * VALUES_PER_VOTE;
        let needed = if few { 1 } else { votes.len().div_ceil(3) };
        votes.retain(|vote| !vote.is_single_byte());
        let support = |vote: &Encoding| votes.iter().filter(|other| *other == vote).count();
        match votes.iter().rev().max_by_key(|vote| support(vote)).filter(|vote| support(vote) >= needed) {
            Some(winner) => {
                ask(&values.iter().copied().filter(|value| winner.decode(value).is_ok()).collect::<Vec<_>>())
            }
            None => ask(&values),
        }
    }
}

/// With no other value to go by, one that may have been cut inside its last character is also asked about without it.
fn ask_alone(value: &[u8]) -> Encoding {
    let whole = ask(&[value]);
    let end = value.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0);
    let before = |cut: usize| {
        value.get(..(end + 1).checked_sub(cut)?).filter(|rest| rest.iter().filter(|byte| !byte.is_ascii()).count() >= 4)
    };
    let mut shorter = [1, 2].into_iter().filter_map(before).map(|rest| ask(&[rest]));
    let cut_off = |guess: &Encoding| !guess.is_single_byte() && guess.decode(&value[..=end]).is_err();
    shorter.find(|guess| (whole.is_single_byte() || *guess == Encoding::UTF_8) && cut_off(guess)).unwrap_or(whole)
}

fn ask(values: &[&[u8]]) -> Encoding {
    ask_in(None, values)
}

fn ask_in(country: Option<&[u8]>, values: &[&[u8]]) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for value in values {
        // A long value is cut where no character can be: after two ASCII bytes.
        let cut = (LONGEST_VALUE..value.len()).find(|&at| value[at - 2..at].is_ascii());
        detector.feed(&value[..cut.unwrap_or(value.len())], false);
        detector.feed(b" ", false);
    }
    detector.feed(b"", true);
    Encoding::Standard(detector.guess(country, Utf8Detection::Allow))
}

/// The encoding of a file that is at hand whole, such as a layout.
pub fn of_whole(bytes: &[u8]) -> Encoding {
    let mut sample = Sample::default();
    sample.take(bytes, true);
    sample.guess()
}

/// UTF-16 with no byte order mark, which `chardetng` does not know: every other byte of its ASCII is zero.
pub fn unmarked_utf16(head: &[u8]) -> Option<Encoding> {
    let units = head[..head.len().min(4096)].as_chunks::<2>().0;
    let mostly = |test: fn(&[u8; 2]) -> bool| units.iter().filter(|unit| test(unit)).count() * 2 > units.len();
    match () {
        _ if mostly(|unit| matches!(unit, [9..=126, 0])) => Some(Encoding::Standard(encoding_rs::UTF_16LE)),
        _ if mostly(|unit| matches!(unit, [0, 9..=126])) => Some(Encoding::Standard(encoding_rs::UTF_16BE)),
        _ => None,
    }
}

/// `chardetng` knows no EBCDIC. Records are mostly spaces and digits, which have other bytes there.
pub fn looks_ebcdic(head: &[u8], has_binary_fields: bool) -> bool {
    let head = &head[..head.len().min(4096)];
    let ebcdic = head.iter().filter(|byte| matches!(byte, 0x40 | 0xF0..=0xF9)).count();
    let ascii = head.iter().filter(|byte| matches!(byte, b' ' | b'0'..=b'9')).count();
    if has_binary_fields { ebcdic > ascii } else { ebcdic > 8 * ascii && ebcdic * 4 > head.len() }
}

/// Whether the bytes of a file's text fields are EBCDIC: its spaces and digits, or else hardly anything but its letters.
pub fn fields_look_ebcdic(text: &[u8]) -> bool {
    // The full-width spaces of Shift_JIS and EUC-KR are printable in EBCDIC too.
    if text.windows(4).any(|run| matches!(run, [0x81, 0x40, 0x81, 0x40] | [0xA1, 0xA1, 0xA1, 0xA1]))
        && !text.windows(2).any(|run| run == [0x40; 2])
    {
        return false;
    }
    let count = |test: fn(u8) -> bool| text.iter().filter(|&&byte| test(byte)).count();
    let printed = count(|byte| matches!(Encoding::CP037.to_ascii(byte), b' '..=b'~'));
    let (ascii, high) = (count(|byte| matches!(byte, b'\n' | b' ' | b'0'..=b'9')), count(|byte| !byte.is_ascii()));
    looks_ebcdic(text, false) || (printed * 10 >= text.len() * 9 && ascii * 50 <= text.len() && high * 4 > text.len())
}
