//! Stores one number or date as its field's type has it: the reverse of `fields`.

use super::digits;
use crate::fields::{
    date::{Date, DateForm, full_year},
    decimal::{Decimal, power_of_ten},
    encoding::Encoding,
    number::{Float, Number, Storage},
};

/// Writes a number over `out`, unless a digit or its sign would be lost.
#[inline]
pub fn number(value: Decimal, number: &Number, encoding: Encoding, out: &mut [u8]) -> Option<()> {
    let mut units =
        if value.scale == number.decimals() { value.units } else { value.at_scale(number.decimals())?.units };
    if number.scale < 0 {
        let factor = power_of_ten(number.scale.unsigned_abs().into())?;
        units = (units % factor == 0).then_some(units / factor)?;
    }
    let (size, last) = (units.unsigned_abs(), out.len() - 1);
    let mut signed = |at: usize, figures: std::ops::Range<usize>| {
        out[at] = if units < 0 { b'-' } else { b'+' };
        let fits = digits::plain(size, b'0', &mut out[figures]);
        digits::from_ascii(out, encoding);
        fits
    };
    let fits = match &number.storage {
        _ if units < 0 && !number.signed => false,
        Storage::Written if units < 0 => signed(0, 1..last + 1),
        // A signed picture with a byte to spare has a written sign.
        Storage::Zoned { .. } if last == usize::from(number.digits) => signed(0, 1..last + 1),
        Storage::Separate { leading: true } => signed(0, 1..last + 1),
        Storage::Separate { leading: false } => signed(last, 0..last),
        Storage::Written => digits::plain(size, encoding.zero(), out),
        Storage::Zoned { leading } => {
            digits::zoned(units, if number.signed { 0xC } else { 0xF }, *leading, encoding, out)
        }
        Storage::Packed => {
            digits::packed(units, if number.signed { 0xC } else { 0xF }, out)
                && size < power_of_ten(number.digits.into())? as u128
        }
        Storage::Binary { little_endian } => {
            let fits = digits::binary(units, number.signed, out);
            if *little_endian {
                out.reverse();
            }
            fits
        }
        Storage::Edited(picture, mark) => {
            edit(units, picture, out);
            out.iter_mut().for_each(|byte| *byte = mark.swap(*byte));
            digits::from_ascii(out, encoding);
            number.read(out, encoding) == Ok(Some(value))
        }
    };
    fits.then_some(())
}

/// Fills a picture such as `$$,$$9.99-`. Whether all of the number went in shows when it is read back.
fn edit(units: i128, picture: &[u8], out: &mut [u8]) {
    let floats = |symbol: u8| b"+-$".contains(&symbol) && picture.iter().filter(|&&other| other == symbol).count() > 1;
    let is_digit =
        |at: usize| b"9Z*".contains(&picture[at]) || (floats(picture[at]) && picture[..at].contains(&picture[at]));
    let sign = |symbol: u8| match symbol {
        b'+' | b'-' if units < 0 => b'-',
        b'-' => b' ',
        _ => symbol,
    };
    let mut figures = [b'0'; 64];
    digits::plain(units.unsigned_abs(), b'0', &mut figures);
    let mut figures = figures.iter().rev();
    for (at, &symbol) in picture.iter().enumerate().rev() {
        out[at] = match symbol {
            _ if is_digit(at) => *figures.next().unwrap_or(&b'0'),
            b'B' if !picture[..at].ends_with(b"D") => b' ',
            b'C' | b'R' | b'D' | b'B' if units >= 0 => b' ',
            _ => sign(symbol),
        };
    }
    let is_shown = |&at: &usize| b"9.".contains(&picture[at]) || (is_digit(at) && out[at] != b'0');
    // A zero keeps its last digit, since a blank field is no number.
    let first = (0..picture.len()).find(is_shown).or((0..picture.len()).rfind(|&at| is_digit(at))).unwrap_or(0);
    let mut floating = None;
    for (byte, &symbol) in out.iter_mut().zip(picture).take(first) {
        floating = Some(symbol).filter(|&symbol| floats(symbol)).or(floating);
        if floats(symbol) || b"Z*,".contains(&symbol) {
            *byte = if picture.contains(&b'*') { b'*' } else { b' ' };
        }
    }
    if let Some(symbol) = floating {
        out[first - 1] = sign(symbol);
    }
}

/// Writes the nearest value that a `COMP-1` or `COMP-2` field can hold.
pub fn float(value: f64, float: Float, out: &mut [u8]) -> Option<()> {
    let bits = match (float, out.len()) {
        _ if !value.is_finite() => return None,
        (Float::Ibm, _) if value == 0.0 => 0,
        (Float::Ibm, length) => {
            let width = 8 * length as i32 - 8;
            let fraction = |exponent: i32| (value.abs() * 2f64.powi(width - 4 * (exponent - 64))).round();
            let exponent = (0..128).find(|&exponent| fraction(exponent) < 2f64.powi(width))?;
            (u64::from(value < 0.0) << 7 | exponent as u64) << width | fraction(exponent) as u64
        }
        (_, 4) => Some(value as f32).filter(|single| single.is_finite())?.to_bits().into(),
        _ => value.to_bits(),
    };
    digits::binary(bits.into(), false, out);
    if float == Float::IeeeLittle {
        out.reverse();
    }
    Some(())
}

/// A day, and the hour, minute and second.
pub type Moment = (Date, [u32; 3]);

/// Reads a moment that starts with its year, such as `2026-08-01 09:30`.
pub fn moment(text: &str) -> Option<Moment> {
    let (day, time) = text.split_once([' ', 'T']).filter(|(_, time)| time.contains(':')).unwrap_or((text, "0"));
    let mut parts = time.trim().splitn(3, ':').map(|part| part.parse().ok());
    let [hour, minute, second] = [parts.next()?, parts.next().unwrap_or(Some(0)), parts.next().unwrap_or(Some(0))];
    let day = crate::fields::spelling::date(day.as_bytes(), Some(crate::fields::spelling::DateOrder::Ymd)).ok()??;
    Some((
        day,
        [
            hour.filter(|&hour| hour < 24)?,
            minute.filter(|&minute| minute < 60)?,
            second.filter(|&second| second <= 60)?,
        ],
    ))
}

/// Writes a moment in ASCII, unless the form has no room for its century or for some part of it.
pub fn date((day, [hour, minute, second]): Moment, form: &DateForm, out: &mut [u8]) -> Option<()> {
    let (form, year) = (form.as_str(), u32::from(day.year));
    let year = if form.contains("YYYY") { year } else { Some(year % 100).filter(|&short| full_year(short) == year)? };
    let mut parts = [
        year,
        day.month.into(),
        if form.contains('D') || day.day > 1 { day.day.into() } else { 0 },
        hour,
        minute,
        second,
    ];
    for (byte, symbol) in out.iter_mut().zip(form.bytes()).rev() {
        *byte = b"YMDhms".iter().position(|&part| part == symbol).map_or(symbol, |part| {
            let digit = parts[part] % 10;
            parts[part] /= 10;
            b'0' + digit as u8
        });
    }
    (parts == [0; 6]).then_some(())
}
