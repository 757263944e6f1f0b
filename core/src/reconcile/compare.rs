//! Compares the suspects of one partition exactly: equal records cancel, and what is left pairs by key.

use super::{
    causes::Causes,
    pairing::Form,
    spill::{Dealer, Entry, Partition, Run, Spilled},
};
use crate::{
    fields::decimal::{Decimal, Sum},
    host::{Host, Job, Result, Slice, run_jobs},
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub missing: u64,
    pub extra: u64,
    pub changed: u64,
    /// What missing, extra and changed records each add to source minus target.
    pub amounts: [Sum; 3],
    pub by_column: Vec<u64>,
    pub causes: Causes,
}

impl Tally {
    fn new(form: &Form) -> Self {
        Tally { by_column: vec![0; form.columns.len()], causes: Causes::new(form), ..Tally::default() }
    }

    fn merge(&mut self, other: Tally) {
        (self.missing, self.extra, self.changed) =
            (self.missing + other.missing, self.extra + other.extra, self.changed + other.changed);
        self.amounts.iter_mut().zip(other.amounts).for_each(|(own, other)| own.merge(other));
        self.by_column.iter_mut().zip(other.by_column).for_each(|(own, other)| *own += other);
        self.causes.merge(other.causes);
    }
}

/// Gives the differences, spilled by their place. Each entry holds the place and the record on each side, or 0 and nothing.
/// `records` is the last place on each side.
pub async fn compare(host: &dyn Host, suspects: Spilled, form: &Form, records: [u64; 2]) -> Result<(Tally, Spilled)> {
    let partitions = 2 * Spilled::partitions_for(suspects.size(), host.job_bytes(suspects.size()));
    let jobs = suspects.partitions().map(|partition| Comparing { partition, form: form.clone(), records, partitions });
    let (mut tally, mut runs) = (Tally::new(form), Vec::new());
    for (more, spilled) in run_jobs(host, jobs).await? {
        tally.merge(more);
        runs.extend(spilled);
    }
    suspects.discard(host);
    Ok((tally, Spilled { partitions, runs }))
}

#[derive(Serialize, Deserialize)]
pub struct Comparing {
    partition: Partition,
    form: Form,
    records: [u64; 2],
    partitions: usize,
}

#[derive(Clone, Copy)]
struct Suspect<'b> {
    bytes: &'b [u8],
    side: usize,
    place: u64,
    row: u64,
}

impl<'b> Suspect<'b> {
    fn of(entry: Entry<'b>) -> Self {
        let side = usize::from(entry.records[0].is_empty());
        Suspect { bytes: entry.records[side], side, place: entry.numbers[0], row: entry.numbers[1] }
    }
}

impl Job for Comparing {
    const NAME: &'static str = "compare";
    type Done = (Tally, Vec<Run>);

    fn gathers(&self) -> &[Slice] {
        &self.partition.0
    }

    async fn run(self, host: &dyn Host) -> Result<Self::Done> {
        let (bytes, form) = (self.partition.load(host).await?, &self.form);
        let mut order: Vec<(u64, u32)> =
            Entry::all(&bytes).map(|(at, entry)| (xxh3_64(form.key(Suspect::of(entry).bytes)), at)).collect();
        order.sort_unstable_by_key(|&(hash, _)| hash);
        let (mut tally, mut dealer) = (Tally::new(form), Dealer::new(self.partitions));
        let (mut suspects, mut left) = (Vec::new(), [Vec::new(), Vec::new()]);
        for alike in order.chunk_by(|a, b| a.0 == b.0) {
            suspects.clear();
            suspects.extend(alike.iter().filter_map(|&(_, at)| Entry::read(&bytes[at as usize..])).map(Suspect::of));
            // By content, so that the order of the files never changes which records pair.
            suspects.sort_unstable_by_key(|suspect| (suspect.bytes, suspect.side, suspect.place));
            for same_key in suspects.chunk_by(|a, b| a.bytes == b.bytes || form.key(a.bytes) == form.key(b.bytes)) {
                left.iter_mut().for_each(Vec::clear);
                for equal in same_key.chunk_by(|a, b| a.bytes == b.bytes) {
                    let (sources, targets) = equal.split_at(equal.partition_point(|suspect| suspect.side == 0));
                    let matched = sources.len().min(targets.len());
                    tally.causes.doubled += if matched > 0 { (targets.len() - matched) as u64 } else { 0 };
                    left[0].extend_from_slice(&sources[matched..]);
                    left[1].extend_from_slice(&targets[matched..]);
                }
                for at in 0..left[0].len().max(left[1].len()) {
                    self.note([left[0].get(at), left[1].get(at)], &mut tally, &mut dealer);
                }
            }
            if dealer.is_full() {
                dealer.flush(host).await?;
            }
        }
        Ok((tally, dealer.finish(host).await?))
    }
}

impl Comparing {
    fn note(&self, pair: [Option<&Suspect>; 2], tally: &mut Tally, dealer: &mut Dealer) {
        let entry = Entry {
            numbers: pair.map(|side| side.map_or(0, |suspect| suspect.place)),
            records: pair.map(|side| side.map_or(&[][..], |suspect| suspect.bytes)),
        };
        let kind = match pair {
            [Some(source), Some(target)] => {
                let values = Form::values(source.bytes).zip(Form::values(target.bytes));
                values.zip(&mut tally.by_column).for_each(|((old, new), count)| *count += u64::from(old != new));
                tally.causes.changed(&self.form, source.place, entry.records);
                tally.changed += 1;
                2
            }
            [Some(alone), None] | [None, Some(alone)] => {
                tally.causes.alone(alone.side, alone.place, alone.row, alone.bytes);
                *if alone.side == 0 { &mut tally.missing } else { &mut tally.extra } += 1;
                alone.side
            }
            [None, None] => return,
        };
        let amount = |side: usize| Decimal::parse(Form::values(entry.records[side]).nth(self.form.amount?)?);
        [amount(0), amount(1).map(Decimal::negated)]
            .into_iter()
            .flatten()
            .for_each(|amount| tally.amounts[kind].add(amount));
        // The first half of the partitions is the source's places, and the second those of extra records.
        let (side, half) = (usize::from(pair[0].is_none()), self.partitions / 2);
        let share = u128::from(entry.numbers[side]) * half as u128 / (u128::from(self.records[side]) + 1);
        dealer.deal(side * half + (share as usize).min(half - 1), entry);
    }
}
