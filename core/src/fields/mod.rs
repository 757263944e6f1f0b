//! Values: encodings, exact numbers and dates.

pub mod codec;
pub mod date;
pub mod decimal;
mod ebcdic;
pub mod encoding;
pub mod guess;
pub mod number;
pub mod spelling;

/// A value that cannot be read as its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unreadable;

/// Text without the padding around it: spaces, full-width spaces and NULs.
#[inline]
pub fn trim(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b' ' | 0] | [rest @ .., 0xE3, 0x80, 0x80] = text {
        text = rest;
    }
    while let [b' ' | 0, rest @ ..] | [0xE3, 0x80, 0x80, rest @ ..] = text {
        text = rest;
    }
    text
}

/// Trims what was appended to `out` from `start` on.
#[inline]
pub fn trim_from(out: &mut Vec<u8>, start: usize) {
    let kept = trim(&out[start..]);
    let (from, length) = (kept.as_ptr().addr() - out.as_ptr().addr(), kept.len());
    if from > start {
        out.copy_within(from..from + length, start);
    }
    out.truncate(start + length);
}

/// Whether `trim` surely leaves text as it is.
#[inline(always)]
pub fn is_bare(text: &[u8]) -> bool {
    const WIDE: &[u8] = "\u{3000}".as_bytes();
    let ([first, .., last] | [first @ last]) = text else { return true };
    let may_be_wide = (*first == WIDE[0]) | (*last == WIDE[2]);
    (*first > b' ') & (*last > b' ') && !(may_be_wide && (text.starts_with(WIDE) || text.ends_with(WIDE)))
}
