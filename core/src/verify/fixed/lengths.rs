//! Where tolerance ends for a record's length. Some lines can be judged only once the whole file has been seen.

use super::drift::Drift;
use crate::{
    fields::encoding::Encoding,
    findings::{
        Finding, Findings, Place,
        catalogue::{drop, fixed as say},
    },
    frame::{
        Cursor,
        fixed::{Framing, Reader, Record, Streak},
    },
    layout::{Field, Layout},
};
use serde::{Deserialize, Serialize};

/// The least and the most of some lengths.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spread(usize, usize);

impl Spread {
    const NONE: Spread = Spread(usize::MAX, 0);

    #[inline(always)]
    fn widen(&mut self, Spread(least, most): Spread) {
        *self = Spread(self.0.min(least), self.1.max(most));
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Lengths {
    some_end_in_space: bool,
    widths: Spread,
    short: u64,
    long: u64,
    /// Some line has extra spaces that no change of encoding explains.
    surely_padded: bool,
    /// By kind: how many records were not of its length, their lengths, and its length.
    off: Vec<(u64, Spread, usize)>,
    /// Faults, unless the whole file was trimmed.
    if_padded: Findings,
    /// Faults, unless every line is equally long.
    if_uneven: Findings,
    /// Lines that end before a totalled number. They are faults unless the total shows that it was blank.
    if_total_differs: Findings,
    drift: Drift,
}

/// The fields that a short record lacks in whole or in part.
fn lost<'a>(record: &'a Record) -> impl Iterator<Item = (usize, &'a Field)> {
    record.kind.fields.iter().enumerate().filter(|(_, field)| !field.filler && field.end() as usize > record.width)
}

pub fn loses_number(record: &Record) -> bool {
    lost(record).any(|(_, field)| field.figure().is_some() || !field.kind.is_text())
}

/// Whether fields were moved up over unused occurrences, although the record has something where the layout puts them.
fn leaves_value_behind(reader: &Reader, record: &Record) -> bool {
    let mut fields = record.kind.fields.iter().zip(record.spans);
    let room = record.body().get(record.expected..record.length.min(record.kind.length as usize)).unwrap_or_default();
    room.iter().any(|&byte| byte != 0 && byte != reader.shape.encoding.space())
        && fields.any(|(field, span)| !field.filler && span.start < span.end && span.start < field.start)
}

impl Lengths {
    pub fn new(layout: &Layout) -> Self {
        let off = layout.kinds.iter().map(|kind| (0, Spread::NONE, kind.length as usize)).collect();
        let [if_padded, if_uneven, if_total_differs] = Default::default();
        Lengths {
            some_end_in_space: false,
            widths: Spread::NONE,
            short: 0,
            long: 0,
            surely_padded: false,
            off,
            if_padded,
            if_uneven,
            if_total_differs,
            drift: Drift::default(),
        }
    }

    #[inline(always)]
    pub fn exact(&mut self, reader: &Reader, record: &Record) -> bool {
        self.some_end_in_space |= record.body().last() == Some(&reader.shape.encoding.space());
        self.widths.widen(Spread(record.width, record.width));
        true
    }

    /// A streak is as wide as the record before it.
    pub fn streak(&mut self, streak: &Streak) {
        let (last, space) = (streak.kind.length as usize - 1, streak.reader.shape.encoding.space());
        let may = (streak.bounds.least[last]..=streak.bounds.most[last]).contains(&space);
        self.some_end_in_space =
            self.some_end_in_space || (may && (0..streak.count).any(|record| streak.onward(record, last)[0] == space));
    }

    /// Whether the record's fields can be read although it may not have the layout's length.
    pub fn inexact(&mut self, reader: &Reader, record: &Record, place: Place, findings: &mut Findings) -> bool {
        self.exact(reader, record);
        let (width, expected) = (record.width, record.expected);
        let lines = matches!(reader.shape.framing, Framing::Lines(_));
        let in_slot = width > expected
            && reader
                .layout
                .slot
                .is_some_and(|slot| width == slot as usize || (!lines && width == record.kind.length as usize));
        if width == expected || record.kind.set_aside || (in_slot && !leaves_value_behind(reader, record)) {
            return true;
        }
        let off = &mut self.off[record.index];
        off.0 += 1;
        off.1.widen(Spread(width, width));
        let space = reader.shape.encoding.space();
        let plain = reader.shape.encoding.is_ebcdic() || record.body().is_ascii();
        let unit = || if plain || !lines { None } else { Unit::explaining(reader, record) };
        let refuse = |findings: &mut Findings, unit: Option<Unit>| {
            findings.push_with(if unit.is_some() { "width-unit" } else { "record-length" }, None, || {
                word(record, unit).at(place)
            });
            false
        };
        if width > expected {
            let spaces = record.body().iter().rev().take_while(|&&byte| byte == space).count();
            if in_slot || spaces < width - expected {
                return refuse(findings, unit());
            }
            self.long += 1;
            let unit = unit();
            self.surely_padded |= unit.is_none();
            if !plain {
                refuse(&mut self.if_uneven, unit);
            }
            // Drifted fields would give findings of their own, but a fault that is missed would be worse.
            return true;
        }
        // A line that was not trimmed, and is short by just what a conversion takes, has drifted.
        let drifted = if record.body().last() == Some(&space) { unit() } else { None };
        let totalled = |at: usize| record.kind.adds.iter().any(|add| add.field == Some(at) && add.when.is_empty());
        let is_cut = |(at, field): (usize, &Field)| match field.figure() {
            Some(_) => (field.start as usize) < width || !totalled(at) || !field.kind.is_text(),
            None => {
                !field.kind.is_text() || !record.kind.repeats.is_empty() || (!lines && reader.layout.slot.is_some())
            }
        };
        if drifted.is_some() || lost(record).any(is_cut) {
            return refuse(findings, drifted.or_else(unit));
        }
        self.short += 1;
        if !plain && !reader.shape.chars && !reader.shape.encoding.is_single_byte() && record.kind.repeats.is_empty() {
            self.drift.weigh(reader, record, place);
        }
        if lost(record).next().is_some() {
            refuse(&mut self.if_padded, None);
        }
        if loses_number(record) {
            refuse(&mut self.if_total_differs, None);
        }
        true
    }

    pub fn append(&mut self, later: Lengths, records_before: u64) {
        self.some_end_in_space |= later.some_end_in_space;
        self.surely_padded |= later.surely_padded;
        self.widths.widen(later.widths);
        (self.short, self.long) = (self.short + later.short, self.long + later.long);
        for (own, later) in self.off.iter_mut().zip(later.off) {
            own.0 += later.0;
            own.1.widen(later.1);
        }
        self.drift.append(later.drift, records_before);
        self.if_padded.append(later.if_padded, records_before);
        self.if_uneven.append(later.if_uneven, records_before);
        self.if_total_differs.append(later.if_total_differs, records_before);
    }

    /// Adds the faults that the whole file has confirmed, and names a layout that is off.
    pub fn judge(self, mut findings: Findings, cursor: &Cursor) -> Vec<Finding> {
        if self.some_end_in_space {
            findings.append(self.if_padded, 0);
        } else if findings.has("trailer-total") {
            findings.append(self.if_total_differs, 0);
        }
        findings.append(self.drift.judge(), 0);
        let mut drifted = false;
        if self.widths.0 != self.widths.1 || !self.surely_padded {
            drifted = self.if_uneven.has("width-unit");
            findings.append(self.if_uneven, 0);
        }
        let mut list = findings.into_list();
        // One cause, one finding: values that drifted are not at fault themselves.
        list.retain(|finding| {
            !drifted || !["bad-number", "bad-date", "bad-encoding", "trailer-total"].contains(&finding.rule.as_str())
        });
        // Records after the trailer are also why its figures differ.
        list.sort_by_key(|finding| finding.rule != "after-trailer");
        let always_off = self
            .off
            .iter()
            .zip(&cursor.counts)
            .find(|((count, spread, _), all)| count == *all && *count > 1 && spread.0 == spread.1);
        match (list.iter_mut().find(|finding| finding.rule == "record-length"), always_off) {
            (Some(finding), Some((&(_, Spread(width, _), expected), _)))
                if finding.found == Some(width.to_string()) =>
            {
                let Finding { message, message_ko, declared, found, .. } =
                    say::layout_off(width, expected, width.abs_diff(expected));
                *finding = Finding { message, message_ko, declared, found, ..finding.clone() };
            }
            (None, _) if !drifted => {
                list.extend((self.short > 0).then(|| drop::short_lines(self.short)));
                list.extend((self.long > 0).then(|| drop::long_lines(self.long)));
            }
            _ => {}
        }
        list
    }
}

/// Another way of counting, in which a record has the layout's length.
#[derive(Clone, Copy)]
enum Unit {
    Characters,
    Bytes,
    /// The encoding that it was padded in, and the one that it has now.
    Converted(&'static str, Encoding),
}

impl Unit {
    fn explaining(reader: &Reader, record: &Record) -> Option<Unit> {
        let (body, expected) = (record.body(), record.expected);
        if reader.shape.chars {
            return (body.len() == expected).then_some(Unit::Bytes);
        }
        let decoded;
        let (text, now) = match simdutf8::basic::from_utf8(body) {
            Ok(text) => (text, Encoding::UTF_8),
            Err(_) => {
                decoded = reader.shape.encoding.decode(body).ok()?;
                (decoded.as_str(), reader.shape.encoding)
            }
        };
        // Every double-byte encoding gives two bytes to all but ASCII and half-width katakana.
        let doubled = text.chars().filter(|c| !c.is_ascii() && !('\u{FF61}'..='\u{FF9F}').contains(c)).count();
        let characters = text.chars().count();
        let korean = || text.chars().any(|c| ('가'..='힣').contains(&c));
        match expected {
            _ if characters == expected && doubled == 0 && now == Encoding::UTF_8 => {
                Some(Unit::Converted("Shift_JIS", now))
            }
            _ if characters == expected => Some(Unit::Characters),
            _ if characters + doubled == expected => {
                Some(Unit::Converted(if korean() { "EUC-KR" } else { "Shift_JIS / GBK / Big5" }, now))
            }
            _ => (text.len() == expected).then_some(Unit::Converted("UTF-8", now)),
        }
    }
}

fn word(record: &Record, unit: Option<Unit>) -> Finding {
    let (width, expected) = (record.width, record.expected);
    match (unit, lost(record).next()) {
        (Some(Unit::Characters), _) => say::padded_by_characters(width, expected),
        (Some(Unit::Bytes), _) => say::padded_by_bytes(width, expected),
        (Some(Unit::Converted(before, now)), _) => say::converted_after_padding(width, expected, before, now),
        (None, Some((_, field))) if width < expected => say::too_short(width, expected, &field.name),
        (None, _) => say::too_long(width, expected),
    }
}
