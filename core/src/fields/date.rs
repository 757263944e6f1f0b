//! Calendar dates, and the forms in which layouts store them.

use super::Unreadable;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A day of the Gregorian calendar. It prints as `YYYYMMDD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Date {
    pub(crate) year: u16,
    pub(crate) month: u8,
    pub(crate) day: u8,
}

impl Date {
    /// The date, if there is such a day.
    #[inline]
    pub fn new(year: u32, month: u32, day: u32) -> Option<Date> {
        const DAYS: [u32; 13] = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        let leap = || year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let exists = (1..=*DAYS.get(month as usize)?).contains(&day) || (month == 2 && day == 29 && leap());
        (exists && (1..=9999).contains(&year)).then_some(Date { year: year as u16, month: month as u8, day: day as u8 })
    }

    /// Reads `YYYYMMDD`.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Date> {
        Self::from_digits(text, b'0')
    }

    #[inline]
    pub(crate) fn from_digits(text: &[u8], zero: u8) -> Option<Date> {
        let word = u64::from_le_bytes(text.try_into().ok()?) ^ u64::from_le_bytes([zero; 8]);
        let number = super::number::eight_digits(word)? as u32;
        Date::new(number / 10_000, number / 100 % 100, number % 100)
    }

    /// Whether a business file could be about this day, which tells a date from any other eight digits.
    pub(crate) fn is_recent(self) -> bool {
        (1970..2100).contains(&self.year)
    }

    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let (year, month, day) = (self.year, u16::from(self.month), u16::from(self.day));
        let digits = [year / 1000, year / 100, year / 10, year, month / 10, month, day / 10, day];
        out.extend(digits.map(|digit| b'0' + (digit % 10) as u8));
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04}{:02}{:02}", self.year, self.month, self.day)
    }
}

/// A form such as `YYYYMMDD` or `DD/MM/YY`. `hh`, `mm` and `ss` stand for a time of day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DateForm(String);

impl DateForm {
    pub fn new(form: &str) -> Option<DateForm> {
        let upper = form.to_ascii_uppercase().replace("CCYY", "YYYY").replace("HH24", "HH").replace("MI", "MM");
        let (day, time) = upper.split_at(upper.find('H').unwrap_or(upper.len()));
        let form = day.to_owned() + &time.to_ascii_lowercase();
        let count = |symbol| form.bytes().filter(|&byte| byte == symbol).count();
        let known = form.len() <= 24 && form.bytes().all(|byte| b"YMDhms-/.: T".contains(&byte));
        let pairs = b"Dhms".iter().all(|&symbol| matches!(count(symbol), 0 | 2));
        (known && pairs && count(b'M') == 2 && matches!(count(b'Y'), 2 | 4)).then_some(DateForm(form))
    }

    /// The form that a bare `DATE` of this length has.
    pub fn for_length(length: u32) -> Option<DateForm> {
        let forms = ["YYMMDD", "YYYYMMDD", "YYYY-MM-DD", "YYYYMMDDhhmm", "YYYYMMDDhhmmss", "YYYY-MM-DD hh:mm:ss"];
        forms.into_iter().find(|form| form.len() == length as usize).map(|form| DateForm(form.to_owned()))
    }

    pub fn plain() -> DateForm {
        DateForm("YYYYMMDD".to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    #[inline]
    pub fn is_plain(&self) -> bool {
        self.0 == "YYYYMMDD"
    }

    /// Whether a value is one whole day: no less, and no time.
    pub fn is_day(&self) -> bool {
        self.0.contains('D') && !self.0.contains('h')
    }

    /// Reads trimmed text. Blank and all-zero dates are `None`.
    pub fn read(&self, text: &[u8]) -> Result<Option<Date>, Unreadable> {
        if text.is_empty() {
            return Ok(None);
        }
        let mut parts = [0u32; 6];
        if text.len() != self.0.len() {
            return if text.iter().all(|&byte| byte == b'0') { Ok(None) } else { Err(Unreadable) };
        }
        for (&byte, symbol) in text.iter().zip(self.0.bytes()) {
            match b"YMDhms".iter().position(|&part| part == symbol) {
                Some(part) if byte.is_ascii_digit() => parts[part] = parts[part] * 10 + u32::from(byte - b'0'),
                None if byte == symbol || (b"-/.".contains(&byte) && b"-/.".contains(&symbol)) => {}
                _ if text.iter().all(|&byte| byte == b'0') => return Ok(None),
                _ => return Err(Unreadable),
            }
        }
        let [year, month, day, hour, minute, second] = parts;
        if parts == [0; 6] {
            return Ok(None);
        }
        let year = if self.0.bytes().filter(|&symbol| symbol == b'Y').count() == 4 { year } else { full_year(year) };
        let date = Date::new(year, month, if self.0.contains('D') { day } else { 1 });
        date.filter(|_| hour < 24 && minute < 60 && second <= 60).map(Some).ok_or(Unreadable)
    }
}

/// Two-digit years run from 1970 to 2069.
pub fn full_year(year: u32) -> u32 {
    year + if year < 70 { 2000 } else { 1900 }
}
