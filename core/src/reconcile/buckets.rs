//! The first pass: each record's 128-bit hash is added to a bucket for the source and subtracted for the target.

use crate::{
    fields::decimal::Sum,
    frame::Part,
    host::{Blob, Host, Job, Result, Writer, batches, run_jobs},
    table::{
        Lines, Rows, Table, Visit,
        speller::{Speller, Spelling},
    },
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_128;

/// As many as a record's two-byte label can name.
const MOST_BUCKETS: u64 = 1 << 16;
/// Each job's buckets are a megabyte, so there are few jobs however large the files are.
const JOBS_A_SIDE: usize = 12;

pub struct Side<'t> {
    pub table: &'t Table,
    pub speller: Speller,
    pub amount: Option<usize>,
}

pub struct Hashed {
    /// By bucket, whether the sides differ there.
    pub differing: Vec<bool>,
    pub amounts: [Sum; 2],
    pub spellings: [Spelling; 2],
    /// By side and part: the bucket of each row, so that the second pass can skip the others unread.
    pub labels: [Vec<Blob>; 2],
    /// The size of all the records as spelled.
    pub bytes: u64,
    /// The place of each side's last row.
    pub last_records: [u64; 2],
}

impl Hashed {
    pub fn differs(&self) -> bool {
        self.differing.contains(&true)
    }
}

/// Hashes both sides, again if the whole of a column votes for another convention than its first rows did.
pub async fn hash(host: &dyn Host, sides: &mut [Side<'_>; 2]) -> Result<Hashed> {
    let count = sides[0].table.count.max(sides[1].table.count).next_power_of_two().min(MOST_BUCKETS) as usize;
    for side in sides.iter_mut().filter(|side| side.table.parts.len() > 1 && !side.table.rows.is_typed()) {
        let (mut spelling, mut record) = (Spelling::new(&side.speller), Vec::new());
        side.table
            .rows
            .scan(host, &side.table.parts[0])
            .next(|row| _ = side.speller.spell(row, &mut record, &mut spelling, None))
            .await?;
        side.speller.settle(&spelling);
    }
    loop {
        let jobs = sides.iter().enumerate().flat_map(|(at, side)| {
            let job = move |parts: &[Part]| Hashing {
                rows: side.table.rows.clone(),
                parts: parts.to_vec(),
                speller: side.speller.clone(),
                amount: side.amount,
                buckets: count,
            };
            batches(&side.table.parts, JOBS_A_SIDE).map(move |parts| (at, job(parts)))
        });
        let (owners, jobs): (Vec<usize>, Vec<Hashing>) = jobs.unzip();
        let spellings = [0, 1].map(|at| Spelling::new(&sides[at].speller));
        let mut hashed = Hashed {
            differing: Vec::new(),
            amounts: Default::default(),
            spellings,
            labels: Default::default(),
            bytes: 0,
            last_records: [0; 2],
        };
        let mut buckets = vec![0u128; count];
        for (side, done) in owners.into_iter().zip(run_jobs(host, jobs).await?) {
            for (bucket, sum) in
                buckets.iter_mut().zip(done.buckets.as_chunks().0.iter().map(|sum| u128::from_le_bytes(*sum)))
            {
                *bucket = if side == 0 { bucket.wrapping_add(sum) } else { bucket.wrapping_sub(sum) };
            }
            hashed.amounts[side].merge(done.amount);
            hashed.spellings[side].merge(done.spelling);
            hashed.labels[side].extend(done.labels);
            hashed.bytes += done.bytes;
            hashed.last_records[side] = hashed.last_records[side].max(done.last_record);
        }
        hashed.differing = buckets.into_iter().map(|sum| sum != 0).collect();
        if [0, 1].map(|at| sides[at].speller.settle(&hashed.spellings[at])) == [false; 2] {
            return Ok(hashed);
        }
        hashed.labels.iter().flatten().for_each(|&blob| host.discard(blob));
    }
}

#[derive(Serialize, Deserialize)]
pub struct Hashing {
    rows: Arc<Rows>,
    parts: Vec<Part>,
    speller: Speller,
    amount: Option<usize>,
    buckets: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Sums {
    #[serde(with = "serde_bytes")]
    buckets: Vec<u8>,
    amount: Sum,
    spelling: Spelling,
    labels: Vec<Blob>,
    bytes: u64,
    last_record: u64,
}

impl Job for Hashing {
    const NAME: &'static str = "hash";
    type Done = Sums;

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Sums> {
        let mut sums = Sums {
            buckets: Vec::new(),
            amount: Sum::default(),
            spelling: Spelling::new(&self.speller),
            labels: Vec::new(),
            bytes: 0,
            last_record: 0,
        };
        let (mut buckets, mut lines) = (Buckets { sums: vec![0; self.buckets], hashes: Vec::new() }, Lines::default());
        let (mut records, mut ends) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let (mut scan, mut labels) = (self.rows.scan(host, part), Writer::new(host));
            loop {
                // Hashing a row just after it was written would stall on those writes, so single rows wait their turn.
                let mut waiting = |records: &mut Vec<u8>, ends: &mut Vec<usize>, lines: Option<&Lines>| {
                    let starts = [0].into_iter().chain(ends.iter().copied());
                    let singles = starts.zip(ends.iter()).map(|(start, &end)| &records[start..end]);
                    sums.bytes += buckets.add(singles, &mut labels.bytes);
                    sums.bytes += lines.map_or(0, |lines| buckets.add(lines.iter(), &mut labels.bytes));
                    records.clear();
                    ends.clear();
                };
                let visit = |found: Visit| match found {
                    Visit::Row(row) => {
                        let amount = self.speller.spell(row, &mut records, &mut sums.spelling, self.amount);
                        amount.into_iter().for_each(|amount| sums.amount.add(amount));
                        ends.push(records.len());
                        sums.last_record = row.record;
                    }
                    Visit::Batch(batch) => {
                        sums.amount.merge(self.speller.spell_batch(batch, &mut lines, &mut sums.spelling, self.amount));
                        waiting(&mut records, &mut ends, Some(&lines));
                        sums.last_record = batch.row(batch.count - 1, |row| row.record);
                    }
                };
                if !scan.next_batches(visit).await? {
                    break;
                }
                waiting(&mut records, &mut ends, None);
                labels.relieve().await?;
            }
            sums.labels.push(labels.finish().await?);
        }
        sums.buckets = buckets.sums.into_iter().flat_map(u128::to_le_bytes).collect();
        Ok(sums)
    }
}

struct Buckets {
    sums: Vec<u128>,
    hashes: Vec<u128>,
}

impl Buckets {
    /// Adds each record's hash to its bucket, and notes which that is. It gives their size.
    #[inline(never)]
    fn add<'r>(&mut self, records: impl Iterator<Item = &'r [u8]>, labels: &mut Vec<u8>) -> u64 {
        let (mut size, last) = (0, self.sums.len() - 1);
        self.hashes.clear();
        self.hashes.extend(records.inspect(|record| size += record.len() as u64).map(xxh3_128));
        // The buckets outgrow the cache. A loop this short lets the processor wait for many of them at once.
        let bucket = |hash: &u128| (hash >> 96) as usize & last;
        self.hashes.iter().for_each(|hash| self.sums[bucket(hash)] = self.sums[bucket(hash)].wrapping_add(*hash));
        labels.extend(self.hashes.iter().flat_map(|hash| (bucket(hash) as u16).to_le_bytes()));
        size
    }
}
