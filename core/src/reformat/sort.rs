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
    host::{Blob, Host, Job, Result, Writer},
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::{ops::Range, sync::Arc};

const NUMBER: usize = size_of::<u64>();
const LENGTH: usize = size_of::<u32>();
const RUN_BYTES: usize = 32 << 20;
/// The start of a key, which nearly always decides without a look at the entry.
const PREFIX: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub blob: Blob,
    /// The key with its number, and the offset, of the first entry and of one every so often.
    index: Vec<(ByteBuf, u64)>,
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

    pub async fn take_run(&mut self, host: &dyn Host, file_size: u64) -> Result<Option<Run>> {
        if self.handles.is_empty() {
            return Ok(None);
        }
        self.sort(false);
        let stride = (host.job_bytes(file_size) / 4).min((self.width as u64 * 64).max(32 << 10));
        let (mut writer, mut index, mut offset, mut due) = (Writer::new(host), Vec::new(), 0, 0);
        for handle in &self.handles {
            let entry = self.entry(start_of(handle));
            if offset >= due {
                index.push((ByteBuf::from(&entry[..self.width + NUMBER]), offset));
                due = offset + stride;
                writer.relieve().await?;
            }
            scan::extend(&mut writer.bytes, entry);
            offset += entry.len() as u64;
        }
        self.bytes.clear();
        self.handles.clear();
        Ok(Some(Run { blob: writer.finish().await?, index }))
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
        let ends = run.index.iter().skip(1).map(|(_, offset)| *offset).chain([run.blob.size]);
        marks.extend(run.index.iter().zip(ends).map(|((key, start), end)| (key, end - start)));
    }
    marks.sort_unstable();
    let (share, mut held) = (host.job_bytes(runs.iter().map(|run| run.blob.size).sum()), u64::MAX);
    marks.retain(|&(_, bytes)| {
        let starts = held >= share;
        held = bytes + if starts { 0 } else { held };
        starts
    });
    let merging = |at: usize| {
        let (low, high) = (marks[at].0, marks.get(at + 1).map(|&(key, _)| key));
        let slice = |run: &Run| {
            let start = run.index[run.index.partition_point(|(key, _)| key <= low).saturating_sub(1)].1;
            let end = high.and_then(|high| run.index.get(run.index.partition_point(|(key, _)| key < high)));
            (run.blob, start..end.map_or(run.blob.size, |(_, offset)| *offset))
        };
        let slices = runs.iter().map(slice).filter(|(_, range)| !range.is_empty()).collect();
        Merging { recipe: recipe.clone(), slices, low: low.clone(), high: high.cloned() }
    };
    (0..marks.len()).map(merging).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Merging {
    recipe: Arc<Recipe>,
    /// Each holds its run's entries from `low` up to `high`, and a few on either side.
    slices: Vec<(Blob, Range<u64>)>,
    low: ByteBuf,
    high: Option<ByteBuf>,
}

impl Job for Merging {
    const NAME: &'static str = "merge";
    type Done = Made;

    fn reads(&self) -> Vec<Blob> {
        self.slices.iter().map(|(blob, _)| *blob).collect()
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
        for handle in &pile.handles {
            let entry = pile.entry(start_of(handle));
            let record = u64::from_be_bytes(entry[pile.width..keyed].try_into().unwrap_or_default());
            engine.deliver(&entry[keyed + LENGTH..], Place { record, ..Place::default() });
            if Made::is_due(&engine) {
                made.take(host, &mut engine).await?;
            }
        }
        made.finish(host, engine).await
    }
}
