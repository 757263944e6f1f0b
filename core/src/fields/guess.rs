//! Guesses a file's encoding by asking `chardetng` about its non-ASCII values.

use super::encoding::Encoding;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const ENOUGH_VALUES: usize = 48;
const LONGEST_VALUE: usize = 96;
const VALUES_PER_VOTE: usize = 3;

/// Different non-ASCII values, in file order.
#[derive(Default)]
pub struct Sample {
    values: Vec<Vec<u8>>,
    /// Counts repeats too, so that a file with few different values is not read to its end.
    seen: usize,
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
            let end = rest[high..].iter().position(parts_values).map_or(rest.len(), |length| high + length);
            self.seen += 1;
            if !self.values.iter().any(|known| *known == rest[start..end]) {
                self.values.push(rest[start..end].to_vec());
            }
            rest = &rest[end..];
        }
        whole.len()
    }

    pub fn is_enough(&self) -> bool {
        self.values.len() >= ENOUGH_VALUES || self.seen >= 40 * ENOUGH_VALUES
    }

    /// Whether it is too long to be valid UTF-8 by chance.
    pub fn is_surely_utf8(&self) -> bool {
        let characters = |value: &Vec<u8>| Some(str::from_utf8(value).ok()?.chars().filter(|c| !c.is_ascii()).count());
        self.values.iter().map(characters).sum::<Option<usize>>().is_some_and(|count| count >= 4)
    }

    /// `chardetng` rules an encoding out at its first bad byte, so separate samples vote,
    /// and the values that the winner cannot decode are left out of the final question.
    pub fn guess(&self) -> Encoding {
        let values: Vec<&[u8]> = self.values.iter().map(Vec::as_slice).collect();
        if values.iter().all(|value| str::from_utf8(value).is_ok()) {
            return Encoding::UTF_8;
        }
        let without = |at: usize| [&values[..at], &values[at + 1..]].concat();
        let mut votes: Vec<Encoding> = match values.len() {
            1 => Vec::new(),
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

fn ask(values: &[&[u8]]) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for value in values {
        // A long value is cut where no character can be: after two ASCII bytes.
        let cut = (LONGEST_VALUE..value.len()).find(|&at| value[at - 2..at].is_ascii());
        detector.feed(&value[..cut.unwrap_or(value.len())], false);
        detector.feed(b" ", false);
    }
    detector.feed(b"", true);
    Encoding::Standard(detector.guess(None, Utf8Detection::Allow))
}

/// The encoding of a file that is at hand whole, such as a layout.
pub fn of_whole(bytes: &[u8]) -> Encoding {
    let mut sample = Sample::default();
    sample.take(bytes, true);
    sample.guess()
}

/// `chardetng` knows no EBCDIC. Records are mostly spaces and digits, which have other bytes there.
pub fn looks_ebcdic(head: &[u8], has_binary_fields: bool) -> bool {
    let head = &head[..head.len().min(4096)];
    let ebcdic = head.iter().filter(|byte| matches!(byte, 0x40 | 0xF0..=0xF9)).count();
    let ascii = head.iter().filter(|byte| matches!(byte, b' ' | b'0'..=b'9')).count();
    if has_binary_fields { ebcdic > ascii } else { ebcdic > 8 * ascii && ebcdic * 4 > head.len() }
}
