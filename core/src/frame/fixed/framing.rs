//! Finds the next record and tells its kind.

use super::{Framing, Reader, Scratch};
use crate::{
    frame::{Cursor, Next, scan},
    host::Window,
    layout::Role,
    limits,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    None,
    /// The last line has no line end.
    Unterminated,
    /// The file ends inside a record that should have this many bytes.
    Cut(usize),
    /// A line break stands at this place inside the record.
    Broken(usize),
    /// After any of these, no further record can be found.
    TooLong,
    BadLength,
    UnknownLength,
}

#[derive(Clone, Copy)]
pub struct Frame {
    /// Where the record's bytes start in the window, after any descriptor.
    pub start: usize,
    pub length: usize,
    /// Where the next record starts.
    pub next: usize,
    pub kind: Option<usize>,
    pub flaw: Flaw,
}

/// The bytes from a record's start to the end of the records or the window.
#[derive(Clone, Copy)]
struct Rest<'a> {
    bytes: &'a [u8],
    offset: u64,
    /// Nothing follows them in this range.
    last: bool,
    /// Nothing follows them in the file.
    ends: bool,
}

impl Reader<'_> {
    #[inline(always)]
    pub fn next(&self, window: Window, cursor: &mut Cursor, scratch: &mut Scratch) -> Next<Frame> {
        let (shape, held) = (self.shape, window.bytes.len() as u64);
        if held == 0 {
            return Next::More;
        }
        if window.offset < shape.start || window.offset >= shape.end {
            return Next::Skip(
                shape.start.checked_sub(window.offset).filter(|&gap| gap > 0).map_or(held, |gap| gap.min(held))
                    as usize,
            );
        }
        let left = shape.end - window.offset;
        let rest = Rest {
            bytes: &window.bytes[..left.min(held) as usize],
            offset: window.offset,
            last: window.last || left <= held,
            ends: left <= held,
        };
        let frame = match shape.framing {
            Framing::Lines(end) => self.line(rest, end, cursor, scratch),
            Framing::Fixed(ref terminator) => self.fixed(rest, terminator, cursor, scratch),
            _ => self.variable(rest, cursor, scratch),
        };
        frame.map_or(Next::More, Next::Found)
    }

    /// What `line_length` gives for the next record, where no layout can find that line short and nothing else is odd.
    #[inline(always)]
    pub fn bare_line(&self, window: Window) -> Option<(usize, usize)> {
        let (shape, &Framing::Lines(end), ..=1) = (self.shape, &self.shape.framing, self.longest) else { return None };
        Self::line_length(window.bytes, end, false).filter(|&(length, next)| {
            window.offset >= shape.start && window.offset + next as u64 <= shape.end && length <= limits::RECORD_BYTES
        })
    }

    /// The length of the first line, without and with its line end.
    #[inline(always)]
    fn line_length(bytes: &[u8], end: u8, last: bool) -> Option<(usize, usize)> {
        match scan::find(bytes, end) {
            Some(at) => Some((at - usize::from(at > 0 && bytes[at - 1] == b'\r'), at + 1)),
            None => last.then_some((bytes.len(), bytes.len())),
        }
    }

    #[inline(always)]
    fn line(&self, rest: Rest, end: u8, cursor: &Cursor, scratch: &mut Scratch) -> Option<Frame> {
        let (length, next) =
            Self::line_length(rest.bytes, end, rest.last || rest.bytes.len() > limits::RECORD_BYTES + 2)?;
        let kind = self.classify(&rest.bytes[..length], rest.offset, |_| length == next, cursor, scratch);
        let frame = Frame { start: 0, length, next, kind, flaw: Flaw::None };
        match kind {
            Some(kind) if length == self.layout.kinds[kind].length as usize && length < next => Some(frame),
            _ => self.odd_line(rest, end, frame, cursor, scratch),
        }
    }

    fn odd_line(&self, rest: Rest, end: u8, frame: Frame, cursor: &Cursor, scratch: &mut Scratch) -> Option<Frame> {
        if frame.length > limits::RECORD_BYTES {
            return Some(Frame {
                length: limits::RECORD_BYTES,
                next: limits::RECORD_BYTES,
                flaw: Flaw::TooLong,
                ..frame
            });
        }
        if frame.length == frame.next {
            return Some(Frame {
                flaw: if self.shape.final_line_end { Flaw::None } else { Flaw::Unterminated },
                ..frame
            });
        }
        let lacking =
            frame.kind.map_or(0, |kind| (self.layout.kinds[kind].length as usize).saturating_sub(frame.length));
        if lacking == 0 {
            return Some(frame);
        }
        // A short line and a line of no kind that make up one record are that record, split by a line break.
        let after = &rest.bytes[frame.next..];
        let (near, whole) = (&after[..after.len().min(lacking + 2)], rest.last && after.len() <= lacking + 2);
        if near.len() < lacking + 2 && !rest.last {
            return None;
        }
        match Self::line_length(near, end, whole) {
            Some((length, next))
                if length > 0 && length <= lacking && length + (frame.next - frame.length) >= lacking =>
            {
                let known =
                    self.classify(&near[..length], rest.offset + 1, |_| length == next, cursor, scratch).is_some();
                let joined = Frame {
                    length: frame.next + length,
                    next: frame.next + next,
                    flaw: Flaw::Broken(frame.length),
                    ..frame
                };
                Some(if known { frame } else { joined })
            }
            _ => Some(frame),
        }
    }

    #[inline(always)]
    fn fixed(&self, rest: Rest, terminator: &[u8], cursor: &Cursor, scratch: &mut Scratch) -> Option<Frame> {
        let reach = self.longest * if self.shape.chars { 4 } else { 1 } + terminator.len();
        if rest.bytes.len() <= reach && !rest.last {
            return None;
        }
        let fills = |kind: usize| rest.ends && rest.bytes.len() <= self.room(kind) + terminator.len();
        let kind = self.classify(&rest.bytes[..rest.bytes.len().min(reach)], rest.offset, fills, cursor, scratch);
        let Some(width) = kind.map(|kind| self.room(kind)).or(self.shape.stride().map(|_| self.longest)) else {
            return Some(Frame { flaw: Flaw::UnknownLength, ..Self::piece(rest, 0, self.longest) });
        };
        let length = if self.shape.chars { self.bytes_of(rest.bytes, width) } else { width };
        let frame = Frame { kind, ..Self::piece(rest, 0, length) };
        if terminator.is_empty() {
            return Some(frame);
        }
        let found = &rest.bytes[frame.next..][..terminator.len().min(rest.bytes.len() - frame.next)];
        Some(if terminator.starts_with(found) {
            Frame { next: frame.next + found.len(), ..frame }
        } else {
            Frame { flaw: Flaw::BadLength, ..frame }
        })
    }

    #[inline(always)]
    fn room(&self, kind: usize) -> usize {
        self.layout.slot.unwrap_or(self.layout.kinds[kind].length) as usize
    }

    /// A record of a known length, or as much of it as there is.
    #[inline(always)]
    fn piece(rest: Rest, start: usize, length: usize) -> Frame {
        let next = (start + length).min(rest.bytes.len());
        let flaw = if next < start + length { Flaw::Cut(length) } else { Flaw::None };
        Frame { start: start.min(next), length: next.saturating_sub(start), next, kind: None, flaw }
    }

    fn variable(&self, rest: Rest, cursor: &mut Cursor, scratch: &mut Scratch) -> Option<Frame> {
        if rest.bytes.len() < self.longest + 8 && !rest.last {
            return None;
        }
        let near = &rest.bytes[..rest.bytes.len().min(self.longest)];
        let mut block_left = cursor.block_left as usize;
        let extent = match self.shape.framing {
            Framing::Descriptors { blocked, little_endian, counts_itself } => {
                let length = |at: usize| match (*rest.bytes.get(at..)?.first_chunk()?, little_endian) {
                    ([high, low, 0, 0], false) | ([0, 0, low, high] | [low, high, 0, 0], true) => {
                        usize::from(u16::from_be_bytes([high, low])).checked_sub(if counts_itself { 4 } else { 0 })
                    }
                    _ => None,
                };
                let start = if blocked && block_left == 0 { 8 } else { 4 };
                if rest.bytes.len() < start {
                    return Some(Self::piece(rest, start, self.longest));
                }
                if start == 8 {
                    block_left = length(0).unwrap_or(0);
                }
                length(start - 4).filter(|&length| !blocked || length + 4 <= block_left).map(|length| (start, length))
            }
            Framing::Field { field, adjust } => {
                let stated = self.number(&self.lay(0, near, near.len(), cursor, scratch), field).ok().flatten();
                let length = stated.and_then(|stated| usize::try_from(stated.units + i128::from(adjust)).ok());
                length.filter(|length| (1..=limits::RECORD_BYTES).contains(length)).map(|length| (0, length))
            }
            _ => {
                let record = self
                    .classify(near, rest.offset, |_| false, cursor, scratch)
                    .map(|kind| self.lay(kind, near, near.len(), cursor, scratch));
                record.filter(|record| record.counted && record.expected > 0).map(|record| (0, record.expected))
            }
        };
        let Some((start, length)) = extent else {
            return Some(Frame { flaw: Flaw::BadLength, ..Self::piece(rest, 0, 8) });
        };
        if rest.bytes.len() <= start + length && !rest.last {
            return None;
        }
        cursor.block_left = block_left.saturating_sub(length + 4) as u32;
        let mut frame = Self::piece(rest, start, length);
        let ends = rest.ends && frame.next == rest.bytes.len();
        if ends && cursor.block_left > 0 {
            frame.flaw = Flaw::Cut(length + cursor.block_left as usize);
        }
        let body = &rest.bytes[frame.start..frame.next];
        Some(Frame { kind: self.classify(body, rest.offset, |_| ends, cursor, scratch), ..frame })
    }

    /// The kind of the record that `bytes` starts with. `is_last` says whether one of a kind would end the file.
    #[inline(always)]
    fn classify(
        &self,
        bytes: &[u8],
        offset: u64,
        is_last: impl Fn(usize) -> bool,
        cursor: &Cursor,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let first = usize::from(*bytes.first()?);
        if let Some(kind) = self.settled[first] {
            return Some(kind.into());
        }
        self.candidates[first].iter().map(|&kind| usize::from(kind)).find(|&kind| match self.kinds[kind].by_place {
            Some(Role::Header) => offset == self.shape.start,
            Some(_) => is_last(kind),
            None => self.is_marked(kind, bytes) && self.applies(kind, bytes, cursor, scratch),
        })
    }

    #[inline(always)]
    fn is_marked(&self, kind: usize, bytes: &[u8]) -> bool {
        self.kinds[kind].marks.iter().all(|(at, mark)| {
            let at = if self.shape.chars && *at > 0 { self.bytes_of(bytes, *at) } else { *at };
            bytes.get(at..at + mark.len()).is_some_and(|found| found.iter().eq(mark))
        })
    }
}
