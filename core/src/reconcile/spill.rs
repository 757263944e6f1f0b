//! Deals entries into partitions that each fit in memory, through blobs that the host keeps.

use crate::host::{Blob, Host, Result, Slice};
use serde::{Deserialize, Serialize};

/// What a job holds before it hands a run to the host.
const RUN_BYTES: usize = 12 << 20;
/// A partition holds this many times a host's `job_bytes`.
const JOBS_WORTH: u64 = 3;

/// Some entries of every partition, in one blob.
#[derive(Serialize, Deserialize)]
pub struct Run {
    blob: Blob,
    ends: Vec<u64>,
}

/// A partition's entries, wherever they are.
#[derive(Serialize, Deserialize)]
pub struct Partition(pub Vec<Slice>);

pub struct Spilled {
    pub partitions: usize,
    pub runs: Vec<Run>,
}

pub struct Dealer {
    hands: Vec<Vec<u8>>,
    held: usize,
    runs: Vec<Run>,
}

/// A few numbers, and the bytes of one or two spelled records.
#[derive(Clone, Copy)]
pub struct Entry<'b> {
    pub numbers: [u64; 2],
    pub records: [&'b [u8]; 2],
}

impl<'b> Entry<'b> {
    const HEAD: usize = 24;

    pub fn size(&self) -> usize {
        Self::HEAD + self.records[0].len() + self.records[1].len()
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let lengths = self.records[0].len() as u64 | (self.records[1].len() as u64) << 32;
        out.extend_from_slice([self.numbers[0], self.numbers[1], lengths].map(u64::to_le_bytes).as_flattened());
        self.records.iter().for_each(|record| out.extend_from_slice(record));
    }

    /// The entry that `bytes` starts with.
    pub fn read(bytes: &'b [u8]) -> Option<Entry<'b>> {
        let (head, rest) = bytes.split_first_chunk::<24>()?;
        let [a, b, lengths] = std::array::from_fn(|at| u64::from_le_bytes(head.as_chunks().0[at]));
        let (first, rest) = rest.split_at_checked(lengths as u32 as usize)?;
        Some(Entry { numbers: [a, b], records: [first, rest.get(..(lengths >> 32) as usize)?] })
    }

    /// Each entry, with where it starts.
    pub fn all(bytes: &'b [u8]) -> impl Iterator<Item = (u32, Entry<'b>)> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let entry = Entry::read(&bytes[at..])?;
            at += entry.size();
            Some(((at - entry.size()) as u32, entry))
        })
    }
}

impl Dealer {
    pub fn new(partitions: usize) -> Self {
        Dealer { hands: vec![Vec::new(); partitions], held: 0, runs: Vec::new() }
    }

    pub fn deal(&mut self, partition: usize, entry: Entry) {
        let last = self.hands.len() - 1;
        entry.write(&mut self.hands[partition.min(last)]);
        self.held += entry.size();
    }

    pub fn is_full(&self) -> bool {
        self.held >= RUN_BYTES
    }

    pub async fn flush(&mut self, host: &dyn Host) -> Result<()> {
        let (mut bytes, mut ends) = (Vec::with_capacity(std::mem::take(&mut self.held)), Vec::new());
        let partitions = self.hands.len();
        for hand in &mut self.hands {
            bytes.append(hand);
            // Its room is kept for the next run, unless it took far more than its share of this one.
            hand.shrink_to(3 * RUN_BYTES / partitions);
            ends.push(bytes.len() as u64);
        }
        if !bytes.is_empty() {
            let most = partitions as u64 * JOBS_WORTH * host.job_bytes(u64::MAX);
            self.runs.push(Run { blob: host.spill(&bytes, most).await?, ends });
        }
        Ok(())
    }

    pub async fn finish(mut self, host: &dyn Host) -> Result<Vec<Run>> {
        self.flush(host).await.map(|()| self.runs)
    }
}

impl Spilled {
    /// How many partitions these bytes need.
    pub fn partitions_for(bytes: u64, job_bytes: u64) -> usize {
        bytes.div_ceil(JOBS_WORTH * job_bytes).clamp(1, 4096) as usize
    }

    /// The partitions that hold something, in order.
    pub fn partitions(&self) -> impl Iterator<Item = Partition> {
        let slice =
            |run: &Run, at: usize| (run.blob, at.checked_sub(1).map_or(0, |before| run.ends[before])..run.ends[at]);
        let partition = move |at| {
            Partition(self.runs.iter().map(|run| slice(run, at)).filter(|(_, range)| !range.is_empty()).collect())
        };
        (0..self.partitions).map(partition).filter(|partition| !partition.0.is_empty())
    }

    pub fn size(&self) -> u64 {
        self.runs.iter().map(|run| run.blob.size).sum()
    }

    pub fn largest(&self) -> u64 {
        self.partitions().map(|partition| partition.size()).max().unwrap_or(0)
    }

    pub fn discard(self, host: &dyn Host) {
        self.runs.iter().for_each(|run| host.discard(run.blob));
    }
}

impl Partition {
    fn size(&self) -> u64 {
        self.0.iter().map(|(_, range)| range.end - range.start).sum()
    }

    pub async fn load(&self, host: &dyn Host) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size() as usize);
        host.gather(&self.0, &mut bytes).await.map(|()| bytes)
    }
}
