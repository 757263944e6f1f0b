//! Notes what DFSORT would lose in silence.

use crate::{
    fields::{codec::Codec, encoding::Encoding},
    findings::{Finding, Findings, Place, Severity, Text, catalogue::reformat as say, quoted},
    reformat::{
        program::{Column, Field},
        recipe::{RDW, Recipe},
    },
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Default, Serialize, Deserialize)]
pub struct Losses {
    pub findings: Findings,
    /// By column, the counts of decimal places that its values have shown.
    places: Vec<Vec<Places>>,
}

#[derive(Serialize, Deserialize)]
struct Places {
    places: u8,
    count: u64,
    first: Place,
    example: String,
}

/// What every step needs to know of the record at hand, and where its losses go.
pub struct Watch<'p> {
    pub recipe: &'p Recipe,
    pub columns: &'p [Column],
    pub blank: u8,
    pub quote: u8,
    /// Where a record's data starts.
    pub first: usize,
    /// Absent where each byte is a character.
    codec: Option<Codec>,
    utf8: bool,
    pub place: Place,
    pub losses: Losses,
}

/// A sorted record has its number, but no longer its offset.
fn placed(finding: Finding, place: Place) -> Finding {
    if place.length == 0 { finding.in_record(place.record) } else { finding.at(place) }
}

fn about_number(column: &Column, found: &str, why: Text) -> Finding {
    match column.converted {
        true => say::number_lost(&column.name, found, why),
        // Counted as an error, which is cheap, until `into_list`.
        false => say::number_doubtful(&column.name, found, why).severity(Severity::Error),
    }
}

impl Losses {
    pub fn append(&mut self, later: Losses) {
        self.findings.append(later.findings, 0);
        self.places.resize_with(later.places.len().max(self.places.len()), Vec::new);
        for (own, later) in self.places.iter_mut().zip(later.places) {
            for later in later {
                match own.iter_mut().find(|own| own.places == later.places) {
                    Some(own) => own.count += later.count,
                    None => own.push(later),
                }
            }
        }
    }

    /// Only now is it known how many decimal places most of a column has.
    pub fn into_list(mut self, columns: &[Column]) -> Vec<Finding> {
        for (seen, column) in self.places.iter().zip(columns) {
            let Some(usual) = seen.iter().rev().max_by_key(|seen| seen.count) else { continue };
            for odd in seen.iter().filter(|seen| seen.places != usual.places) {
                let finding = about_number(column, &odd.example, say::other_places(odd.places, usual.places));
                self.findings.push(Finding { count: odd.count, ..placed(finding, odd.first) });
            }
        }
        let mut list = self.findings.into_list();
        for doubt in list.iter_mut().filter(|finding| finding.rule == "number-doubtful") {
            doubt.severity = Severity::Warning;
            doubt.others.iter_mut().for_each(|other| other.severity = Severity::Warning);
        }
        list
    }
}

impl<'p> Watch<'p> {
    pub fn new(recipe: &'p Recipe, columns: &'p [Column]) -> Self {
        let encoding = recipe.encoding;
        Watch {
            recipe,
            columns,
            blank: encoding.space(),
            quote: if encoding.is_ebcdic() { 0x7F } else { b'"' },
            first: if recipe.variable { RDW } else { 0 },
            codec: (!encoding.is_single_byte() && !recipe.binary).then(|| Codec::new(encoding)),
            utf8: encoding == Encoding::UTF_8,
            place: Place::default(),
            losses: Losses { places: columns.iter().map(|_| Vec::new()).collect(), ..Losses::default() },
        }
    }

    pub fn trimmed<'b>(&self, bytes: &'b [u8]) -> &'b [u8] {
        &bytes[..bytes.iter().rposition(|&byte| byte != self.blank).map_or(0, |last| last + 1)]
    }

    pub fn show(&self, bytes: &[u8]) -> String {
        quoted(&self.recipe.encoding.show(self.trimmed(bytes)))
    }

    #[cold]
    pub fn fail(&mut self, rule: &str, field: Option<&str>, word: impl FnOnce(&Self) -> Finding) {
        let mut findings = std::mem::take(&mut self.losses.findings);
        findings.push_with(rule, field, || placed(word(self), self.place));
        self.losses.findings = findings;
    }

    pub fn lose(&mut self, field: &str, word: impl FnOnce(&Self) -> Finding) {
        if !self.recipe.allow_cut {
            self.fail("value-cut", Some(field), word);
        }
    }

    #[cold]
    pub fn lose_number(&mut self, column: usize, found: impl FnOnce(&Self) -> String, why: impl FnOnce() -> Text) {
        let column = &self.columns[column];
        if !self.recipe.allow_cut {
            let rule = if column.converted { "value-cut" } else { "number-doubtful" };
            self.fail(rule, Some(&column.name), |watch| about_number(column, &found(watch), why()));
        }
    }

    #[inline]
    pub fn count_places(&mut self, column: usize, places: u8, bytes: &[u8]) {
        match self.losses.places[column].iter_mut().find(|seen| seen.places == places) {
            Some(seen) => seen.count += 1,
            None if self.recipe.allow_cut => {}
            None => {
                let example = self.show(bytes);
                self.losses.places[column].push(Places { places, count: 1, first: self.place, example });
            }
        }
    }

    /// A field's bytes. Those that a short record lacks are `fill`, or else blanks; in a variable one that is a fault.
    #[inline]
    pub fn field<'b>(&mut self, record: &'b [u8], field: Field, fill: Option<u8>, spare: &'b mut Vec<u8>) -> &'b [u8] {
        if let Some(bytes) = record.get(field.at..field.end()) {
            return bytes;
        }
        if self.recipe.variable && fill.is_none() {
            let name = field.name();
            self.fail("record-short", Some(&name), |_| say::record_short(&name, record.len()));
        }
        spare.clear();
        spare.extend_from_slice(record.get(field.at..).unwrap_or_default());
        spare.resize(field.length, fill.unwrap_or(self.blank));
        spare
    }

    /// The character that a cut before `at` would split.
    #[inline(always)]
    pub fn split_at(&self, bytes: &[u8], at: usize) -> Option<Range<usize>> {
        let codec = self.codec.as_ref().filter(|_| at > 0 && at < bytes.len())?;
        let whole = if self.utf8 { bytes[at] & 0xC0 != 0x80 } else { bytes[at.saturating_sub(2)..at].is_ascii() };
        if whole { None } else { self.character_around(codec, bytes, at) }
    }

    fn character_around(&self, codec: &Codec, bytes: &[u8], at: usize) -> Option<Range<usize>> {
        // No byte below the digits is ever part of a wider character.
        let starts = |byte: &u8| if self.utf8 { byte & 0xC0 != 0x80 } else { *byte < b'0' };
        let mut start = bytes[..at].iter().rposition(starts).unwrap_or(0);
        while start < at {
            let end = start + codec.width(&bytes[start..]).unwrap_or(1);
            if end > at {
                return Some(start..end);
            }
            start = end;
        }
        None
    }

    /// The part of a range that holds whole characters. Losing the rest is a fault of `name`.
    #[inline(always)]
    pub fn whole_characters(&mut self, bytes: &[u8], mut range: Range<usize>, name: &str) -> Range<usize> {
        if let Some(split) = self.split_at(bytes, range.start) {
            range.start = split.end.min(range.end);
            self.lose(name, |watch| say::splits(name, watch.show(&bytes[split])));
        }
        if let Some(split) = self.split_at(bytes, range.end) {
            range.end = split.start.max(range.start);
            self.lose(name, |watch| say::splits(name, watch.show(&bytes[split])));
        }
        range
    }
}
