//! Decodes millions of short values. Setting up a decoder costs more than a name takes to decode,
//! so each character's answer from `encoding_rs` is remembered.

use super::{Unreadable, encoding::Encoding};
use crate::frame::scan::Block;
use std::cell::Cell;

/// A character's UTF-8 in the low three bytes and its length in the top one, or one of these.
type Memo = u32;
const UNKNOWN: Memo = 0;
const NO_CHARACTER: Memo = u32::MAX;

pub struct Codec {
    pub encoding: Encoding,
    utf8: bool,
    singles: Box<[Cell<Memo>; 256]>,
    /// By the low seven bits of the lead byte, then the trail byte.
    pairs: Box<[Cell<Memo>]>,
}

#[inline(always)]
fn pair_index(lead: u8, trail: u8) -> usize {
    usize::from(lead & 0x7F) << 8 | usize::from(trail)
}

impl Codec {
    pub fn new(encoding: Encoding) -> Self {
        let utf8 = encoding == Encoding::UTF_8;
        let pairs = vec![Cell::new(UNKNOWN); if utf8 || encoding.is_single_byte() { 0 } else { 1 << 15 }];
        Codec { encoding, utf8, singles: Box::new([const { Cell::new(UNKNOWN) }; 256]), pairs: pairs.into() }
    }

    #[inline]
    fn recall(&self, memo: &Cell<Memo>, bytes: &[u8]) -> Memo {
        if memo.get() == UNKNOWN {
            memo.set(self.learn(bytes));
        }
        memo.get()
    }

    #[cold]
    fn learn(&self, bytes: &[u8]) -> Memo {
        match self.encoding.decode(bytes) {
            Ok(text) if text.len() <= 3 && text.chars().count() == 1 => {
                let mut memo = [0, 0, 0, text.len() as u8];
                memo[..text.len()].copy_from_slice(text.as_bytes());
                Memo::from_le_bytes(memo)
            }
            _ => NO_CHARACTER,
        }
    }

    /// The first character and how many bytes it takes, if it is a common one.
    #[inline(always)]
    fn first(&self, bytes: &[u8]) -> Option<(Memo, usize)> {
        let lead = *bytes.first()?;
        let single = self.recall(&self.singles[usize::from(lead)], &bytes[..1]);
        if single != NO_CHARACTER {
            return Some((single, 1));
        }
        let memo = self.pairs.get(pair_index(lead, *bytes.get(1)?))?;
        Some((self.recall(memo, &bytes[..2]), 2)).filter(|&(pair, _)| pair != NO_CHARACTER)
    }

    #[cold]
    #[inline(never)]
    fn first_anew(&self, bytes: &[u8]) -> Option<(Memo, usize)> {
        self.first(bytes)
    }

    #[inline]
    pub fn is_valid(&self, mut bytes: &[u8]) -> bool {
        if self.utf8 {
            return simdutf8::basic::from_utf8(bytes).is_ok();
        }
        while let Some((_, length)) = self.first(bytes) {
            bytes = &bytes[length..];
        }
        bytes.is_empty() || self.encoding.decode(bytes).is_ok()
    }

    /// As `is_valid`, for long text that is mostly ASCII.
    pub fn is_valid_line(&self, mut bytes: &[u8]) -> bool {
        loop {
            bytes = &bytes[encoding_rs::Encoding::ascii_valid_up_to(bytes)..];
            // No character goes on past two ASCII bytes.
            let run = bytes.windows(2).position(<[u8]>::is_ascii).map_or(bytes.len(), |at| at + 2);
            if run == 0 || !self.is_valid(&bytes[..run]) {
                return run == 0;
            }
            bytes = &bytes[run..];
        }
    }

    /// As `is_valid`, for long text with many characters. The commonest are known by their ranges, 64 bytes at a time.
    pub fn is_valid_text(&self, bytes: &[u8]) -> bool {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let Some((first_lead, last_lead)) = self.encoding.full_rows() else {
            return if self.utf8 { self.is_valid(bytes) } else { self.is_valid_line(bytes) };
        };
        let (mut at, mut carried) = (0, 0);
        while at < bytes.len() + carried as usize {
            let block = Block::load(&bytes[at..], b' ');
            let high = block.high() & !carried;
            // Adding its first bit clears a run of ones. Pairs start where their run does, and every second byte on.
            let from_even = high & !high.wrapping_add(high & !(high << 1) & EVEN);
            let leads = (from_even & EVEN) | (high & !from_even & !EVEN);
            let trails = leads << 1 | carried;
            if (leads & !block.between(first_lead, last_lead)) | (trails & !block.between(0xA1, 0xFE)) == 0 {
                (at, carried) = (at + 64, leads >> 63);
                continue;
            }
            let end = bytes.len().min(at + 64);
            (at, carried) = (at - carried as usize, 0);
            while at < end {
                let Some(width) = self.width(&bytes[at..]) else { return false };
                at += width;
            }
        }
        true
    }

    /// Writes short text of common characters as UTF-8, and gives its length.
    #[inline(always)]
    pub fn decode_into(&self, mut bytes: &[u8], out: &mut [u8]) -> Option<usize> {
        if self.utf8 {
            out.get_mut(..bytes.len())?.copy_from_slice(bytes);
            return Some(bytes.len());
        }
        let (mut length, pairs, singles) = (0, &*self.pairs, &*self.singles);
        let known = |memo: &Cell<Memo>| Some(memo.get()).filter(|&memo| memo != UNKNOWN && memo != NO_CHARACTER);
        while let [lead, rest @ ..] = bytes {
            let pair = rest.first().filter(|_| *lead >= 0x80).and_then(|&trail| pairs.get(pair_index(*lead, trail)));
            let (memo, width) = match pair.and_then(known) {
                Some(memo) => (memo, 2),
                None => known(&singles[usize::from(*lead)]).map(|memo| (memo, 1)).or_else(|| self.first_anew(bytes))?,
            };
            out.get_mut(length..length + 4)?.copy_from_slice(&memo.to_le_bytes());
            (length, bytes) = (length + (memo >> 24) as usize, &bytes[width..]);
        }
        Some(length)
    }

    /// Appends text as UTF-8. Bytes that are UTF-8 already were checked when their file was verified.
    #[inline]
    pub fn decode(&self, mut bytes: &[u8], out: &mut Vec<u8>) -> Result<(), Unreadable> {
        if self.utf8 {
            out.extend_from_slice(bytes);
            return Ok(());
        }
        while let Some((memo, length)) = self.first(bytes) {
            let end = out.len() + (memo >> 24) as usize;
            out.extend_from_slice(&memo.to_le_bytes());
            out.truncate(end);
            bytes = &bytes[length..];
        }
        if !bytes.is_empty() {
            out.extend_from_slice(self.encoding.decode(bytes).map_err(|_| Unreadable)?.as_bytes());
        }
        Ok(())
    }

    /// How many bytes the first character takes, or `None` if they are no character.
    #[inline]
    pub fn width(&self, bytes: &[u8]) -> Option<usize> {
        let valid = |&length: &usize| match self.utf8 {
            true => str::from_utf8(&bytes[..length]).is_ok(),
            false => self.encoding.decode(&bytes[..length]).is_ok(),
        };
        self.first(bytes).map(|(_, length)| length).or_else(|| (2..=bytes.len().min(4)).find(valid))
    }
}
