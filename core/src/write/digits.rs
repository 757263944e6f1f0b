//! Writes a whole number over a field. Each function gives false if leading digits were lost.

use crate::fields::encoding::Encoding;
use std::sync::LazyLock;

const MINUS: u8 = 0xD;

/// Digits with leading zeros, where `zero` is the byte of the digit 0.
#[inline]
pub fn plain(value: u128, zero: u8, out: &mut [u8]) -> bool {
    let mut buffer = itoa::Buffer::new();
    let text = match u64::try_from(value) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(value),
    };
    let mut digits = text.bytes().rev();
    out.iter_mut().rev().for_each(|byte| *byte = zero + digits.next().map_or(0, |digit| digit - b'0'));
    value == 0 || digits.next().is_none()
}

/// Digits with the sign punched over the first or last. `plus` is the half-byte of a plus: C, or F for a plain digit.
#[inline]
pub fn zoned(value: i128, plus: u8, leading: bool, encoding: Encoding, out: &mut [u8]) -> bool {
    let fits = plain(value.unsigned_abs(), encoding.zero(), out);
    let byte = &mut out[if leading { 0 } else { out.len() - 1 }];
    match (if value < 0 { MINUS } else { plus }, *byte & 0xF) {
        (0xF, _) => {}
        (sign, digit) if encoding.is_ebcdic() => *byte = sign << 4 | digit,
        (sign, digit) => *byte = Encoding::CP037.to_ascii(sign << 4 | digit),
    }
    fits
}

pub fn packed(value: i128, plus: u8, out: &mut [u8]) -> bool {
    let mut halves = [0; 88];
    let halves = &mut halves[..2 * out.len()];
    let last = halves.len() - 1;
    halves[last] = if value < 0 { MINUS } else { plus };
    let fits = plain(value.unsigned_abs(), 0, &mut halves[..last]);
    out.iter_mut().zip(halves.as_chunks().0).for_each(|(byte, [high, low])| *byte = high << 4 | low);
    fits
}

/// Big-endian, in two's complement.
pub fn binary(value: i128, signed: bool, out: &mut [u8]) -> bool {
    let mut rest = value;
    for byte in out.iter_mut().rev() {
        (*byte, rest) = (rest as u8, rest >> 8);
    }
    if signed { rest == if out[0] >= 0x80 { -1 } else { 0 } } else { rest == 0 }
}

/// Turns the digits and symbols of a number or a date into the encoding's.
#[inline]
pub fn from_ascii(text: &mut [u8], encoding: Encoding) {
    static EBCDIC: LazyLock<Vec<u8>> =
        LazyLock::new(|| Encoding::CP037.encode(&(0..=255).map(char::from).collect::<String>()).unwrap_or_default());
    if encoding.is_ebcdic() {
        text.iter_mut().for_each(|byte| *byte = EBCDIC[usize::from(*byte)]);
    }
}
