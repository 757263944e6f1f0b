//! Exact decimals of up to 38 digits. Every operation that could lose a digit says so.

use crate::limits;
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, fmt};

const BOUND: u128 = 10u128.pow(limits::DIGITS as u32);

/// `units` divided by ten to the power `scale`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Decimal {
    pub units: i128,
    pub scale: u8,
}

pub fn power_of_ten(exponent: u32) -> Option<i128> {
    10i128.checked_pow(exponent)
}

/// The sum of two counts of units, unless it has too many digits.
#[inline]
pub fn add_units(a: i128, b: i128) -> Option<i128> {
    a.checked_add(b).filter(|sum| sum.unsigned_abs() < BOUND)
}

impl Decimal {
    pub fn whole(units: impl Into<i128>) -> Self {
        Decimal { units: units.into(), scale: 0 }
    }

    /// Reads the plain spelling: an optional sign, digits, and a point before any decimals.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (negative, digits) = match text {
            [b'-', rest @ ..] => (true, rest),
            [b'+', rest @ ..] => (false, rest),
            _ => (false, text),
        };
        let (units, scale) = match digits.iter().position(|&byte| byte == b'.') {
            None if digits.is_empty() => return None,
            None => (super::number::digits(digits, b'0')?, 0),
            Some(_) if digits.len() == 1 => return None,
            Some(point) => {
                let (whole, decimals) = (&digits[..point], &digits[point + 1..]);
                let whole = super::number::digits(whole, b'0')?.checked_mul(power_of_ten(decimals.len() as u32)?)?;
                (add_units(whole, super::number::digits(decimals, b'0')?)?, decimals.len() as u8)
            }
        };
        Some(Decimal { units: if negative { -units } else { units }, scale })
    }

    /// The same value at another scale, unless digits would be lost.
    pub fn at_scale(self, scale: u8) -> Option<Self> {
        let factor = power_of_ten(scale.abs_diff(self.scale).into())?;
        let units = match scale.cmp(&self.scale) {
            Ordering::Less => (self.units % factor == 0).then(|| self.units / factor)?,
            _ => add_units(self.units.checked_mul(factor)?, 0)?,
        };
        Some(Decimal { units, scale })
    }

    /// The same value at `scale`, or with as few more decimals as it needs.
    pub fn shown_at(self, scale: u8) -> Self {
        (scale..=self.scale.max(scale)).find_map(|scale| self.at_scale(scale)).unwrap_or(self)
    }

    #[inline]
    pub fn plus(self, other: Decimal) -> Option<Self> {
        if self.scale == other.scale {
            return Some(Decimal { units: add_units(self.units, other.units)?, ..self });
        }
        let scale = self.scale.max(other.scale);
        Some(Decimal { units: add_units(self.at_scale(scale)?.units, other.at_scale(scale)?.units)?, scale })
    }

    pub fn minus(self, other: Decimal) -> Option<Self> {
        self.plus(other.negated())
    }

    pub fn negated(self) -> Self {
        Decimal { units: -self.units, ..self }
    }

    pub fn abs(self) -> Self {
        Decimal { units: self.units.abs(), ..self }
    }

    /// Appends the plain spelling, which keeps the scale.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        if self.units < 0 {
            out.push(b'-');
        }
        let mut buffer = itoa::Buffer::new();
        let digits = match u64::try_from(self.units.unsigned_abs()) {
            Ok(small) => buffer.format(small).as_bytes(),
            Err(_) => buffer.format(self.units.unsigned_abs()).as_bytes(),
        };
        if self.scale == 0 {
            return out.extend_from_slice(digits);
        }
        let (whole, decimals) = digits.split_at(digits.len().saturating_sub(self.scale.into()));
        out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
        out.push(b'.');
        out.resize(out.len() + usize::from(self.scale) - decimals.len(), b'0');
        out.extend_from_slice(decimals);
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        match (self.at_scale(scale), other.at_scale(scale)) {
            (Some(a), Some(b)) => a.units.cmp(&b.units),
            // The one that cannot be rescaled is the further from zero.
            (None, _) => self.units.cmp(&0),
            (_, None) => 0.cmp(&other.units),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

/// A running total that remembers having outgrown 38 digits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sum(pub Option<Decimal>);

impl Default for Sum {
    fn default() -> Self {
        Sum(Some(Decimal::default()))
    }
}

impl Sum {
    #[inline]
    pub fn add(&mut self, amount: Decimal) {
        self.0 = self.0.and_then(|sum| sum.plus(amount));
    }

    pub fn merge(&mut self, other: Sum) {
        self.0 = self.0.zip(other.0).and_then(|(a, b)| a.plus(b));
    }
}
