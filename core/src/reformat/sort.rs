//! Sorts in flat memory. Jobs sort their records into runs; others each merge one range of keys from all the runs.
//!
//! An entry is a record's sortable key, its number, its length and its bytes. The number makes every key unique,
//! so the sort is stable and ranges are even, however many keys are equal.

use super::{
    engine::Engine,
    jobs::Made,
    program::{Key, Program},
    recipe::Recipe,
};
use crate::{
    findings::Place,
    frame::scan,
    host::{Blob, Host, Job, Result, Slice},
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::sync::Arc;

const NUMBER: usize = size_of::<u64>();
const LENGTH: usize = size_of::<u32>();
const RUN_BYTES: usize = 32 << 20;
const PIECE: usize = 4 << 20;
const AHEAD: usize = 16;
/// The start of a key, which nearly always decides without a look at the entry.
const PREFIX: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Run {
    /// Each starts at an entry of the index.
    pub pieces: Vec<Blob>,
    /// The key with its number, and the offset, of the first entry and of one every so often.
    index: Vec<(ByteBuf, u64)>,
}

impl Run {
    pub fn size(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.size).sum()
    }

    /// What holds the entries from `low` up to `high`, and a few on either side.
    fn slices(&self, low: &ByteBuf, high: Option<&ByteBuf>) -> impl Iterator<Item = Slice> {
        let start = self.index[self.index.partition_point(|(key, _)| key <= low).saturating_sub(1)].1;
        let end = high.and_then(|high| self.index.get(self.index.partition_point(|(key, _)| key < high)));
        let (wanted, mut before) = ([start, end.map_or(u64::MAX, |(_, offset)| *offset)], 0);
        self.pieces.iter().filter_map(move |&piece| {
            let [from, to] = wanted.map(|at| at.saturating_sub(before).min(piece.size));
            before += piece.size;
            (from < to).then_some((piece, from..to))
        })
    }
}

/// The first `PREFIX` bytes of an entry's key, then where the entry is.
type Handle = [u64; 3];

/// Entries in memory.
pub struct Pile {
    width: usize,
    bytes: Vec<u8>,
    handles: Vec<Handle>,
}

pub fn entry_bytes(program: &Program, record: usize) -> usize {
    Pile::new(program).width + NUMBER + LENGTH + record
}

impl Pile {
    pub fn new(program: &Program) -> Pile {
        Pile { width: program.keys.iter().map(Key::width).sum(), bytes: Vec::new(), handles: Vec::new() }
    }

    /// Makes room for the entries of this much input at once, since growing would copy them.
    pub fn expect(&mut self, input: u64) {
        self.bytes.reserve((2 * input).min(RUN_BYTES as u64 + PIECE as u64) as usize);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.bytes.len() >= RUN_BYTES
    }

    #[inline]
    pub fn add(&mut self, engine: &mut Engine, record: &[u8], number: u64) {
        let start = self.bytes.len();
        engine.key(record, &mut self.bytes);
        self.bytes.extend_from_slice(&number.to_be_bytes());
        self.bytes.extend_from_slice(&(record.len() as u32).to_le_bytes());
        scan::extend(&mut self.bytes, record);
        self.handles.push(self.handle(start));
    }

    #[inline]
    fn handle(&self, start: usize) -> Handle {
        let mut bytes = [0; PREFIX + 4];
        scan::copy(&mut bytes, &self.bytes[start..start + self.width.min(PREFIX)]);
        bytes[PREFIX..].copy_from_slice(&(start as u32).to_be_bytes());
        std::array::from_fn(|at| u64::from_be_bytes(bytes.as_chunks().0[at]))
    }

    #[inline]
    fn entry(&self, start: usize) -> &[u8] {
        let data = start + self.width + NUMBER + LENGTH;
        let length = u32::from_le_bytes(self.bytes[data - LENGTH..data].try_into().unwrap_or_default());
        &self.bytes[start..data + length as usize]
    }

    /// Entries of equal keys lie in the order of their numbers, so their places decide. `runs` are already in order.
    fn sort(&mut self, runs: bool) {
        let (bytes, width) = (&self.bytes, self.width);
        let parts = |handle: &Handle| (u128::from(handle[0]) << 64 | u128::from(handle[1]), handle[2]);
        match runs {
            true => self.handles.sort_by_key(parts),
            false => self.handles.sort_unstable_by_key(parts),
        }
        if width > PREFIX {
            let rest = |handle: &Handle| &bytes[start_of(handle)..][PREFIX..width];
            let alike = self.handles.chunk_by_mut(|a, b| (a[0], a[1], a[2] >> 32) == (b[0], b[1], b[2] >> 32));
            alike.for_each(|alike| alike.sort_by_key(rest));
        }
    }

    /// The entries lie far apart. Finding several before any is used lets the processor wait for them at once.
    #[inline]
    fn entries(&self, handles: &[Handle]) -> impl Iterator<Item = &[u8]> {
        handles.chunks(AHEAD).flat_map(|handles| {
            let entry = |at| handles.get(at).map_or(&[][..], |handle| self.entry(start_of(handle)));
            std::array::from_fn::<_, AHEAD, _>(entry).into_iter().take(handles.len())
        })
    }

    /// Appends entries until they come to `bytes`, and gives the handles that are left.
    /// A browser optimises a function only between calls, so this loop is one of its own.
    #[inline(never)]
    fn copy_out<'h>(&self, handles: &'h [Handle], bytes: usize, out: &mut Vec<u8>) -> &'h [Handle] {
        let (end, mut taken) = (out.len() + bytes, 0);
        _ = self.entries(handles).any(|entry| {
            scan::extend(out, entry);
            taken += 1;
            out.len() >= end
        });
        &handles[taken..]
    }

    pub async fn take_run(&mut self, host: &dyn Host, file_size: u64) -> Result<Option<Run>> {
        if self.handles.is_empty() {
            return Ok(None);
        }
        self.sort(false);
        let job_bytes = host.job_bytes(file_size);
        let stride = (job_bytes / 4).min((self.width as u64 * 64).max(32 << 10));
        let (mut run, mut left) = (Run { pieces: Vec::new(), index: Vec::new() }, &self.handles[..]);
        let mut piece = Vec::with_capacity(self.bytes.len().min(2 * PIECE));
        while let Some(first) = left.first() {
            let key = &self.bytes[start_of(first)..][..self.width + NUMBER];
            run.index.push((ByteBuf::from(key), run.size() + piece.len() as u64));
            left = self.copy_out(left, stride as usize, &mut piece);
            if left.is_empty() || piece.len() as u64 >= job_bytes.min(PIECE as u64) {
                run.pieces.push(host.spill(&piece, file_size + file_size / 2).await?);
                piece.clear();
            }
        }
        self.bytes.clear();
        self.handles.clear();
        Ok(Some(run))
    }
}

#[inline]
fn start_of(handle: &Handle) -> usize {
    handle[2] as u32 as usize
}

/// Jobs for ranges of keys of about equal size, in order.
pub fn merges(host: &dyn Host, recipe: &Arc<Recipe>, runs: &[Run]) -> Vec<Merging> {
    let mut marks: Vec<(&ByteBuf, u64)> = Vec::new();
    for run in runs {
        let ends = run.index.iter().skip(1).map(|(_, offset)| *offset).chain([run.size()]);
        marks.extend(run.index.iter().zip(ends).map(|((key, start), end)| (key, end - start)));
    }
    marks.sort_unstable();
    let (share, mut held) = (host.job_bytes(runs.iter().map(Run::size).sum()), u64::MAX);
    marks.retain(|&(_, bytes)| {
        let starts = held >= share;
        held = bytes + if starts { 0 } else { held };
        starts
    });
    let merging = |at: usize| {
        let (low, high) = (marks[at].0, marks.get(at + 1).map(|&(key, _)| key));
        let slices = runs.iter().flat_map(|run| run.slices(low, high)).collect();
        Merging { recipe: recipe.clone(), slices, low: low.clone(), high: high.cloned() }
    };
    (0..marks.len()).map(merging).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Merging {
    recipe: Arc<Recipe>,
    slices: Vec<Slice>,
    low: ByteBuf,
    high: Option<ByteBuf>,
}

impl Job for Merging {
    const NAME: &'static str = "merge";
    type Done = Made;

    fn gathers(&self) -> &[Slice] {
        &self.slices
    }

    async fn run(self, host: &dyn Host) -> Result<Made> {
        let program = self.recipe.program()?;
        let (mut pile, mut engine, mut made) =
            (Pile::new(&program), Engine::new(&program, &self.recipe), Made::default());
        let keyed = pile.width + NUMBER;
        pile.bytes.reserve(self.slices.iter().map(|(_, range)| (range.end - range.start) as usize).sum());
        host.gather(&self.slices, &mut pile.bytes).await?;
        let mut start = 0;
        for (_, range) in &self.slices {
            let (end, first) = (start + (range.end - range.start) as usize, pile.handles.len());
            while start < end {
                pile.handles.push(pile.handle(start));
                start += pile.entry(start).len();
            }
            let below = |bound: &[u8]| {
                first + pile.handles[first..].partition_point(|handle| pile.bytes[start_of(handle)..][..keyed] < *bound)
            };
            let (low, high) = (below(&self.low), self.high.as_ref().map_or(pile.handles.len(), |high| below(high)));
            pile.handles.truncate(high);
            pile.handles.drain(first..low);
        }
        pile.sort(true);
        for entry in pile.entries(&pile.handles) {
            let record = u64::from_be_bytes(entry[pile.width..keyed].try_into().unwrap_or_default());
            engine.deliver(&entry[keyed + LENGTH..], Place { record, ..Place::default() });
            if Made::is_due(&engine) {
                made.take(host, &mut engine).await?;
            }
        }
        made.finish(host, engine).await
    }
}
