//! A trimmed line does not show by its length what unit it was padded in. Where its words start does.

use crate::{
    findings::{Finding, Findings, Place, catalogue::fixed as say},
    frame::fixed::{Reader, Record},
    layout::Type,
};
use serde::{Deserialize, Serialize};

/// Text fields after a wide character: those that start late by just what such characters add, and those that do not.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Drift {
    late: u64,
    in_place: u64,
    findings: Findings,
}

pub fn is_suggested(finding: &Finding) -> bool {
    finding.rule == "width-unit" && finding.field.is_some()
}

impl Drift {
    pub fn weigh(&mut self, reader: &Reader, record: &Record, place: Place) {
        let body = record.body();
        // The bytes that characters have taken beyond one each, and beyond the two of a double-byte encoding.
        let (mut at, mut shifts) = (0, [0; 2]);
        for (field, span) in record.kind.fields.iter().zip(record.spans) {
            let start = span.start as usize;
            let is_text = !field.filler && matches!(field.kind, Type::Text { right: false, .. });
            // A layout may list its fields in any order.
            if !is_text || !(at.max(1)..body.len()).contains(&start) {
                continue;
            }
            while at < start {
                let width = if body[at].is_ascii() { 1 } else { reader.codec.width(&body[at..]).unwrap_or(1) };
                (at, shifts) = (at + width, [shifts[0] + width - 1, shifts[1] + width.saturating_sub(2)]);
            }
            match span.of(body).iter().position(|&byte| byte != b' ').filter(|_| shifts[0] > 0) {
                None => {}
                // A full field runs into the next in either unit.
                Some(0) => self.in_place += u64::from(body[start - 1] == b' '),
                Some(spaces) if shifts.contains(&spaces) => {
                    self.late += 1;
                    self.findings.push_with("width-unit", Some(&field.name), || {
                        say::trimmed_and_shifted(&field.name, spaces).at(place.of(*span))
                    });
                }
                Some(_) => self.in_place += 1,
            }
        }
    }

    pub fn append(&mut self, later: Drift, records_before: u64) {
        (self.late, self.in_place) = (self.late + later.late, self.in_place + later.in_place);
        self.findings.append(later.findings, records_before);
    }

    /// The faults, if the whole file bears them out.
    pub fn judge(self) -> Findings {
        if self.late > self.in_place { self.findings } else { Findings::default() }
    }
}
