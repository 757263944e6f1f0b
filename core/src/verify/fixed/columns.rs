//! Says, a column at a time, that `values::report` would find nothing in a streak.

use super::values::{is_checked, is_valid};
use crate::{
    fields::number::{Number, Storage},
    frame::fixed::{Bounds, Streak},
    layout::Type,
};
use std::ops::Range;

pub struct Columns {
    binary: bool,
    packed: bool,
    low_halves: Bounds,
    gathered: Vec<u8>,
}

impl Columns {
    pub fn new(layout: &crate::layout::Layout) -> Self {
        let mut numbers = layout.kinds.iter().flat_map(|kind| &kind.fields).filter_map(|field| field.number());
        Columns {
            binary: layout.has_binary_fields(),
            packed: numbers.any(|number| number.storage == Storage::Packed),
            low_halves: Bounds::default(),
            gathered: Vec::new(),
        }
    }

    #[inline(never)]
    pub fn are_clean(&mut self, streak: &Streak) -> bool {
        if self.packed {
            streak.measure_low_halves(&mut self.low_halves);
        }
        let binary = self.binary;
        streak.kind.fields.iter().enumerate().filter(|(_, field)| is_checked(field, binary)).all(|(at, field)| {
            let places = streak.span(at).range();
            let settled = match (&field.kind, field.figure()) {
                (_, Some(number)) => self.numbers(streak, at, number),
                (Type::Text { .. }, None) => Some(self.texts(streak, places.clone())),
                (Type::Date(form), _) if form.is_plain() && streak.is_digits(places.clone()) => {
                    are_common_dates(streak, places.start).then_some(true)
                }
                _ => None,
            };
            let judged = if streak.bounds.is_constant(places) { 1 } else { streak.count };
            settled.unwrap_or_else(|| (0..judged).all(|record| is_valid(streak.reader, &streak.record(record), at)))
        })
    }

    /// Where all places but one hold digits, whichever they are, that one byte decides. It is usually the sign.
    fn numbers(&self, streak: &Streak, field: usize, number: &Number) -> Option<bool> {
        let places = streak.span(field).range();
        let is_odd = |&place: &usize| match number.storage {
            Storage::Packed => {
                let unused = place == places.start && 2 * places.len() - 1 > usize::from(number.digits);
                let digits = streak.bounds.most[place] < if unused { 0x10 } else { 0xA0 };
                !digits || self.low_halves.most[place] > 9 || place + 1 == places.end
            }
            Storage::Binary { .. } => false,
            _ => !streak.is_digits(place..place + 1),
        };
        // A longer or scaled number can outgrow the limit on digits, and a picture can call for a certain digit.
        let longest = if number.is_text() { crate::limits::DIGITS } else { 15 };
        if places.len() > longest || number.scale < 0 || matches!(number.storage, Storage::Edited(..)) {
            return None;
        }
        let mut odd = places.clone().filter(is_odd);
        let is_valid = |record| is_valid(streak.reader, &streak.record(record), field);
        match (odd.next(), odd.next()) {
            (None, _) => Some(is_valid(0)),
            (Some(place), None) => {
                // Of a packed number's last byte, only the sign matters while its other half is a digit.
                let sign_alone = !number.is_text() && places.len() > 1 && streak.bounds.most[place] < 0xA0;
                let (mask, mut known) = (if sign_alone && place + 1 == places.end { 0xF } else { 0xFF }, [false; 256]);
                Some((0..streak.count).all(|record| {
                    let known = &mut known[usize::from(streak.onward(record, place)[0] & mask)];
                    if !*known {
                        *known = is_valid(record);
                    }
                    *known
                }))
            }
            _ => None,
        }
    }

    /// Lays the part of each value that is not ASCII end to end, and checks all of that as one text.
    #[inline(never)]
    fn texts(&mut self, streak: &Streak, places: Range<usize>) -> bool {
        let is_high = |&place: &usize| streak.bounds.most[place] >= 0x80;
        let (Some(first), Some(last)) = (places.clone().find(is_high), places.clone().rfind(is_high)) else {
            return true;
        };
        if streak.reader.shape.encoding.is_ebcdic() {
            return true;
        }
        // A character starts at the first high byte, and none goes more than a byte past the last.
        let width = places.end.min(last + 2) - first;
        let size = streak.count * (width + 1);
        self.gathered.resize(self.gathered.len().max(size + 16), 0);
        for record in 0..streak.count {
            let at = record * (width + 1);
            for done in (0..width).step_by(16) {
                self.gathered[at + done..][..16].copy_from_slice(streak.lane::<16>(record, first + done));
            }
            self.gathered[at + width] = b' ';
        }
        streak.reader.codec.is_valid_text(&self.gathered[..size])
    }
}

/// Whether digits of the form `YYYYMMDD` are all days that every year has, in the years from 100 on.
#[inline(never)]
fn are_common_dates(streak: &Streak, place: usize) -> bool {
    const DAYS: [u8; 256] = {
        let (mut days, mut month) = ([0; 256], 1);
        while month <= 12 {
            days[month] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
            month += 1;
        }
        days
    };
    let zero = streak.reader.shape.encoding.zero();
    let dated = streak.bounds.least[place..place + 2].iter().any(|&least| least > zero);
    dated
        && (0..streak.count).all(|record| {
            let digits = u32::from_le_bytes(*streak.lane(record, place + 4)) & 0x0F0F_0F0F;
            let [month, _, day, _] = (digits * 10 + (digits >> 8)).to_le_bytes();
            day.wrapping_sub(1) < DAYS[usize::from(month)]
        })
}
