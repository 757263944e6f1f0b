//! The time, as a host passes it in.

use crate::fields::date::Date;
use chrono::{DateTime, Datelike, FixedOffset, Offset, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use std::{fmt, ops};

/// A moment with its local offset. It is stored as RFC 3339, and prints as local time to the minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Time(#[cfg_attr(feature = "typescript", tsify(type = "string"))] pub(super) DateTime<FixedOffset>);

impl Time {
    /// From milliseconds since 1970 and the seconds that local time is ahead of UTC.
    pub fn new(milliseconds: i64, offset: i32) -> Time {
        const YEAR_9999: i64 = 253_370_764_800_000;
        let utc = DateTime::from_timestamp_millis(milliseconds.clamp(0, YEAR_9999)).unwrap_or_default();
        Time(utc.with_timezone(&FixedOffset::east_opt(offset).unwrap_or(Utc.fix())))
    }

    /// Another moment in the same zone.
    pub(super) fn with(self, milliseconds: i64) -> Time {
        Time::new(milliseconds, self.0.offset().local_minus_utc())
    }

    pub(super) fn date(self) -> Date {
        Date { year: self.0.year() as u16, month: self.0.month() as u8, day: self.0.day() as u8 }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.format("%Y-%m-%d %H:%M").fmt(f)
    }
}

impl ops::Sub for Time {
    type Output = TimeDelta;

    fn sub(self, earlier: Time) -> TimeDelta {
        self.0 - earlier.0
    }
}

impl ops::Add<TimeDelta> for Time {
    type Output = Time;

    fn add(self, span: TimeDelta) -> Time {
        self.with(self.0.timestamp_millis().saturating_add(span.num_milliseconds()))
    }
}
