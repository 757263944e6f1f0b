//! `expect`: files that must have come by a time of day.

use super::{Time, limits};
use crate::{
    findings::{
        Finding, Text,
        catalogue::{drop, watch as say},
        quoted,
    },
    plan::profile::Expectation,
};
use chrono::{Datelike, NaiveTime, TimeDelta, Weekday, WeekdaySet};

pub struct Expected {
    pub pattern: String,
    by: NaiveTime,
    days: WeekdaySet,
}

/// `mon`, `Monday` or `mon-fri`.
fn days(text: &str) -> Option<WeekdaySet> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last): (Weekday, Weekday) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    Some(std::iter::successors(Some(first), |&day| (day != last).then(|| day.succ())).collect())
}

impl Expected {
    pub fn parse(file: &str, stated: &Expectation) -> Result<Expected, Finding> {
        let wrong = |key: &str, value: &str, wanted: Text| {
            drop::profile_value(file, format!("watch.expect.{key}"), quoted(value), wanted)
        };
        let pattern = stated.pattern.clone().filter(|pattern| !pattern.trim().is_empty());
        let by = stated.by.as_deref().unwrap_or_default();
        let mut set = if stated.days.is_some() { WeekdaySet::EMPTY } else { WeekdaySet::ALL };
        for text in stated.days.iter().flatten() {
            set = set.union(days(text).ok_or_else(|| wrong("days", text, say::a_weekday()))?);
        }
        Ok(Expected {
            pattern: pattern.ok_or_else(|| wrong("match", "", drop::a_pattern()))?,
            by: by.parse().map_err(|_| wrong("by", by, say::a_time_of_day()))?,
            days: Some(set).filter(|set| !set.is_empty()).ok_or_else(|| wrong("days", "", say::a_weekday()))?,
        })
    }

    /// The last time that the file was due, and from when an arrival counts for it.
    pub fn last_due(&self, now: Time) -> Option<(Time, Time)> {
        let today = now + (self.by - now.0.time());
        let mut times = (0..=7).map(|back| today + TimeDelta::days(-back));
        let due = times.find(|&due| due <= now && self.days.contains(due.0.weekday()))?;
        Some((due, due + -limits::EARLY.max(self.by - NaiveTime::MIN)))
    }
}
