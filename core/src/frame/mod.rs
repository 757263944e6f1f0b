//! From bytes to records. Nothing here judges a record: that is for `verify`.

pub mod content;
pub mod dialect;
pub mod fixed;
pub mod rows;
pub mod scan;
pub mod workbook;

use crate::host::Extent;
use serde::{Deserialize, Serialize};

/// Where a field's bytes are in its record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.range()]
    }
}

/// What a reader finds at the start of a window.
pub enum Next<T> {
    Found(T),
    /// Bytes that belong to no record, such as a byte order mark.
    Skip(usize),
    /// The window is used up, or holds only the start of a record.
    More,
}

/// All that a reader must know to go on from a record's start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cursor {
    /// Records of every kind so far.
    pub records: u64,
    /// The same by kind. A delimited file has one kind, its data rows.
    pub counts: Vec<u64>,
    /// Values of earlier records that rules refer to. `None` is one that a job which began midway cannot know.
    pub memory: Vec<Option<Vec<u8>>>,
    /// Bytes left in the current block of a blocked file.
    pub block_left: u32,
}

/// A run of whole records as it was verified. Later passes read a file part by part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub extent: Extent,
    pub cursor: Cursor,
}

impl Cursor {
    /// Counts records of one kind.
    #[inline(always)]
    pub fn pass(&mut self, kind: usize, count: usize) {
        self.records += count as u64;
        self.counts[kind] += count as u64;
    }

    /// Moves past a later range, which was counted from zero.
    pub fn append(&mut self, later: Cursor) {
        self.records += later.records;
        self.counts.iter_mut().zip(later.counts).for_each(|(count, more)| *count += more);
        self.memory
            .iter_mut()
            .zip(later.memory)
            .filter(|(_, later)| later.is_some())
            .for_each(|(own, later)| *own = later);
    }
}
