//! Findings are data: a rule, a severity, a place, what was declared and what was found.

pub(crate) mod catalogue;
mod text;

pub use catalogue::{Rule, rules};
pub use text::Text;
pub(crate) use text::{hex, list, printable, quoted};

use crate::limits;
use serde::{Deserialize, Serialize};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Severity {
    /// Fails the file, or makes the drop unusable.
    Error,
    /// Deserves a look.
    Warning,
    /// Says how the file was read.
    Note,
}

/// One cause, at its first place. The same rule and field at other places are in `others`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Finding {
    /// The rule's name, such as `trailer-count`.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in English. It never repeats the place.
    pub message: String,
    /// The same in Korean.
    pub message_ko: String,
    /// Counts every record from 1.
    pub record: Option<u64>,
    /// Counts bytes from 0.
    pub offset: Option<u64>,
    /// How many bytes are at fault.
    pub length: Option<u32>,
    /// The field or column at fault.
    pub field: Option<String>,
    /// What the file or its control file says.
    pub declared: Option<String>,
    /// What was there.
    pub found: Option<String>,
    /// Where it stands in a nested format, such as an X12 loop.
    pub path: Option<String>,
    /// The SNIP level of an X12 finding.
    pub level: Option<u8>,
    /// How many places have this cause, those left out included.
    pub count: u64,
    /// The next places, up to [`limits::PLACES`].
    pub others: Vec<Finding>,
}

impl Finding {
    pub(crate) fn at(self, place: Place) -> Self {
        Finding { record: Some(place.record), offset: Some(place.offset), length: Some(place.length), ..self }
    }

    pub(crate) fn in_record(self, record: u64) -> Self {
        Finding { record: Some(record), ..self }
    }

    /// Names the file of settings that it is about.
    pub(crate) fn within(self, file: &str) -> Self {
        let named = |message: String| if message.starts_with(file) { message } else { format!("{file}: {message}") };
        Finding { message: named(self.message), message_ko: named(self.message_ko), ..self }
    }

    pub(crate) fn severity(self, severity: Severity) -> Self {
        Finding { severity, ..self }
    }

    /// Whether it fails its file.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message with its record, as one line.
    pub fn describe(&self) -> String {
        let place = self.record.map(|record| format!("record {record}: ")).unwrap_or_default();
        let more = if self.count > 1 { format!(" ({} places)", self.count) } else { String::new() };
        printable(&format!("{}: {place}{}{more}", self.rule, self.message))
    }
}

/// Where something stands in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub record: u64,
    pub offset: u64,
    pub length: u32,
}

impl Place {
    /// Some of the record's bytes.
    pub fn within(self, start: u32, length: u32) -> Place {
        Place { offset: self.offset + u64::from(start), length, ..self }
    }

    pub fn of(self, field: crate::frame::Span) -> Place {
        self.within(field.start, field.end - field.start)
    }
}

/// Findings gathered by rule and field, so that a million equal faults are one finding with a count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    causes: Vec<Finding>,
    /// Faults tend to come round in the same order, so the search starts where the last one ended.
    latest: usize,
}

impl Findings {
    pub fn push(&mut self, mut finding: Finding) {
        let Some(cause) = self.find(&finding.rule, finding.field.as_deref(), finding.severity) else {
            return self.causes.push(finding);
        };
        cause.count += std::mem::replace(&mut finding.count, 1);
        let others = std::mem::take(&mut finding.others);
        let room = (limits::PLACES - 1).saturating_sub(cause.others.len());
        cause.others.extend([finding].into_iter().chain(others).take(room));
    }

    /// As `push` for an error, but it is only counted, not worded, once enough places are kept.
    #[inline]
    pub fn push_with(&mut self, rule: &str, field: Option<&str>, word: impl FnOnce() -> Finding) {
        match self.find(rule, field, Severity::Error) {
            Some(cause) if cause.count >= limits::PLACES as u64 => cause.count += 1,
            _ => self.push(word()),
        }
    }

    fn find(&mut self, rule: &str, field: Option<&str>, severity: Severity) -> Option<&mut Finding> {
        let same =
            |cause: &Finding| cause.field.as_deref() == field && cause.rule == rule && cause.severity == severity;
        self.latest = (self.latest..self.causes.len()).chain(0..self.latest).find(|&at| same(&self.causes[at]))?;
        self.causes.get_mut(self.latest)
    }

    /// Adds the findings of the next range, whose records were numbered from 1.
    pub fn append(&mut self, later: Findings, records_before: u64) {
        for mut cause in later.causes {
            let shift = |record: &mut Option<u64>| *record = record.map(|record| record + records_before);
            shift(&mut cause.record);
            cause.others.iter_mut().for_each(|other| shift(&mut other.record));
            self.push(cause);
        }
    }

    pub fn has(&self, rule: &str) -> bool {
        self.causes.iter().any(|cause| cause.rule == rule)
    }

    /// In file order.
    pub fn into_list(mut self) -> Vec<Finding> {
        self.causes.sort_by(|a, b| (a.offset, &a.rule, &a.field).cmp(&(b.offset, &b.rule, &b.field)));
        self.causes
    }
}
