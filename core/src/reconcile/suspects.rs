//! The second pass: the records of buckets that differ are spilled, those of one key to one partition.

use super::{
    buckets::{Hashed, Side},
    pairing::Form,
    spill::{Dealer, Entry, Run, Spilled},
};
use crate::{
    frame::Part,
    host::{Blob, Host, Job, Result, batches, read_all, run_jobs},
    table::{
        Row, Rows,
        speller::{Speller, Spelling},
    },
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

const JOBS_A_SIDE: usize = 12;

/// Each entry holds a record's place and its row number, and the record itself on its side.
pub async fn gather(host: &dyn Host, sides: &[Side<'_>; 2], hashed: &Hashed, form: &Form) -> Result<Spilled> {
    let differing = hashed.differing.iter().filter(|&&differs| differs).count() as u64;
    let bytes = hashed.bytes + 24 * (sides[0].table.count + sides[1].table.count);
    let expected = (bytes / hashed.differing.len() as u64 + 1) * differing;
    let (partitions, mut jobs) = (Spilled::partitions_for(expected, host.job_bytes(expected)), Vec::new());
    for (at, side) in sides.iter().enumerate().filter(|_| differing > 0) {
        let parts: Vec<(Part, Blob)> =
            side.table.parts.iter().cloned().zip(hashed.labels[at].iter().copied()).collect();
        jobs.extend(batches(&parts, JOBS_A_SIDE).map(|parts| Gathering {
            side: at,
            rows: side.table.rows.clone(),
            parts: parts.to_vec(),
            speller: side.speller.clone(),
            form: form.clone(),
            differing: hashed.differing.iter().map(|&differs| u8::from(differs)).collect(),
            partitions,
        }));
    }
    let runs = run_jobs(host, jobs).await?.into_iter().flatten().collect();
    hashed.labels.iter().flatten().for_each(|&blob| host.discard(blob));
    Ok(Spilled { partitions, runs })
}

#[derive(Serialize, Deserialize)]
pub struct Gathering {
    side: usize,
    rows: Arc<Rows>,
    /// Each with its rows' buckets.
    parts: Vec<(Part, Blob)>,
    speller: Speller,
    form: Form,
    #[serde(with = "serde_bytes")]
    differing: Vec<u8>,
    partitions: usize,
}

impl Job for Gathering {
    const NAME: &'static str = "gather";
    type Done = Vec<Run>;

    fn reads(&self) -> Vec<Blob> {
        self.parts.iter().map(|(_, labels)| *labels).chain([self.rows.blob()]).collect()
    }

    async fn run(self, host: &dyn Host) -> Result<Vec<Run>> {
        let (mut dealer, mut spelling, mut record) =
            (Dealer::new(self.partitions), Spelling::new(&self.speller), Vec::new());
        for (part, labels) in &self.parts {
            let labels = read_all(host, *labels).await?;
            let mut suspect =
                labels.as_chunks().0.iter().map(|label| self.differing[usize::from(u16::from_le_bytes(*label))] != 0);
            if !suspect.clone().any(|suspect| suspect) {
                continue;
            }
            let mut scan = self.rows.scan(host, part);
            loop {
                let visit = |row: &Row| {
                    if suspect.next() == Some(true) {
                        record.clear();
                        self.speller.spell(row, &mut record, &mut spelling, None);
                        let mut records: [&[u8]; 2] = [&[], &[]];
                        records[self.side] = &record;
                        let partition = (xxh3_64(self.form.key(&record)) % self.partitions as u64) as usize;
                        dealer.deal(partition, Entry { numbers: [row.record, row.number], records });
                    }
                };
                match scan.next(visit).await? {
                    true if dealer.is_full() => dealer.flush(host).await?,
                    true => {}
                    false => break,
                }
            }
        }
        dealer.finish(host).await
    }
}
