//! Lays a kind's fields over a record's bytes, and reads their values.

use super::Reader;
use crate::{
    fields::{Unreadable, decimal::Decimal, number::Reading, trim_from},
    frame::{Cursor, Span, scan},
    layout::{Condition, Kind, Subject, Type},
};
use std::{cell::Cell, ops::RangeBounds};

pub struct Record<'a> {
    pub index: usize,
    pub kind: &'a Kind,
    /// The record and whatever follows it, so that short values can be copied in whole lanes.
    pub bytes: &'a [u8],
    pub length: usize,
    /// By field. A field that is not there is empty.
    pub spans: &'a [Span],
    /// Its length in the layout's unit, and the length that the layout gives it.
    pub width: usize,
    pub expected: usize,
    /// Every field is where the layout has it.
    pub regular: bool,
    /// Each counter of occurrences could be read.
    pub counted: bool,
}

impl<'a> Record<'a> {
    #[inline(always)]
    pub fn field(&self, field: usize) -> &'a [u8] {
        self.spans[field].of(self.bytes)
    }

    #[inline(always)]
    pub fn body(&self) -> &'a [u8] {
        &self.bytes[..self.length]
    }
}

/// A condition's recent answers. Each key is its field's bytes and then a 1, from the low byte up.
#[derive(Clone, Default)]
pub(super) struct Answers([Cell<u64>; 32]);

impl Answers {
    #[inline(always)]
    fn slot(&self, key: u64) -> &Cell<u64> {
        &self.0[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59) as usize]
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<bool> {
        let known = self.slot(key).get();
        (known >> 1 == key).then_some(known & 1 == 1)
    }

    fn keep(&self, key: u64, answer: bool) -> bool {
        self.slot(key).set(key << 1 | u64::from(answer));
        answer
    }
}

/// Room for the places of a record that is not regular.
#[derive(Default)]
pub struct Scratch {
    spans: Vec<Span>,
    /// The offset of each character.
    characters: Vec<u32>,
    /// The occurrences that are not there, each with the room that those up to it leave free.
    absent: Vec<(Span, u32)>,
}

impl Reader<'_> {
    /// The record of this kind in the first `length` bytes.
    #[inline(always)]
    pub fn lay<'a>(
        &'a self,
        index: usize,
        bytes: &'a [u8],
        length: usize,
        cursor: &Cursor,
        scratch: &'a mut Scratch,
    ) -> Record<'a> {
        let record = self.regular(index, bytes, length);
        let wide = self.shape.chars && !bytes[..length].is_ascii();
        if length >= record.expected && !self.kinds[index].varies && !wide {
            record
        } else {
            self.lay_irregular(record, wide, cursor, scratch)
        }
    }

    #[inline(always)]
    pub(super) fn regular<'a>(&'a self, index: usize, bytes: &'a [u8], length: usize) -> Record<'a> {
        let (kind, spans) = (&self.layout.kinds[index], &self.kinds[index].spans);
        let expected = kind.length as usize;
        Record { index, kind, bytes, length, spans, width: length, expected, regular: true, counted: true }
    }

    fn lay_irregular<'a>(
        &'a self,
        mut record: Record<'a>,
        wide: bool,
        cursor: &Cursor,
        scratch: &'a mut Scratch,
    ) -> Record<'a> {
        let Scratch { spans, characters, absent } = scratch;
        characters.clear();
        absent.clear();
        if wide {
            let mut at = 0;
            while at < record.length {
                characters.push(at as u32);
                at += self.codec.width(&record.body()[at..]).unwrap_or(1);
            }
            record.width = characters.len();
        }
        let end = record.length as u32;
        let offset = |at: u32| if wide { characters.get(at as usize).copied().unwrap_or(end) } else { at.min(end) };
        let place = |field: Span, absent: &[(Span, u32)]| match absent
            [..absent.partition_point(|(gone, _)| gone.start <= field.start)]
            .last()
        {
            Some((gone, _)) if field.start < gone.end => Span::default(),
            before => {
                let freed = before.map_or(0, |&(_, freed)| freed);
                Span { start: offset(field.start - freed), end: offset(field.end - freed) }
            }
        };
        for repeat in &record.kind.repeats {
            if absent.last().is_some_and(|(gone, _)| repeat.start < gone.end) {
                continue;
            }
            let counter = place(record.spans[repeat.counter], absent).of(record.bytes);
            let count = record.kind.fields[repeat.counter]
                .figure()
                .and_then(|number| number.read(counter, self.shape.encoding).ok().flatten());
            record.counted &= count.is_some();
            if count.is_none_or(|count| count.units <= repeat.index.into()) {
                let freed =
                    absent.last().map_or(0, |&(_, freed)| freed) + if self.shape.compact { repeat.length } else { 0 };
                absent.push((Span { start: repeat.start, end: repeat.start + repeat.length }, freed));
            }
        }
        spans.clear();
        spans.extend(record.spans.iter().map(|&field| place(field, absent)));
        record.expected -= absent.last().map_or(0, |&(_, freed)| freed as usize);
        for (at, field) in record.kind.fields.iter().enumerate().filter(|(_, field)| !field.when.is_empty()) {
            if !self.all_hold(&field.when, &Record { spans, ..record }, cursor) {
                spans[at] = Span::default();
            }
        }
        Record { spans, regular: false, ..record }
    }

    /// How many bytes the first `characters` characters take. Those past the end count one each.
    pub(super) fn bytes_of(&self, bytes: &[u8], characters: usize) -> usize {
        if bytes.get(..characters).is_some_and(<[u8]>::is_ascii) {
            return characters;
        }
        (0..characters).fold(0, |at, _| at + bytes.get(at..).and_then(|rest| self.codec.width(rest)).unwrap_or(1))
    }

    /// Whether a kind's conditions hold for the record that `bytes` starts with.
    #[inline]
    pub(super) fn applies(&self, kind: usize, bytes: &[u8], cursor: &Cursor, scratch: &mut Scratch) -> bool {
        self.layout.kinds[kind].when.iter().all(|&id| match self.layout.conditions[id].subject {
            Subject::Memory(memory) => self.recalled(id, memory, cursor),
            Subject::Field(_) => self.holds(id, &self.lay(kind, bytes, bytes.len(), cursor, scratch), cursor),
        })
    }

    #[inline(always)]
    pub fn all_hold(&self, conditions: &[usize], record: &Record, cursor: &Cursor) -> bool {
        conditions.iter().all(|&id| self.holds(id, record, cursor))
    }

    #[inline]
    pub fn holds(&self, id: usize, record: &Record, cursor: &Cursor) -> bool {
        let field = match self.layout.conditions[id].subject {
            Subject::Field(field) => field,
            Subject::Memory(memory) => return self.recalled(id, memory, cursor),
        };
        let bytes = record.field(field);
        if bytes.len() > 7 {
            return self.test(id, record, field);
        }
        let key = bytes.iter().rfold(1, |key, &byte| key << 8 | u64::from(byte));
        self.answers[id].get(key).unwrap_or_else(|| self.answers[id].keep(key, self.test(id, record, field)))
    }

    fn test(&self, id: usize, record: &Record, field: usize) -> bool {
        self.is_value(record, field, |value| admits(&self.layout.conditions[id], value))
    }

    pub fn has_value(&self, record: &Record, field: usize, wanted: &[u8]) -> bool {
        self.is_value(record, field, |value| value == wanted)
    }

    fn is_value(&self, record: &Record, field: usize, test: impl Fn(&[u8]) -> bool) -> bool {
        let mut value = self.value.borrow_mut();
        value.clear();
        self.put(record, field, &mut value).is_ok() && test(&value)
    }

    #[inline]
    pub(super) fn recalled(&self, id: usize, memory: usize, cursor: &Cursor) -> bool {
        admits(&self.layout.conditions[id], self.recall(memory, cursor))
    }

    #[inline]
    pub fn recall<'c>(&self, memory: usize, cursor: &'c Cursor) -> &'c [u8] {
        cursor.memory[memory].as_deref().unwrap_or_else(|| {
            self.needed_earlier.set(true);
            &[]
        })
    }

    /// A field's value as a rule reads it.
    #[inline(always)]
    pub fn number(&self, record: &Record, field: usize) -> Reading {
        record.kind.fields[field].figure().ok_or(Unreadable)?.read(record.field(field), self.shape.encoding)
    }

    /// Appends a field's value as outputs have it: trimmed UTF-8, and numbers in their plain spelling.
    #[inline(always)]
    pub fn put(&self, record: &Record, field: usize, out: &mut Vec<u8>) -> Result<(), Unreadable> {
        let (span, start) = (record.spans[field], out.len());
        let (bytes, onward) = (span.of(record.bytes), &record.bytes[span.start as usize..]);
        match &record.kind.fields[field].kind {
            Type::Text { .. } => self.put_text(onward, bytes.len(), out)?,
            Type::Date(_) => {
                self.put_text(onward, bytes.len(), out)?;
                if out.get(start) == Some(&b'0')
                    && !out[start..].iter().any(|byte| (b'1'..=b'9').contains(byte) || byte.is_ascii_alphabetic())
                {
                    out.truncate(start);
                }
            }
            Type::Number(number) => match scan::significant(onward, bytes.len()) {
                Some(first) if number.scale == 0 && number.takes_plain_digits() && !self.shape.encoding.is_ebcdic() => {
                    scan::append(out, &onward[first..], bytes.len() - first);
                }
                _ => number.read(bytes, self.shape.encoding)?.into_iter().for_each(|value| value.write(out)),
            },
            Type::Float(_) if bytes.is_empty() => {}
            Type::Float(float) => out.extend_from_slice(float.read(bytes)?.as_bytes()),
        }
        Ok(())
    }

    #[inline(always)]
    fn put_text(&self, onward: &[u8], length: usize, out: &mut Vec<u8>) -> Result<(), Unreadable> {
        let start = out.len();
        let (used, ascii) = scan::unpadded(onward, length, self.shape.encoding.space());
        if ascii && !self.shape.encoding.is_ebcdic() {
            scan::append(out, onward, used);
            if used == 0 || (onward[0] > b' ' && onward[used - 1] > b' ') {
                return Ok(());
            }
        } else {
            self.codec.decode(&onward[..used], out)?;
        }
        trim_from(out, start);
        Ok(())
    }

    /// Gives the text from `start` on its spaces back, on the side where its field is not padded.
    #[inline(always)]
    pub fn keep_place(&self, record: &Record, field: usize, out: &mut Vec<u8>, start: usize) {
        let Type::Text { right, .. } = record.kind.fields[field].kind else { return };
        let (bytes, is_space) = (record.field(field).iter(), |byte: &&u8| **byte == self.shape.encoding.space());
        let (at, spaces) = match right {
            _ if out.len() == start => return,
            true => (out.len(), bytes.rev().take_while(is_space).count()),
            false => (start, bytes.take_while(is_space).count()),
        };
        if spaces > 0 {
            out.splice(at..at, std::iter::repeat_n(b' ', spaces));
        }
    }

    /// A field's value for a message or the viewer. One that cannot be read is shown as it is stored.
    pub fn show(&self, record: &Record, field: usize) -> String {
        let mut value = Vec::new();
        match self.put(record, field, &mut value).ok().and_then(|()| String::from_utf8(value).ok()) {
            Some(value) => value,
            None if record.kind.fields[field].kind.is_text() => self.shape.encoding.show(record.field(field)),
            None => crate::findings::hex(record.field(field)),
        }
    }
}

#[inline]
fn admits(condition: &Condition, value: &[u8]) -> bool {
    let in_range =
        || Decimal::parse(value).is_some_and(|number| condition.ranges.iter().any(|range| range.contains(&number)));
    let listed = condition.texts.iter().any(|text| text.len() == value.len() && text.bytes().eq(value.iter().copied()));
    (listed || (!condition.ranges.is_empty() && in_range())) != condition.negated
}
