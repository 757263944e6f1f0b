//! Fixed-length and variable records: how a file is framed, where each record is, and where its fields are.

mod framing;
mod record;
mod set_aside;
mod shape;
mod streak;

pub use framing::{Flaw, Frame};
pub use record::{Record, Scratch};
pub use shape::{Framing, Shape};
pub use streak::{Bounds, Finder, MOST as STREAK, Streak};

use crate::{
    fields::codec::Codec,
    frame::{Cursor, Next, Span},
    host::Window,
    layout::{Layout, Role},
};
use std::cell::{Cell, RefCell};

/// A layout made ready for one file.
pub struct Reader<'s> {
    pub shape: &'s Shape,
    pub layout: &'s Layout,
    pub codec: Codec,
    longest: usize,
    kinds: Vec<Prepared>,
    /// By a record's first byte, the kinds that it may be, the most particular first.
    candidates: Vec<Vec<u16>>,
    /// The kind that a first byte settles alone.
    settled: Box<[Option<u16>; 256]>,
    /// Some kind has a mark at the first byte.
    by_first_byte: bool,
    /// By condition.
    answers: Vec<record::Answers>,
    value: RefCell<Vec<u8>>,
    /// A rule needed a value from before the range that is being read.
    pub needed_earlier: Cell<bool>,
}

struct Prepared {
    /// Each mark's place and bytes.
    marks: Vec<(usize, Vec<u8>)>,
    /// The fields' places in a record of the right length.
    spans: Vec<Span>,
    /// Some fields are not always there.
    varies: bool,
    /// With no code or condition, it is the file's first or last record.
    by_place: Option<Role>,
}

impl<'s> Reader<'s> {
    pub fn new(shape: &'s Shape) -> Self {
        let layout = &*shape.layout;
        let prepare = |kind: &crate::layout::Kind| Prepared {
            // `Shape` has refused a layout whose codes the encoding lacks.
            marks: kind
                .marks
                .iter()
                .map(|mark| (mark.at as usize, shape.encoding.encode(&mark.text).unwrap_or_default()))
                .collect(),
            spans: kind.fields.iter().map(|field| Span { start: field.start, end: field.end() }).collect(),
            varies: !kind.repeats.is_empty() || kind.fields.iter().any(|field| !field.when.is_empty()),
            by_place: Some(kind.role)
                .filter(|&role| kind.marks.is_empty() && kind.when.is_empty() && kind.group == 0 && role != Role::Data),
        };
        let kinds: Vec<Prepared> = layout.kinds.iter().map(prepare).collect();
        let mut order: Vec<u16> = (0..kinds.len() as u16).collect();
        order.sort_by_key(|&at| {
            let (kind, when) = (&kinds[usize::from(at)], &layout.kinds[usize::from(at)].when);
            std::cmp::Reverse((
                kind.by_place.is_some(),
                kind.marks.iter().map(|(_, bytes)| bytes.len()).sum::<usize>(),
                when.len(),
            ))
        });
        let fits = |at: u16, byte| {
            kinds[usize::from(at)].marks.iter().all(|(at, bytes)| *at > 0 || bytes.first() == Some(&byte))
        };
        let candidates: Vec<Vec<u16>> =
            (0..=255).map(|byte| order.iter().copied().filter(|&at| fits(at, byte)).collect()).collect();
        let alone = |&at: &u16| {
            let kind = &kinds[usize::from(at)];
            let first_byte = kind.marks.iter().all(|(at, bytes)| *at == 0 && bytes.len() == 1);
            first_byte && kind.by_place.is_none() && layout.kinds[usize::from(at)].when.is_empty()
        };
        Reader {
            shape,
            layout,
            codec: Codec::new(shape.encoding),
            settled: Box::new(std::array::from_fn(|byte| candidates[byte].first().copied().filter(alone))),
            by_first_byte: kinds.iter().flat_map(|kind| &kind.marks).any(|(at, _)| *at == 0),
            candidates,
            longest: layout.longest(),
            kinds,
            answers: vec![Default::default(); layout.conditions.len()],
            value: RefCell::default(),
            needed_earlier: Cell::new(false),
        }
    }

    /// Moves the cursor past a record.
    #[inline(always)]
    pub fn pass(&self, record: &Record, cursor: &mut Cursor) {
        cursor.pass(record.index, 1);
        for &(memory, field) in &record.kind.remembers {
            let value = cursor.memory[memory].get_or_insert_default();
            value.clear();
            // An unreadable value is remembered as blank; its own record has the finding.
            _ = self.put(record, field, value);
        }
    }

    /// Visits each whole record of a window, with its place and the cursor after it, and moves the window past them.
    /// A record of no kind is `None`. False means that `visit` asked to stop.
    #[inline(always)]
    pub fn each(
        &self,
        window: &mut Window,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Seen, Option<&Record>, &Cursor) -> bool,
    ) -> bool {
        loop {
            let frame = match self.next(*window, cursor, scratch) {
                Next::Found(frame) => frame,
                Next::Skip(count) => {
                    *window = window.skip(count);
                    continue;
                }
                Next::More => return true,
            };
            let record =
                frame.kind.map(|kind| self.lay(kind, &window.bytes[frame.start..], frame.length, cursor, scratch));
            match &record {
                Some(record) => self.pass(record, cursor),
                None => cursor.records += 1,
            }
            let go_on = visit(Seen { window: *window, frame }, record.as_ref(), cursor);
            *window = window.skip(frame.next);
            if !go_on {
                return false;
            }
        }
    }
}

/// A frame, and the window that starts with it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub window: Window<'a>,
    pub frame: Frame,
}
