//! Finds runs of records that are framed alike, so that they can be read a column at a time.
//! The least and the most byte at each place then settle most questions about a whole column.

use super::{Flaw, Frame, Framing, Reader, Record};
use crate::{
    fields::decimal::Decimal,
    frame::{Cursor, Span},
    host::Window,
    layout::{Kind, Subject},
};
use std::ops::Range;
use wide::u8x16;

/// Few enough to stay in the first cache, and for a sum of their bytes to fit in 16 bits.
pub const MOST: usize = 256;
/// Fewer would not repay the start.
const FEWEST: usize = 8;
/// Bytes past a streak's last record that a lane may cover.
const SLACK: usize = 128;

/// Regular records of one kind and length, one after another. The records on both sides of it are like them.
#[derive(Clone, Copy)]
pub struct Streak<'a> {
    pub reader: &'a Reader<'a>,
    pub index: usize,
    pub kind: &'a Kind,
    bytes: &'a [u8],
    stride: usize,
    pub count: usize,
    pub bounds: &'a Bounds,
}

/// By place in the record. They may be wider than a streak needs, since they cover the records on both sides of it.
#[derive(Default)]
pub struct Bounds {
    pub least: Vec<u8>,
    pub most: Vec<u8>,
}

#[derive(Default)]
pub struct Finder {
    bounds: Bounds,
    /// The places that decide a record's kind and its end.
    deciding: Vec<usize>,
    /// Records to let pass before the next try, and how many after the next failure.
    pause: usize,
    next_pause: usize,
}

impl Finder {
    /// The streak that follows the record at the window's start. All of it starts before `until`.
    #[inline(always)]
    pub fn after<'a>(
        &'a mut self,
        reader: &'a Reader<'a>,
        window: Window<'a>,
        frame: Frame,
        cursor: &Cursor,
        until: u64,
    ) -> Option<Streak<'a>> {
        if self.pause > 0 {
            self.pause -= 1;
            return None;
        }
        let Some(count) = self.find(reader, window, frame, cursor, until) else {
            (self.pause, self.next_pause) = (self.next_pause, (2 * self.next_pause + 1).min(4 * MOST));
            return None;
        };
        self.next_pause = 0;
        let (index, stride) = (frame.kind?, frame.next);
        let (kind, bytes) = (&reader.layout.kinds[index], &window.bytes[stride..]);
        Some(Streak { reader, index, kind, bytes, stride, count, bounds: &self.bounds })
    }

    /// Lets a streak's records pass one by one, as when one of them has a fault.
    pub fn decline(&mut self, count: usize) {
        self.pause = count;
    }

    #[inline(never)]
    fn find(&mut self, reader: &Reader, window: Window, frame: Frame, cursor: &Cursor, until: u64) -> Option<usize> {
        let (shape, index, stride) = (reader.shape, frame.kind?, frame.next);
        let (kind, prepared) = (&reader.layout.kinds[index], &reader.kinds[index]);
        let line_end = match shape.framing {
            Framing::Lines(end) => Some(end.max(b'\r')),
            Framing::Fixed(_) if !shape.chars => None,
            _ => return None,
        };
        let regular = frame.flaw == Flaw::None && frame.length == kind.length as usize && !prepared.varies;
        if !regular || frame.length == 0 || prepared.by_place.is_some() || !kind.remembers.is_empty() {
            return None;
        }
        let held = (shape.end - window.offset).min(window.bytes.len() as u64) as usize;
        let reach = held.checked_sub(reader.longest + SLACK)? as u64;
        let mut alike = (reach.min(until.saturating_sub(window.offset)) as usize / stride).min(MOST + 2);
        self.note_deciding(reader, index, window.bytes[0], cursor)?;
        for place in (frame.length..stride).chain(self.deciding.iter().copied()) {
            let (column, wanted) = (&window.bytes[place..], window.bytes[place]);
            alike = (1..alike).find(|record| column[record * stride] != wanted).unwrap_or(alike);
        }
        let count = alike.checked_sub(2).filter(|&count| count >= FEWEST)?;
        self.bounds.measure(window.bytes, stride, alike, frame.length, 0xFF);
        let Bounds { least, most } = &self.bounds;
        let unbroken = line_end.is_none_or(|end| least.iter().fold(true, |all, &byte| all & (byte > end)));
        (unbroken && (!shape.chars || most.is_ascii())).then_some(count)
    }

    /// Notes every place that `classify` may look at before it settles on this kind.
    fn note_deciding(&mut self, reader: &Reader, index: usize, first: u8, cursor: &Cursor) -> Option<()> {
        self.deciding.clear();
        self.deciding.extend(reader.by_first_byte.then_some(0));
        'kinds: for other in reader.candidates[usize::from(first)].iter().map(|&other| usize::from(other)) {
            let (prepared, when) = (&reader.kinds[other], &reader.layout.kinds[other].when);
            for &id in when {
                if let Subject::Memory(memory) = reader.layout.conditions[id].subject {
                    cursor.memory[memory].as_ref()?;
                    if !reader.recalled(id, memory, cursor) {
                        continue 'kinds;
                    }
                }
            }
            let marks = prepared.marks.iter().flat_map(|(at, mark)| *at..at + mark.len());
            self.deciding.extend(marks.filter(|&place| place > 0));
            for &id in when {
                if let Subject::Field(field) = reader.layout.conditions[id].subject {
                    self.deciding.extend(Some(prepared.spans[field].range()).filter(|_| !prepared.varies)?);
                }
            }
            if other == index {
                break;
            }
        }
        self.deciding.iter().all(|&place| place < reader.longest).then_some(())
    }
}

impl Bounds {
    /// Of the bits in `mask`.
    fn measure(&mut self, bytes: &[u8], stride: usize, count: usize, length: usize, mask: u8) {
        self.least.clear();
        self.most.clear();
        while self.least.len() < length {
            let bytes = &bytes[self.least.len()..];
            match length - self.least.len() {
                ..=16 => self.extend::<1>(bytes, stride, count, mask),
                17..=32 => self.extend::<2>(bytes, stride, count, mask),
                _ => self.extend::<4>(bytes, stride, count, mask),
            }
        }
        self.least.truncate(length);
        self.most.truncate(length);
    }

    #[inline(never)]
    fn extend<const LANES: usize>(&mut self, bytes: &[u8], stride: usize, count: usize, mask: u8) {
        let (mut least, mut most) = ([u8x16::splat(0xFF); LANES], [u8x16::splat(0); LANES]);
        for at in (0..count).map(|record| record * stride) {
            let lanes = bytes[at..at + 16 * LANES].as_chunks().0;
            for lane in 0..LANES {
                let value = u8x16::from_array(lanes[lane]) & u8x16::splat(mask);
                (least[lane], most[lane]) = (least[lane].min(value), most[lane].max(value));
            }
        }
        self.least.extend_from_slice(least.map(u8x16::to_array).as_flattened());
        self.most.extend_from_slice(most.map(u8x16::to_array).as_flattened());
    }

    /// Whether every byte at these places is from `low` to `high`.
    #[inline]
    pub fn within(&self, places: Range<usize>, low: u8, high: u8) -> bool {
        let mut pairs = self.least[places.clone()].iter().zip(&self.most[places]);
        pairs.all(|(&least, &most)| least >= low && most <= high)
    }

    /// Whether every record has the same bytes here.
    pub fn is_constant(&self, places: Range<usize>) -> bool {
        self.least[places.clone()] == self.most[places]
    }
}

impl<'a> Streak<'a> {
    /// How many bytes its records take.
    pub fn size(&self) -> usize {
        self.count * self.stride
    }

    #[inline(always)]
    pub fn span(&self, field: usize) -> Span {
        self.reader.kinds[self.index].spans[field]
    }

    /// The bytes from a place in one record on.
    #[inline(always)]
    pub fn onward(&self, record: usize, place: usize) -> &'a [u8] {
        &self.bytes[record * self.stride + place..]
    }

    /// `N` bytes, 64 at most, from a place in one record.
    #[inline(always)]
    pub fn lane<const N: usize>(&self, record: usize, place: usize) -> &'a [u8; N] {
        let at = record * self.stride + place;
        &self.bytes[at..at + N].as_chunks().0[0]
    }

    #[inline(always)]
    pub fn record(&self, record: usize) -> Record<'a> {
        self.reader.regular(self.index, self.onward(record, 0), self.kind.length as usize)
    }

    /// Measures the low half of each byte, which is where packed numbers keep every other digit.
    pub fn measure_low_halves(&self, bounds: &mut Bounds) {
        bounds.measure(self.bytes, self.stride, self.count, self.kind.length as usize, 0x0F);
    }

    #[inline]
    pub fn is_digits(&self, places: Range<usize>) -> bool {
        let zero = self.reader.shape.encoding.zero();
        self.bounds.within(places, zero, zero + 9)
    }

    /// By record, 0xFF if all the conditions hold and else 0.
    #[inline(never)]
    pub fn select(&self, conditions: &[usize], cursor: &Cursor) -> [u8; MOST] {
        let (reader, mut chosen) = (self.reader, [0xFF; MOST]);
        for &id in conditions {
            let holds = |record| self.holds(id, record, cursor);
            let places = match reader.layout.conditions[id].subject {
                Subject::Field(field) => self.span(field).range(),
                Subject::Memory(_) => 0..0,
            };
            if self.bounds.is_constant(places.clone()) {
                if !holds(0) {
                    return [0; MOST];
                }
                continue;
            }
            // A longer field's key is one that no answer has.
            let top = if places.len() < 8 { 1u64 << (8 * places.len()) } else { 1 << 63 };
            let (answers, streak) = (&reader.answers[id], *self);
            for (record, chosen) in chosen[..self.count].iter_mut().enumerate() {
                let key = u64::from_le_bytes(*streak.lane(record, places.start)) & (top - 1) | top;
                *chosen &= 0u8.wrapping_sub(answers.get(key).unwrap_or_else(|| holds(record)).into());
            }
        }
        chosen
    }

    #[cold]
    #[inline(never)]
    fn holds(&self, id: usize, record: usize, cursor: &Cursor) -> bool {
        self.reader.holds(id, &self.record(record), cursor)
    }

    /// The sum of a field in the chosen records, if it is short and all digits.
    #[inline(never)]
    pub fn sum(&self, field: usize, chosen: &[u8; MOST]) -> Option<Decimal> {
        let number = self.kind.fields[field].figure().filter(|number| number.takes_plain_digits())?;
        let (places, scale) = (self.span(field).range(), u8::try_from(number.scale).ok()?);
        if places.is_empty() || places.len() > 32 || !self.is_digits(places.clone()) {
            return None;
        }
        let mut units = 0;
        for start in places.clone().step_by(16) {
            let mut sums = [wide::u16x8::splat(0); 2];
            for (record, &chosen) in chosen[..self.count].iter().enumerate() {
                let digits = u8x16::from_array(*self.lane(record, start)) & u8x16::splat(chosen & 0xF);
                sums = [sums[0] + wide::u16x8::from_u8x16_low(digits), sums[1] + wide::u16x8::from_u8x16_high(digits)];
            }
            let sums = sums.map(wide::u16x8::to_array);
            let columns = sums.as_flattened().iter().take(places.end - start);
            units = columns.fold(units, |units, &sum| units * 10 + i128::from(sum));
        }
        Some(Decimal { units, scale })
    }
}
