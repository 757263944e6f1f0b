//! The differences in file order, in blocks whose counts let a page find any of them under any filter.

use super::{
    pairing::Form,
    spill::{Entry, Partition, Spilled},
};
use crate::{
    host::{Blob, Host, Job, Result, Slice, Writer, read, run_jobs},
    report::{Difference, DifferenceKind},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const BLOCK: usize = 2048;

pub struct Differences {
    pub(super) form: Form,
    pub(super) volumes: Vec<Volume>,
}

#[derive(Serialize, Deserialize)]
pub struct Volume {
    pub(super) blob: Blob,
    blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
struct Block {
    range: Range<u64>,
    /// How many are missing, extra and changed, and then how many changed in each column.
    counts: Vec<u32>,
}

pub(super) fn kind(entry: &Entry) -> DifferenceKind {
    match entry.numbers {
        [_, 0] => DifferenceKind::Missing,
        [0, _] => DifferenceKind::Extra,
        _ => DifferenceKind::Changed,
    }
}

pub(super) fn changed_columns(entry: Entry) -> impl Iterator<Item = usize> {
    let values = Form::values(entry.records[0]).zip(Form::values(entry.records[1])).enumerate();
    values.filter(move |(_, (old, new))| old != new && kind(&entry) == DifferenceKind::Changed).map(|(at, _)| at)
}

pub async fn order(host: &dyn Host, unordered: Spilled, form: &Form) -> Result<Differences> {
    let volumes =
        run_jobs(host, unordered.partitions().map(|partition| Ordering { partition, columns: form.columns.len() }))
            .await?;
    unordered.discard(host);
    Ok(Differences { form: form.clone(), volumes })
}

#[derive(Serialize, Deserialize)]
pub struct Ordering {
    partition: Partition,
    columns: usize,
}

impl Job for Ordering {
    const NAME: &'static str = "order";
    type Done = Volume;

    fn gathers(&self) -> &[Slice] {
        &self.partition.0
    }

    async fn run(self, host: &dyn Host) -> Result<Volume> {
        let bytes = self.partition.load(host).await?;
        let mut order: Vec<(u64, u32)> =
            Entry::all(&bytes).map(|(at, entry)| (entry.numbers[usize::from(entry.numbers[0] == 0)], at)).collect();
        order.sort_unstable_by_key(|&(place, _)| place);
        let (mut writer, mut blocks) = (Writer::new(host), Vec::new());
        for block in order.chunks(BLOCK) {
            let (start, mut counts) = (writer.size(), vec![0; 3 + self.columns]);
            for entry in block.iter().filter_map(|&(_, at)| Entry::read(&bytes[at as usize..])) {
                counts[kind(&entry) as usize] += 1;
                changed_columns(entry).for_each(|column| counts[3 + column] += 1);
                entry.write(&mut writer.bytes);
            }
            blocks.push(Block { range: start..writer.size(), counts });
            writer.relieve().await?;
        }
        Ok(Volume { blob: writer.finish().await?, blocks })
    }
}

impl Differences {
    /// Up to `count` differences from number `first` on, among those of one kind or changed in one column, and how many there are of those.
    pub async fn page(
        &self,
        host: &dyn Host,
        only: Option<DifferenceKind>,
        column: Option<usize>,
        first: u64,
        count: usize,
    ) -> Result<(Vec<Difference>, u64)> {
        let wanted = |entry: &Entry| {
            only.is_none_or(|only| kind(entry) == only)
                && column.is_none_or(|column| changed_columns(*entry).any(|at| at == column))
        };
        let (mut page, mut before) = (Vec::new(), 0);
        for (blob, block) in
            self.volumes.iter().flat_map(|volume| volume.blocks.iter().map(|block| (volume.blob, block)))
        {
            let held = u64::from(match (only, column) {
                (None | Some(DifferenceKind::Changed), Some(column)) => {
                    block.counts.get(3 + column).copied().unwrap_or(0)
                }
                (Some(_), Some(_)) => 0,
                (Some(only), None) => block.counts[only as usize],
                (None, None) => block.counts[..3].iter().sum(),
            });
            if held > 0 && before + held > first && page.len() < count {
                let (bytes, room) = (read(host, blob, block.range.clone()).await?, count - page.len());
                let entries = Entry::all(&bytes).map(|(_, entry)| entry).filter(wanted);
                page.extend(
                    entries.skip(first.saturating_sub(before) as usize).take(room).map(|entry| self.describe(entry)),
                );
            }
            before += held;
        }
        Ok((page, before))
    }

    fn describe(&self, entry: Entry) -> Difference {
        let values = |record: &[u8]| {
            let values = Form::values(record).take(if record.is_empty() { 0 } else { self.form.columns.len() });
            values
                .enumerate()
                .map(|(at, value)| String::from_utf8_lossy(&self.form.show(at, value)).into_owned())
                .collect()
        };
        let [source_record, target_record] = entry.numbers.map(|place| Some(place).filter(|&place| place > 0));
        Difference {
            kind: kind(&entry),
            source_record,
            target_record,
            source: values(entry.records[0]),
            target: values(entry.records[1]),
            changed: changed_columns(entry).collect(),
        }
    }
}
