//! Numbers and dates as people and spreadsheets spell them. A column has one convention, which its values vote on.

use super::{
    Unreadable,
    date::Date,
    decimal::{Decimal, power_of_ten},
    number::digits,
};
use serde::{Deserialize, Serialize};

/// The decimal mark of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum DecimalMark {
    /// `1,234.50`
    #[default]
    #[serde(rename = ".")]
    Point,
    /// `1.234,50`
    #[serde(rename = ",")]
    Comma,
}

impl DecimalMark {
    /// Turns a byte of a number with this mark into that of one with a point, and back.
    #[inline]
    pub(crate) fn swap(self, byte: u8) -> u8 {
        match (self, byte) {
            (DecimalMark::Comma, b'.') => b',',
            (DecimalMark::Comma, b',') => b'.',
            _ => byte,
        }
    }
}

/// Which part of a date comes first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum DateOrder {
    /// The year.
    Ymd,
    /// The day.
    Dmy,
    /// The month.
    Mdy,
}

/// Reads a trimmed, non-empty number such as `-1,234.50`, `(12.00)`, `1 234,5` or `1.5E+3`.
pub fn number(text: &[u8], mark: DecimalMark) -> Result<Decimal, Unreadable> {
    let (negative, text) = match text {
        [b'-', rest @ ..] | [0xE2, 0x88, 0x92, rest @ ..] | [rest @ .., b'-'] | [b'(', rest @ .., b')'] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    };
    let value = match text.iter().position(|byte| byte.eq_ignore_ascii_case(&b'e')) {
        Some(at) => unsigned(&text[..at], mark).and_then(|value| shifted(value, &text[at + 1..])),
        None => unsigned(text, mark),
    };
    value.map(|value| if negative { value.negated() } else { value }).ok_or(Unreadable)
}

fn unsigned(text: &[u8], mark: DecimalMark) -> Option<Decimal> {
    let (point, thousands) = if mark == DecimalMark::Point { (b'.', b',') } else { (b',', b'.') };
    let split = text.iter().position(|&byte| byte == point);
    let (mut whole, decimals) = split.map_or((text, &[][..]), |at| (&text[..at], &text[at + 1..]));
    if whole.is_empty() && decimals.is_empty() {
        return None;
    }
    let (mut units, mut groups) = (0i128, 0);
    loop {
        let length = whole.iter().take_while(|byte| byte.is_ascii_digit()).count();
        units = units.checked_mul(power_of_ten(length as u32)?)?.checked_add(digits(&whole[..length], b'0')?)?;
        let (group, rest) = whole.split_at(length);
        whole = match rest {
            [] if groups == 0 || length == 3 => break,
            [byte, rest @ ..] if [thousands, b' ', b'\''].contains(byte) => rest,
            [0xC2, 0xA0, rest @ ..] | [0xE2, 0x80, 0xAF | 0x99, rest @ ..] => rest,
            _ => return None,
        };
        // Inner groups of two are lakhs and crores.
        let fits = if groups == 0 { (1..=3).contains(&length) && group[0] != b'0' } else { matches!(length, 2 | 3) };
        groups += fits.then_some(1)?;
    }
    let scale = u8::try_from(decimals.len()).ok()?;
    Decimal::whole(units).plus(Decimal { units: digits(decimals, b'0')?, scale })
}

fn shifted(value: Decimal, exponent: &[u8]) -> Option<Decimal> {
    let exponent: i8 = str::from_utf8(exponent).ok()?.parse().ok()?;
    match i32::from(value.scale) - i32::from(exponent) {
        scale @ 0..=38 => Some(Decimal { scale: scale as u8, ..value }),
        39.. => None,
        scale => Some(Decimal::whole(value.at_scale(value.scale.checked_add(u8::try_from(-scale).ok()?)?)?.units)),
    }
}

/// The three numbers of a date, and the digits in the first and last. A time of midnight adds nothing.
fn date_parts(text: &[u8]) -> Option<([u32; 3], usize, usize)> {
    let end = text.iter().rposition(|byte| b" T".contains(byte)).filter(|&at| text[at..].contains(&b':'));
    if end.is_some_and(|end| !text[end + 1..].iter().all(|byte| b"0:.Z".contains(byte))) {
        return None;
    }
    let text = &text[..end.unwrap_or(text.len())];
    let separator = *text.iter().find(|byte| b"-/.".contains(byte))?;
    // Korean spreadsheets write `2026. 8. 1.`
    let text = text.strip_suffix(b".").filter(|_| separator == b'.').unwrap_or(text);
    let mut parts = text.split(|&byte| byte == separator).map(<[u8]>::trim_ascii_start);
    let [a, b, c] = [parts.next()?, parts.next()?, parts.next()?];
    let value = |part: &[u8]| Some(digits(part, b'0').filter(|_| (1..=4).contains(&part.len()))? as u32);
    Some(([value(a)?, value(b)?, value(c)?], a.len(), c.len())).filter(|_| parts.next().is_none())
}

/// Reads a trimmed, non-empty date. With no order, only a day that is also its month can be read.
pub fn date(text: &[u8], order: Option<DateOrder>) -> Result<Option<Date>, Unreadable> {
    if text.iter().all(|byte| b"0-/.".contains(byte)) && text.contains(&b'0') {
        return Ok(None);
    }
    let date = match (order, date_parts(text)) {
        (Some(DateOrder::Ymd), None) => Date::parse(text),
        (Some(DateOrder::Ymd), Some(([year, month, day], 4, _))) => Date::new(year, month, day),
        (Some(DateOrder::Dmy), Some(([day, month, year], _, 4))) => Date::new(year, month, day),
        (Some(DateOrder::Mdy), Some(([month, day, year], _, 4))) => Date::new(year, month, day),
        (None, Some(([a, b, year], _, 4))) if a == b => Date::new(year, a, b),
        _ => None,
    };
    date.map(Some).ok_or(Unreadable)
}

/// How many of a column's values can be read in only one way, by that way.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Votes {
    point: u64,
    comma: u64,
    /// Values such as `1.234` and `1,234`, which both marks can read.
    either_point: u64,
    either_comma: u64,
    year: u64,
    day: u64,
    month: u64,
    day_or_month: u64,
}

impl Votes {
    /// Reads a number as `number` does, and counts its vote.
    pub fn read_number(&mut self, text: &[u8], mark: DecimalMark) -> Result<Decimal, Unreadable> {
        // Only three decimals can be taken for a group of thousands.
        if let Some(plain) = Decimal::parse(text).filter(|plain| plain.scale != 3 && mark == DecimalMark::Point) {
            self.point += u64::from(text.contains(&b'.'));
            return Ok(plain);
        }
        let (point, comma) = (number(text, DecimalMark::Point), number(text, DecimalMark::Comma));
        match (point, comma) {
            (Ok(_), Err(_)) => self.point += 1,
            (Err(_), Ok(_)) => self.comma += 1,
            (Ok(a), Ok(b)) if a != b && text.contains(&b',') => self.either_comma += 1,
            (Ok(a), Ok(b)) if a != b => self.either_point += 1,
            _ => {}
        }
        if mark == DecimalMark::Point { point } else { comma }
    }

    #[inline]
    pub fn add_plain_dates(&mut self, count: u64) {
        self.year += count;
    }

    /// Reads a date as `date` does, and counts its vote.
    pub fn read_date(&mut self, text: &[u8], order: Option<DateOrder>) -> Result<Option<Date>, Unreadable> {
        let read = date(text, order);
        let reads = |other| matches!(if order == Some(other) { read } else { date(text, Some(other)) }, Ok(Some(_)));
        match () {
            _ if reads(DateOrder::Ymd) => self.year += 1,
            _ if reads(DateOrder::Dmy) && reads(DateOrder::Mdy) => self.day_or_month += 1,
            _ if reads(DateOrder::Dmy) => self.day += 1,
            _ if reads(DateOrder::Mdy) => self.month += 1,
            _ => {}
        }
        read
    }

    pub fn merge(&mut self, other: &Votes) {
        self.point += other.point;
        self.comma += other.comma;
        self.either_point += other.either_point;
        self.either_comma += other.either_comma;
        self.year += other.year;
        self.day += other.day;
        self.month += other.month;
        self.day_or_month += other.day_or_month;
    }

    /// The column's mark, if its values decide one.
    pub fn mark(&self) -> Option<DecimalMark> {
        (self.point != self.comma).then_some(if self.comma > self.point {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        })
    }

    /// Whether some value has a point that is, or may be, its decimal mark.
    pub fn has_points(&self) -> bool {
        self.point + self.either_point > 0
    }

    /// Whether some values are like `1.234`, and whether some are like `1,234`.
    pub fn either(&self) -> (bool, bool) {
        (self.either_point > 0, self.either_comma > 0)
    }

    /// The column's order, if it decides one.
    pub fn order(&self) -> Option<DateOrder> {
        match self.day.cmp(&self.month) {
            _ if self.year >= self.day + self.month + self.day_or_month => Some(DateOrder::Ymd),
            std::cmp::Ordering::Greater => Some(DateOrder::Dmy),
            std::cmp::Ordering::Less => Some(DateOrder::Mdy),
            std::cmp::Ordering::Equal => None,
        }
    }
}
