//! Reads and writes numbers as DFSORT does, and notes where that changes them.

use super::losses::Watch;
use crate::{
    fields::{
        encoding::Encoding,
        number::{self, Number, Storage},
        spelling::DecimalMark,
    },
    findings::{catalogue::reformat as say, hex},
    limits::NUMBER_DIGITS,
    reformat::program::{Format, Numeric, Pattern, Target},
    write::digits,
};

const BOUND: i128 = 10i128.pow(NUMBER_DIGITS as u32);

/// The number, and the decimal places that it was written with.
#[inline]
pub fn read(bytes: &[u8], numeric: Numeric, watch: &mut Watch) -> (i128, u8) {
    let encoding = watch.recipe.encoding;
    let storage = match numeric.format {
        Format::FreeUnsigned | Format::FreeSigned => {
            return match number::digits(bytes, encoding.zero()).filter(|value| (1..BOUND).contains(value)) {
                Some(plain) => {
                    watch.count_places(numeric.column, 0, bytes);
                    (plain, 0)
                }
                None => free(bytes, numeric, watch),
            };
        }
        Format::Zoned => Storage::Zoned { leading: false },
        Format::Packed => Storage::Packed,
        Format::FloatingSign => Storage::Written,
        _ => Storage::Binary { little_endian: false },
    };
    let number = Number { storage, signed: numeric.format != Format::Unsigned, digits: 38, scale: 0 };
    // The ordinary reader also takes a written sign in a zoned field, which DFSORT does not.
    let has_sign = || bytes.iter().any(|&byte| b"+-".contains(&encoding.to_ascii(byte)));
    match number.read(bytes, encoding) {
        Ok(Some(value)) if numeric.format != Format::Zoned || !has_sign() => (value.units % BOUND, 0),
        Ok(None) if numeric.format == Format::Zoned => (0, 0),
        _ => {
            let found = |watch: &Watch| if number.is_text() { watch.show(bytes) } else { hex(bytes) };
            watch.lose_number(numeric.column, found, say::not_of_format);
            (damaged(bytes, numeric.format, encoding), 0)
        }
    }
}

/// What DFSORT makes of bytes that are no number of their format.
#[cold]
fn damaged(bytes: &[u8], format: Format, encoding: Encoding) -> i128 {
    let ebcdic = |&byte: &u8| match encoding.is_ebcdic() || format == Format::Packed {
        true => byte,
        false => Encoding::CP037.encode(&char::from(byte).to_string()).map_or(byte, |bytes| bytes[0]),
    };
    let bytes: Vec<u8> = bytes.iter().map(ebcdic).collect();
    let is_minus = |half: u8| half % 2 == 1 && half != 0xF;
    let (halves, negative): (Vec<u8>, bool) = match (format, bytes.last()) {
        (Format::Zoned, Some(last)) => (bytes.iter().map(|byte| byte & 0xF).collect(), is_minus(last >> 4)),
        (Format::Packed, Some(last)) => (
            bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]).take(2 * bytes.len() - 1).collect(),
            is_minus(last & 0xF),
        ),
        _ => {
            let start = bytes.iter().rposition(|byte| !(0xF0..=0xF9).contains(byte)).map_or(0, |at| at + 1);
            (bytes[start..].iter().map(|byte| byte & 0xF).collect(), bytes[..start].ends_with(&[0x60]))
        }
    };
    let value = halves.into_iter().fold(0, |value, half| (value * 10 + i128::from(half.min(9))) % BOUND);
    if negative { -value } else { value }
}

/// `UFF` and `SFF` keep only the digits.
fn free(bytes: &[u8], numeric: Numeric, watch: &mut Watch) -> (i128, u8) {
    let mut text = [0; 44];
    text.iter_mut().zip(bytes).for_each(|(ascii, &byte)| *ascii = watch.recipe.encoding.to_ascii(byte));
    let text = &text[..bytes.len()];
    let found = |watch: &Watch| watch.show(bytes);
    let (Some(first), Some(last)) =
        (text.iter().position(u8::is_ascii_digit), text.iter().rposition(u8::is_ascii_digit))
    else {
        watch.lose_number(numeric.column, found, say::no_digits);
        return (0, 0);
    };
    let (mut value, mut overflow) = (0, false);
    for digit in text[first..=last].iter().filter(|byte| byte.is_ascii_digit()) {
        value = value * 10 + i128::from(digit - b'0');
        if value >= BOUND {
            (value, overflow) = (value % BOUND, true);
        }
    }
    if overflow {
        watch.lose_number(numeric.column, found, say::loses_digits);
    }
    let is_exponent = |run: &[u8]| matches!(run, [b'0'..=b'9' | b'.', b'E' | b'e', b'0'..=b'9' | b'+' | b'-']);
    if value != 0 && text[first..=last].windows(3).any(is_exponent) {
        watch.lose_number(numeric.column, found, say::has_exponent);
    }
    if value == 0 {
        return (0, 0);
    }
    let negative = numeric.format == Format::FreeSigned && text.iter().any(|byte| b"-)".contains(byte));
    let (before, after) = (&text[..first], text[last + 1..].trim_ascii());
    let marked = |before: &[u8]| before.contains(&b'-') || before.windows(3).any(|sign| sign == "−".as_bytes());
    if negative != (marked(before) || after.iter().any(|byte| b"-)".contains(byte)) || matches!(after, b"CR" | b"DB")) {
        watch.lose_number(numeric.column, found, say::loses_sign);
    }
    let places = places(&text[first.saturating_sub(1)..=last], watch.recipe.decimal);
    watch.count_places(numeric.column, places, bytes);
    (if negative { -value } else { value }, places)
}

/// The digits after the decimal mark. A comma before three digits groups thousands, unless the profile says otherwise.
fn places(text: &[u8], stated: Option<DecimalMark>) -> u8 {
    let Some(at) = text.iter().rposition(|byte| b".,".contains(byte)) else { return 0 };
    let (before, mark, places) = (&text[..at], text[at], text.len() - at - 1);
    let groups = match stated {
        Some(stated) => (stated == DecimalMark::Comma) != (mark == b','),
        None => mark == b',' && places == 3 && !before.contains(&b'.'),
    };
    if groups || before.contains(&mark) { 0 } else { places as u8 }
}

/// Reads `bytes` and writes their number over `out`.
#[inline]
pub fn convert(bytes: &[u8], numeric: Numeric, target: &Target, out: &mut [u8], watch: &mut Watch) {
    let ((value, places), encoding) = (read(bytes, numeric, watch), watch.recipe.encoding);
    let (fits, keeps_sign) = match target {
        Target::Zoned(plus) => (digits::zoned(value, *plus, false, encoding, out), true),
        Target::Packed(plus) => (digits::packed(value, *plus, out), true),
        Target::Binary { signed } => (digits::binary(if *signed { value } else { value.abs() }, *signed, out), *signed),
        Target::Edited(pattern) => {
            if let Some(shown) = pattern.places.filter(|&shown| places > 0 && shown != places) {
                watch.lose_number(numeric.column, |watch| watch.show(bytes), || say::other_places(places, shown));
            }
            let signed = [pattern.leading, pattern.trailing].iter().flatten().any(|[plus, minus]| plus != minus);
            (edit(value, pattern, encoding, out), signed)
        }
    };
    let is_text = !matches!(numeric.format, Format::Packed | Format::Signed | Format::Unsigned);
    let found = |watch: &Watch| if is_text { watch.show(bytes) } else { value.to_string() };
    if !fits {
        watch.lose_number(numeric.column, found, say::loses_digits);
    } else if value < 0 && !keeps_sign {
        watch.lose_number(numeric.column, found, say::loses_sign);
    }
}

/// False means that something other than blanks and leading zeros was lost.
fn edit(value: i128, pattern: &Pattern, encoding: Encoding, out: &mut [u8]) -> bool {
    const ROOM: usize = 48;
    let count = pattern.body.iter().filter(|symbol| b"IT".contains(symbol)).count();
    let (mut text, mut figures) = ([b' '; ROOM], [b'0'; ROOM]);
    let mut fits = digits::plain(value.unsigned_abs(), b'0', &mut figures[..count]);
    let sign = |signs: Option<[u8; 2]>| signs.map(|signs| signs[usize::from(value < 0)]);
    let end = ROOM - usize::from(pattern.trailing.is_some());
    text[end..].iter_mut().zip(sign(pattern.trailing)).for_each(|(byte, sign)| *byte = sign);
    let (start, mut figures, mut shown) = (end - pattern.body.len(), figures.iter(), None);
    for (at, &symbol) in pattern.body.iter().enumerate() {
        let byte = if b"IT".contains(&symbol) { *figures.next().unwrap_or(&b'0') } else { symbol };
        let is_point = symbol == b'.' && pattern.places.is_some() && (value != 0 || pattern.body[at..].contains(&b'T'));
        if shown.is_some() || symbol == b'T' || (symbol == b'I' && byte != b'0') || is_point {
            shown.get_or_insert(start + at);
            text[start + at] = byte;
        }
    }
    if let Some(shown) = shown {
        let floating = pattern.prefix.iter().rev().copied().chain(sign(pattern.leading));
        text[..shown].iter_mut().rev().zip(floating).for_each(|(byte, symbol)| *byte = symbol);
    }
    let (lost, kept) = text.split_at(ROOM - out.len());
    fits &= lost.iter().all(|byte| b" 0".contains(byte));
    out.copy_from_slice(kept);
    digits::from_ascii(out, encoding);
    fits
}

/// Appends `width` bytes that sort as the number does.
#[inline]
pub fn sortable(value: i128, width: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(&(value + (1 << (8 * width - 1))).to_be_bytes()[16 - width..]);
}
