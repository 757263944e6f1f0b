//! Numbers as fixed-length records store them: written out, zoned, edited, packed or binary.

use super::{
    Unreadable,
    decimal::{Decimal, add_units, power_of_ten},
    encoding::Encoding,
    spelling::DecimalMark,
};
use crate::limits;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    pub storage: Storage,
    pub signed: bool,
    /// Stored digits.
    pub digits: u8,
    /// Implied decimals. Negative for a picture with `P` on the right.
    pub scale: i8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Storage {
    /// Digits after optional spaces and, if signed, a written sign.
    Written,
    /// The sign is punched over the first or last digit.
    Zoned {
        leading: bool,
    },
    /// The sign has a byte of its own.
    Separate {
        leading: bool,
    },
    /// A picture with one symbol per byte, such as `ZZ,ZZ9.99-`. With a decimal comma, the bytes have the two marks swapped.
    Edited(Vec<u8>, DecimalMark),
    Packed,
    Binary {
        little_endian: bool,
    },
}

/// A number, or `None` for a blank field.
pub type Reading = Result<Option<Decimal>, Unreadable>;

impl Number {
    pub fn is_text(&self) -> bool {
        !matches!(self.storage, Storage::Packed | Storage::Binary { .. })
    }

    /// Whether a field that is all digits is valid, with the digits as its units.
    pub fn takes_plain_digits(&self) -> bool {
        matches!(self.storage, Storage::Written | Storage::Zoned { .. })
    }

    pub fn decimals(&self) -> u8 {
        self.scale.max(0) as u8
    }

    #[inline]
    pub fn read(&self, bytes: &[u8], encoding: Encoding) -> Reading {
        let units = match self.storage {
            _ if bytes.is_empty() => None,
            Storage::Packed => Some(packed(bytes, self.signed, self.digits).ok_or(Unreadable)?),
            Storage::Binary { little_endian } => Some(binary(bytes, self.signed, little_endian).ok_or(Unreadable)?),
            _ => match digits(bytes, encoding.zero()).filter(|_| self.takes_plain_digits()) {
                None => self.spelled(bytes, encoding)?,
                plain => plain,
            },
        };
        match units {
            Some(units) if self.scale < 0 => {
                let scaled = power_of_ten(self.scale.unsigned_abs().into()).and_then(|f| units.checked_mul(f));
                Ok(Some(Decimal::whole(scaled.ok_or(Unreadable)?)))
            }
            _ => Ok(units.map(|units| Decimal { units, scale: self.scale as u8 })),
        }
    }

    fn spelled(&self, bytes: &[u8], encoding: Encoding) -> Result<Option<i128>, Unreadable> {
        let (zero, ascii) = (encoding.zero(), |byte| encoding.to_ascii(byte));
        let Some(first) = bytes.iter().position(|&byte| byte != encoding.space()) else { return Ok(None) };
        let text = &bytes[first..];
        let (head, tail, last) = (text[0], &text[1..], text[text.len() - 1]);
        let body = &text[..text.len() - 1];
        let unsigned = |text: &[u8]| if text.is_empty() { None } else { digits(text, zero) };
        let sign = |byte| [(b'+', 1), (b'-', -1)].into_iter().find(|(sign, _)| *sign == ascii(byte)).map(|(_, f)| f);
        let sign_first = || Some(sign(head)? * unsigned(tail)?);
        let sign_last = || Some(sign(last)? * unsigned(body)?);
        let units = match self.storage {
            Storage::Edited(ref picture, mark) => return edited(bytes, picture, mark, encoding).map(Some),
            Storage::Written | Storage::Zoned { .. } if !self.signed => unsigned(text).or_else(|| {
                // Mainframes often leave a plus in the zone of an unsigned field.
                let plus = encoding.is_ebcdic() && (0xC0..=0xC9).contains(&last);
                add_units(digits(body, zero)?.checked_mul(10)?, (last & 0xF).into()).filter(|_| plus)
            }),
            Storage::Written => unsigned(text).or_else(sign_first),
            Storage::Zoned { leading } => {
                let punched = || {
                    let (sign, digit) = overpunch(if leading { head } else { last }, encoding.is_ebcdic())?;
                    let (high, low, shift) = match leading {
                        true => (digit, digits(tail, zero)?, tail.len() as u32),
                        false => (digits(body, zero)?, digit, 1),
                    };
                    Some(sign * add_units(high.checked_mul(power_of_ten(shift)?)?, low)?)
                };
                punched().or_else(|| unsigned(text)).or_else(sign_first).or_else(sign_last)
            }
            // A space in the sign's place is a plus.
            Storage::Separate { leading: true } => sign_first().or_else(|| unsigned(text).filter(|_| first > 0)),
            _ => sign_last().or_else(|| unsigned(body).filter(|_| last == encoding.space())),
        };
        units.map(Some).ok_or(Unreadable)
    }
}

/// The value of bytes that are all digits, where `zero` is the byte of the digit 0. No bytes are 0.
#[inline]
pub fn digits(bytes: &[u8], zero: u8) -> Option<i128> {
    if bytes.len() > 18 {
        return many_digits(bytes, zero);
    }
    let (head, words) = bytes.as_rchunks::<8>();
    let mut value = 0;
    for byte in head {
        value = value * 10 + u64::from(Some(byte.wrapping_sub(zero)).filter(|&digit| digit < 10)?);
    }
    for word in words {
        value = value * 100_000_000 + eight_digits(u64::from_le_bytes(*word) ^ u64::from_le_bytes([zero; 8]))?;
    }
    Some(value.into())
}

/// The value of the 1 to 16 ASCII digits that a lane starts with.
#[inline(always)]
pub fn short_digits(lane: &[u8; 32], length: usize) -> u64 {
    let word = |at: usize| u64::from_le_bytes(lane[at..at + 8].as_chunks().0[0]) & 0x0F0F_0F0F_0F0F_0F0F;
    let first = |count: usize| eight_digits(word(0) << (64 - 8 * count)).unwrap_or(0);
    if length <= 8 {
        first(length)
    } else {
        first(length - 8) * 100_000_000 + eight_digits(word(length - 8)).unwrap_or(0)
    }
}

fn many_digits(bytes: &[u8], zero: u8) -> Option<i128> {
    let bytes = &bytes[bytes.iter().take_while(|&&byte| byte == zero).count()..];
    if bytes.len() > limits::DIGITS {
        return None;
    }
    bytes
        .chunks(16)
        .try_fold(0, |value: i128, chunk| Some(value * 10i128.pow(chunk.len() as u32) + digits(chunk, zero)?))
}

/// Eight digit values, the first in the lowest byte, joined pair by pair.
#[inline]
pub fn eight_digits(word: u64) -> Option<u64> {
    if (word | word.wrapping_add(0x0606_0606_0606_0606)) & 0xF0F0_F0F0_F0F0_F0F0 != 0 {
        return None;
    }
    let pairs = (word * 10 + (word >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some((fours & 0xFFFF) * 10_000 + (fours >> 32))
}

/// The sign and digit of a punched byte.
fn overpunch(byte: u8, ebcdic: bool) -> Option<(i128, i128)> {
    let (sign, digit) = match (ebcdic, byte) {
        (true, _) if byte & 0xF > 9 => return None,
        (true, 0xA0..) => (if matches!(byte >> 4, 0xB | 0xD) { -1 } else { 1 }, byte & 0xF),
        (false, b'{') => (1, 0),
        (false, b'}') => (-1, 0),
        (false, b'A'..=b'I') => (1, byte - b'A' + 1),
        (false, b'J'..=b'R') => (-1, byte - b'J' + 1),
        (false, b'p'..=b'y') => (-1, byte - b'p'),
        _ => return None,
    };
    Some((sign, digit.into()))
}

/// Each byte must be something that its symbol in the picture can print.
fn edited(bytes: &[u8], picture: &[u8], mark: DecimalMark, encoding: Encoding) -> Result<i128, Unreadable> {
    let (mut units, mut started, mut any, mut signs, mut negative) = (0i128, false, false, 0, false);
    let last = picture.len() - 1;
    for (at, (&stored, &symbol)) in bytes.iter().zip(picture).enumerate() {
        let (byte, symbol) = match (symbol, overpunch(stored, encoding.is_ebcdic())) {
            (b'S', Some((sign, digit))) => {
                (signs, negative) = (signs + 1, sign < 0);
                (b'0' + digit as u8, b'9')
            }
            (b'S', None) => (encoding.to_ascii(stored), b'9'),
            _ => (mark.swap(encoding.to_ascii(stored)), symbol),
        };
        let floats = matches!(symbol, b'+' | b'-' | b'$') && picture[..at].contains(&symbol);
        match (byte, symbol) {
            (b'0', b'0') | (b'/', b'/') | (b',', b',') | (b' ', b'B') => {}
            (b'.', b'.') => started = true,
            (b'0'..=b'9', _) if floats || matches!(symbol, b'9' | b'Z' | b'*') => {
                units =
                    units.checked_mul(10).and_then(|units| add_units(units, (byte - b'0').into())).ok_or(Unreadable)?;
                (started, any) = (true, true);
            }
            (b'+' | b'-', _) if matches!(symbol, b'+' | b'-' | b',') && (!started || at == last) => {
                (signs, negative) = (signs + 1, byte == b'-');
            }
            (b'C', b'C') | (b'D', b'D') => (signs, negative) = (signs + 1, true),
            (b'R', b'R') | (b'B', b'B') => {}
            (b' ', b'+' | b'-' | b'C' | b'R' | b'D') if at + 1 >= last && !floats => {}
            (b' ' | b'*' | b'$', _) if !started && (byte == b' ' || picture.contains(&byte)) => {}
            _ => return Err(Unreadable),
        }
    }
    if signs > 1 || !any { Err(Unreadable) } else { Ok(if negative { -units } else { units }) }
}

#[inline]
fn packed(bytes: &[u8], signed: bool, digits: u8) -> Option<i128> {
    let (&last, body) = bytes.split_last()?;
    let negative = matches!(last & 0xF, 0xB | 0xD);
    // An even count of digits leaves the first half-byte unused.
    let spare = bytes.len() * 2 - 1 > usize::from(digits) && bytes[0] >> 4 != 0;
    if last & 0xF < 0xA || last >> 4 > 9 || (negative && !signed) || spare {
        return None;
    }
    let pairs = |chunk: &[u8]| {
        let (value, bad) = chunk.iter().fold((0u64, false), |(value, bad), byte| {
            let (high, low) = (byte >> 4, byte & 0xF);
            (value * 100 + u64::from(high * 10 + low), bad | (high > 9) | (low > 9))
        });
        (!bad).then_some(value)
    };
    let units = if body.len() <= 8 {
        i128::from(pairs(body)? * 10 + u64::from(last >> 4))
    } else {
        let join =
            |value: i128, chunk: &[u8]| Some(value * 100i128.pow(chunk.len() as u32) + i128::from(pairs(chunk)?));
        body.chunks(8).try_fold(0, join)? * 10 + i128::from(last >> 4)
    };
    Some(if negative { -units } else { units })
}

#[inline]
fn binary(bytes: &[u8], signed: bool, little_endian: bool) -> Option<i128> {
    let push = |value: u128, &byte: &u8| value << 8 | u128::from(byte);
    let value = if little_endian { bytes.iter().rfold(0, push) } else { bytes.iter().fold(0, push) };
    let spare = 128 - 8 * bytes.len() as u32;
    add_units(if signed { (value << spare) as i128 >> spare } else { value.try_into().ok()? }, 0)
}

/// How a `COMP-1` or `COMP-2` field is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Float {
    /// IBM hexadecimal, as mainframes write it.
    #[default]
    Ibm,
    /// IEEE 754, big-endian.
    Ieee,
    /// IEEE 754, little-endian.
    IeeeLittle,
}

impl Float {
    /// The shortest decimal that stands for the stored value. It is text: no sum takes it.
    pub(crate) fn read(self, bytes: &[u8]) -> Result<String, Unreadable> {
        let bits = binary(bytes, false, self == Float::IeeeLittle).ok_or(Unreadable)? as u64;
        let single = bytes.len() == 4;
        let value = match self {
            Float::Ibm => {
                let width = if single { 24 } else { 56 };
                let exponent = (bits >> width & 0x7F) as i32 - 64;
                let size = (bits & ((1 << width) - 1)) as f64 * 2f64.powi(4 * exponent - width);
                if bits >> (width + 7) == 1 { -size } else { size }
            }
            _ if single => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        match value {
            _ if !value.is_finite() => Err(Unreadable),
            _ if single && f64::from(value as f32) == value => Ok((value as f32).to_string()),
            _ => Ok(value.to_string()),
        }
    }
}
