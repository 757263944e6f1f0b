//! Rows that follow one another and are alike, for readers of whole tables.
//! Each quick way of writing a column gives what `Row::put` gives, and leaves to it any cell that it is unsure of.

use super::{
    Lines, Mapping, Row,
    scan::Cells::{Record, Text},
};
use crate::{
    fields::{codec::Codec, decimal::Sum, is_bare},
    frame::{
        Span,
        fixed::{STREAK, Streak},
        scan,
    },
    layout::Type,
};
use wide::u8x16;

pub struct Batch<'a> {
    /// Those of its first row. Staged rows have records of their own.
    pub(super) record: u64,
    pub number: u64,
    pub count: usize,
    pub(super) cells: Cells<'a>,
    pub(super) placed: bool,
}

pub(super) enum Cells<'a> {
    Streak {
        streak: Streak<'a>,
        mapping: &'a Mapping,
        counts: &'a [u64],
    },
    /// `spans` has `width` for each row, and `bytes` goes on for a lane past the last.
    Text {
        codec: Option<&'a Codec>,
        bytes: &'a [u8],
        spans: &'a [Span],
        width: usize,
        staged: bool,
    },
}

type Plain<'a> = &'a mut dyn FnMut(usize, &mut Vec<u8>);

impl Batch<'_> {
    #[inline(always)]
    pub fn row<T>(&self, at: usize, visit: impl FnOnce(&Row) -> T) -> T {
        let row = |cells| Row {
            record: self.record + at as u64,
            number: self.number + at as u64,
            cells,
            placed: self.placed,
        };
        match self.cells {
            Cells::Streak { ref streak, mapping, counts } => {
                let record = &streak.record(at);
                visit(&row(Record { reader: streak.reader, record, mapping, counts }))
            }
            Cells::Text { codec, bytes, spans, width, staged } => {
                let row = row(Text { codec, bytes, spans: &spans[at * width..][..width], parent: None });
                visit(&if staged { row.unstaged() } else { row })
            }
        }
    }

    /// Adds a column, and `after`, to the lines.
    pub fn put(&self, column: usize, after: u8, lines: &mut Lines) {
        let plain = &mut |at, out: &mut Vec<u8>| self.row(at, |row| row.put(column, out));
        let Some((streak, field)) = self.field(column) else {
            return self.put_if(column, after, lines, |_, _| true, plain);
        };
        let (bounds, mut places) = (streak.bounds, streak.span(field).range());
        let (encoding, whole) = (streak.reader.shape.encoding, places.clone());
        let is_all = |place: usize, byte| bounds.least[place] == byte && bounds.most[place] == byte;
        match &streak.kind.fields[field].kind {
            Type::Number(_) => return self.put_number(column, false, after, lines, plain),
            Type::Float(_) => return lines.add_each(after, plain),
            &Type::Text { right, .. } if self.placed && !whole.clone().all(|at| is_all(at, encoding.space())) => {
                let edge = if right { whole.end - 1 } else { whole.start };
                if bounds.least[edge] <= encoding.space() {
                    return lines.add_each(after, plain);
                }
            }
            // A date of zeros is empty.
            Type::Date(_)
                if !whole.clone().any(|at| bounds.within(at..at + 1, b'1', b'9') && !encoding.is_ebcdic()) =>
            {
                return lines.add_each(after, plain);
            }
            _ => {}
        }
        places.end = whole.clone().rfind(|&place| !is_all(place, encoding.space())).map_or(whole.start, |at| at + 1);
        let ascii = !encoding.is_ebcdic() && bounds.within(places.clone(), b' ', 0x7F);
        match (ascii, places.len()) {
            (true, ..=16) => ascii_text::<16, 17>(streak, places, after, lines, plain),
            (true, ..=48) => ascii_text::<48, 49>(streak, places, after, lines, plain),
            (false, ..=16) => other_text::<16, 52>(streak, places, after, lines, plain),
            (false, ..=48) => other_text::<48, 148>(streak, places, after, lines, plain),
            _ => lines.add_each(after, plain),
        }
    }

    /// Copies each short cell of a delimited file that `keeps` accepts. It is given the bytes onward, and their length.
    #[inline(never)]
    pub(super) fn put_if(
        &self,
        column: usize,
        after: u8,
        lines: &mut Lines,
        mut keeps: impl FnMut(&[u8; 32], usize) -> bool,
        plain: Plain,
    ) {
        let Cells::Text { codec, bytes, spans, width, staged } = self.cells else {
            return lines.add_each(after, plain);
        };
        let column = column + if staged { super::STAGED_CELLS } else { 0 };
        let copy = |at: usize, room: &mut [u8; 32]| {
            let Span { start, end } = spans[at * width + column];
            let (lane, length) = (bytes[start as usize..].first_chunk()?, (end - start) as usize);
            *room = *lane;
            let is_utf8 = || codec.is_none() || scan::unpadded(lane, length, b' ').1;
            (length < 32 && is_utf8() && keeps(lane, length)).then_some(length)
        };
        lines.add(after, copy, plain);
    }

    /// Adds a column of a layout's numbers. With `bare`, they lose the zeros that end their decimals.
    #[inline(never)]
    pub(super) fn put_number(&self, column: usize, bare: bool, after: u8, lines: &mut Lines, plain: Plain) {
        let shape = self.field(column).and_then(|(streak, field)| {
            let number = streak.kind.fields[field].number().filter(|number| number.takes_plain_digits())?;
            let (places, scale) = (streak.span(field).range(), usize::try_from(number.scale).ok()?);
            // The last 16 places, if all before them are zeros.
            let start = places.end.saturating_sub(16).max(places.start);
            let digits = streak.bounds.within(places.start..start, b'0', b'0')
                && streak.bounds.within(start..places.end, b'0', b'9')
                && !streak.reader.shape.encoding.is_ebcdic();
            Some((*streak, start, (places.end - start).checked_sub(scale).filter(|&it| it > 0 && digits)?, scale))
        });
        let Some((streak, start, whole, scale)) = shape else { return lines.add_each(after, plain) };
        let spell = |at: usize, room: &mut [u8; 36]| {
            let others = !u8x16::from_array(*streak.lane(at, start)).simd_eq(u8x16::splat(b'0')).to_bitmask();
            let zeros = (others | 1 << (whole - 1)).trailing_zeros() as usize;
            room[..16].copy_from_slice(streak.lane::<16>(at, start + zeros));
            let length = (whole - zeros).min(16);
            if scale == 0 {
                return Some(length);
            }
            room[length] = b'.';
            room[length + 1..][..16].copy_from_slice(streak.lane::<16>(at, start + whole));
            let decimals =
                if bare { 32 - (others >> whole & ((1 << scale) - 1)).leading_zeros() as usize } else { scale };
            Some(length + decimals + usize::from(decimals > 0))
        };
        lines.add(after, spell, plain);
    }

    /// The sum of a column of a layout's numbers.
    pub fn sum(&self, column: usize) -> Option<Sum> {
        let (streak, field) = self.field(column)?;
        let (number, mut sum) = (streak.kind.fields[field].number()?, Sum::default());
        if let Some(total) = streak.sum(field, &[0xFF; STREAK]) {
            return Some(Sum(Some(total)));
        }
        let (places, encoding) = (streak.span(field).range(), streak.reader.shape.encoding);
        for at in 0..self.count {
            number.read(&streak.onward(at, places.start)[..places.len()], encoding).ok()?.inspect(|&it| sum.add(it));
        }
        Some(sum)
    }

    /// Whether each row's record is the one after that of the row before, and all have one parent.
    pub fn is_unbroken(&self) -> bool {
        !matches!(self.cells, Cells::Text { staged: true, .. })
    }

    /// Whether its cells are a layout's fields, and not delimited text.
    pub(super) fn is_streak(&self) -> bool {
        matches!(self.cells, Cells::Streak { .. })
    }

    fn field(&self, column: usize) -> Option<(&Streak<'_>, usize)> {
        let Cells::Streak { streak, mapping, .. } = &self.cells else { return None };
        Some((streak, mapping.fields[column]?))
    }
}

/// Where the first `length` bytes of a lane start and end without the spaces around them.
#[inline(always)]
fn unspaced<const N: usize>(lane: &[u8; N], length: usize, space: u8) -> (usize, usize) {
    let spaces = |lane: &[u8; 16]| u64::from(u8x16::from_array(*lane).simd_eq(u8x16::splat(space)).to_bitmask());
    let kept = !lane.as_chunks().0.iter().rfold(0, |later, lane| later << 16 | spaces(lane)) & scan::first(length);
    let end = 64 - kept.leading_zeros() as usize;
    ((kept.trailing_zeros() as usize).min(end), end)
}

#[inline(never)]
fn ascii_text<const N: usize, const ROOM: usize>(
    streak: &Streak,
    places: std::ops::Range<usize>,
    after: u8,
    lines: &mut Lines,
    plain: Plain,
) {
    let (streak, start, length) = (*streak, places.start, places.len());
    let copy = |at: usize, from: usize, room: &mut [u8; ROOM]| room[..N].copy_from_slice(streak.lane::<N>(at, from));
    if length == 0 || [start, places.end - 1].iter().all(|&place| streak.bounds.least[place] > b' ') {
        let whole = |at: usize, room: &mut [u8; ROOM]| {
            copy(at, start, room);
            Some(length)
        };
        return lines.add(after, whole, plain);
    }
    let trimmed = |at: usize, room: &mut [u8; ROOM]| {
        let (first, end) = unspaced(streak.lane::<N>(at, start), length, b' ');
        copy(at, start + first, room);
        Some(end - first)
    };
    lines.add(after, trimmed, plain);
}

#[inline(never)]
fn other_text<const N: usize, const ROOM: usize>(
    streak: &Streak,
    places: std::ops::Range<usize>,
    after: u8,
    lines: &mut Lines,
    plain: Plain,
) {
    let (streak, codec, space) = (*streak, &streak.reader.codec, streak.reader.shape.encoding.space());
    let decoded = |at: usize, room: &mut [u8; ROOM]| {
        let lane = streak.lane::<N>(at, places.start);
        let (first, end) = unspaced(lane, places.len(), space);
        let length = codec.decode_into(&lane[first..end.min(N)], room)?;
        is_bare(&room[..length]).then_some(length)
    };
    lines.add(after, decoded, plain);
}
