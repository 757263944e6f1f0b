//! A summary of each column, and the columns that could be a key.

use super::{Rowset, filled};
use crate::{
    Run,
    fields::{
        decimal::{Decimal, Sum},
        trim,
    },
    frame::Part,
    host::{Blob, Host, Job, Result, Stage, batches, run_jobs},
    plan::words,
    report::data,
    table::{ColumnType, Row, Rows},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};
use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64};

/// Different values counted for a column. Past that, only values that are common survive, with counts that are too low.
const COUNTED: usize = 512;
const COMMONEST: usize = 5;
/// Rows in which a proposed key must not repeat, and columns that are tried.
const KEY_ROWS: usize = 100_000;
const KEY_COLUMNS: usize = 24;

data! {
    /// What a column holds.
    pub struct ColumnSummary {
        /// Rows with no value.
        pub blanks: u64,
        /// By number if every value is one, else by text.
        pub minimum: Option<String>,
        /// Likewise.
        pub maximum: Option<String>,
        /// Only if every value is a number.
        pub total: Option<String>,
        /// The commonest values and their counts.
        pub commonest: Vec<(String, u64)>,
        /// If not, the column has so many values that each count is only a lower bound.
        pub exact: bool,
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    blanks: u64,
    texts: Option<(Vec<u8>, Vec<u8>)>,
    numbers: Option<(Decimal, Decimal)>,
    sum: Sum,
    has_text: bool,
    counts: HashMap<Vec<u8>, u64, Xxh3DefaultBuilder>,
    inexact: bool,
}

impl Tally {
    fn add(&mut self, value: &[u8]) {
        if value.is_empty() {
            return self.blanks += 1;
        }
        self.widen(value);
        match (!self.has_text).then(|| Decimal::parse(value)).flatten() {
            Some(number) => {
                self.sum.add(number);
                self.widen_numbers((number, number));
            }
            None => self.has_text = true,
        }
        self.count(value, 1);
    }

    fn widen(&mut self, value: &[u8]) {
        let (least, most) = self.texts.get_or_insert_with(|| (value.to_vec(), value.to_vec()));
        if value < &least[..] {
            value.clone_into(least);
        } else if value > &most[..] {
            value.clone_into(most);
        }
    }

    fn widen_numbers(&mut self, (low, high): (Decimal, Decimal)) {
        self.numbers = Some(self.numbers.map_or((low, high), |(least, most)| (least.min(low), most.max(high))));
    }

    /// Misra and Gries: when the table is full, every count pays one.
    fn count(&mut self, value: &[u8], times: u64) {
        match self.counts.get_mut(value) {
            Some(count) => *count += times,
            None => _ = self.counts.insert(value.to_vec(), times),
        }
        while self.counts.len() > COUNTED {
            let least = self.counts.values().copied().min().unwrap_or(1);
            self.counts.retain(|_, count| (*count -= least, *count > 0).1);
            self.inexact = true;
        }
    }

    fn merge(&mut self, other: Tally) {
        self.blanks += other.blanks;
        other.texts.iter().flat_map(|(least, most)| [least, most]).for_each(|value| self.widen(value));
        other.numbers.into_iter().for_each(|numbers| self.widen_numbers(numbers));
        self.sum.merge(other.sum);
        (self.has_text, self.inexact) = (self.has_text | other.has_text, self.inexact | other.inexact);
        other.counts.into_iter().for_each(|(value, times)| self.count(&value, times));
    }

    fn summary(self, may_be_number: bool) -> ColumnSummary {
        let text = |value: &[u8]| String::from_utf8_lossy(value).into_owned();
        let numbers = self
            .numbers
            .filter(|_| may_be_number && !self.has_text)
            .map(|(least, most)| (least.to_string(), most.to_string()));
        let total = numbers.as_ref().and(self.sum.0).map(|sum| sum.to_string());
        let (minimum, maximum) = numbers.or(self.texts.map(|(least, most)| (text(&least), text(&most)))).unzip();
        let mut commonest: Vec<(String, u64)> = self
            .counts
            .into_iter()
            .filter(|(_, count)| *count > 1)
            .map(|(value, count)| (text(&value), count))
            .collect();
        commonest.sort_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        commonest.truncate(COMMONEST);
        ColumnSummary { blanks: self.blanks, minimum, maximum, total, commonest, exact: !self.inexact }
    }
}

impl Run {
    /// A summary of each column of these rows.
    pub async fn summarise(&mut self, host: &dyn Host, rowset: &Rowset) -> Result<Vec<ColumnSummary>> {
        let table = self.rowset(host, rowset).await?;
        host.begin(Stage::Search, &rowset.file, table.rows.blob().size);
        let (parts, mut tallies) =
            (filled(&table, 0).cloned().collect::<Vec<_>>(), vec![Tally::default(); table.columns().len()]);
        for more in run_jobs(
            host,
            batches(&parts, 16).map(|parts| Summarising { rows: table.rows.clone(), parts: parts.to_vec() }),
        )
        .await?
        {
            tallies.iter_mut().zip(more).for_each(|(tally, more)| tally.merge(more));
        }
        // A filter's rows are staged, which gives them no types that their table lacks.
        let is_typed = self.files[self.index(&rowset.file)?].verified.tables[rowset.table].rows.is_typed();
        let may_be_number = |kind: &ColumnType| !is_typed || matches!(kind, ColumnType::Number { .. });
        Ok(tallies
            .into_iter()
            .zip(table.columns())
            .map(|(tally, column)| tally.summary(may_be_number(&column.kind)))
            .collect())
    }

    /// A column, or else two, whose values do not repeat in the first rows of the table that a file is reconciled by.
    pub async fn propose_key(&self, host: &dyn Host, file: &str) -> Result<Vec<String>> {
        let checked = &self.files[self.index(file)?];
        let wanted = checked.plan.settings.profile.reconcile.as_ref().and_then(|reconcile| reconcile.table.as_ref());
        let Ok(table) = crate::run::check::party(checked, wanted).map(|party| party.table) else {
            return Ok(Vec::new());
        };
        let columns = table.columns();
        // Amounts seldom repeat, but they are what changes.
        let mut tried: Vec<usize> =
            (0..columns.len()).filter(|&at| table.amount != Some(at) && !words::is_amount(&columns[at].name)).collect();
        tried.sort_by_key(|&at| {
            (
                !words::has_any(&columns[at].name, "id no key ref reference number seq trace 번호"),
                columns[at].kind != ColumnType::Text,
            )
        });
        tried.truncate(KEY_COLUMNS);
        let (mut hashes, mut value) = (vec![Vec::new(); tried.len()], Vec::new());
        for part in filled(table, 0).take(2) {
            let mut scan = table.rows.scan(host, part);
            while hashes.first().is_some_and(|column| column.len() < KEY_ROWS) {
                let visit = |row: &Row| {
                    for (hashes, &column) in hashes.iter_mut().zip(&tried) {
                        value.clear();
                        row.put(column, &mut value);
                        hashes.push(xxh3_64(&value));
                    }
                };
                if !scan.next(visit).await? {
                    break;
                }
            }
        }
        let is_unique = |key: &Vec<usize>| {
            let mut seen = HashSet::new();
            (0..hashes[key[0]].len())
                .all(|row| seen.insert(key.iter().fold(0u64, |hash, &at| hash.rotate_left(17) ^ hashes[at][row])))
        };
        let pairs = (0..tried.len()).flat_map(|second| (0..second).map(move |first| vec![first, second]));
        let key = (0..tried.len()).map(|only| vec![only]).chain(pairs).find(is_unique).unwrap_or_default();
        Ok(key.into_iter().map(|at| columns[tried[at]].name.clone()).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Summarising {
    rows: Arc<Rows>,
    parts: Vec<Part>,
}

impl Job for Summarising {
    const NAME: &'static str = "summarise";
    type Done = Vec<Tally>;

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Vec<Tally>> {
        let (mut tallies, mut value) = (vec![Tally::default(); self.rows.columns.len()], Vec::new());
        for part in &self.parts {
            let mut visit = |row: &Row| {
                for (column, tally) in tallies.iter_mut().enumerate() {
                    value.clear();
                    row.put(column, &mut value);
                    tally.add(trim(&value));
                }
            };
            let mut scan = self.rows.scan(host, part);
            while scan.next(&mut visit).await? {}
        }
        Ok(tallies)
    }
}
