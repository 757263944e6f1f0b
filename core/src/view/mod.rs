//! What the workbench shows: rows, bytes, summaries and proposals. It reads only what is in view, of failed files too.

mod bytes;
mod editor;
mod propose;
mod search;
mod setup;
mod summary;

pub(crate) use bytes::draw;
pub use bytes::{Glyphs, Piece, RawRecord};
pub use editor::{EditedLayout, LayoutPreview, PreviewRow};
pub use search::{Filter, Hit};
pub use setup::{FileSetup, encodings, profile_text};
pub use summary::ColumnSummary;

use crate::{
    Run,
    frame::Part,
    host::{Error, Host, Result},
    report::data,
    table::{Origin, Table},
};
use serde::{Deserialize, Serialize};

data! {
    /// What there is to see of a file.
    pub struct FileView {
        /// One for each kind of record.
        pub tables: Vec<TableView>,
        /// How many records can be seen as bytes.
        pub records: u64,
    }

    /// A table's size and columns.
    #[allow(missing_docs)]
    pub struct TableView {
        pub name: String,
        pub rows: u64,
        pub main: bool,
        pub columns: Vec<ColumnView>,
    }

    /// A column, with its place from 1 if it has one.
    #[allow(missing_docs)]
    pub struct ColumnView {
        pub name: String,
        #[serde(rename = "type")]
        pub kind: String,
        pub start: Option<u32>,
        pub length: Option<u32>,
    }

    /// Which rows are meant: those of a table, or those of them that pass a filter.
    #[allow(missing_docs)]
    pub struct Rowset {
        pub file: String,
        pub table: usize,
        pub filter: Option<Filter>,
    }

    /// A row's values, and its place among the file's records.
    #[allow(missing_docs)]
    pub struct RowView {
        pub record: u64,
        pub cells: Vec<String>,
    }
}

/// The latest filter's rows, kept while they are in view.
#[derive(Default)]
pub(crate) struct Filtered(Option<(Rowset, Table)>);

impl Run {
    /// A file's tables and records.
    pub async fn view(&self, host: &dyn Host, file: &str) -> Result<FileView> {
        let verified = &self.files[self.index(file)?].verified;
        let table = |table: &Table| {
            let field = |column: usize| match &table.rows.origin {
                Origin::Records { shape, kinds, .. } => kinds
                    .iter()
                    .zip(&shape.layout.kinds)
                    .find_map(|(mapping, kind)| kind.fields.get(mapping.as_ref()?.fields[column]?)),
                _ => None,
            };
            let columns = table.columns().iter().enumerate().map(|(at, column)| ColumnView {
                name: column.name.clone(),
                kind: column.kind.name().to_owned(),
                start: field(at).map(|field| field.start + 1),
                length: field(at).map(|field| field.length),
            });
            TableView { name: table.name.clone(), rows: table.count, main: table.main, columns: columns.collect() }
        };
        let records = self.count_records(host, file).await?;
        Ok(FileView { tables: verified.tables.iter().map(table).collect(), records })
    }

    /// Up to `count` rows from number `first` on, counted from 0, and how many there are in all.
    pub async fn rows(
        &mut self,
        host: &dyn Host,
        rowset: &Rowset,
        first: u64,
        count: usize,
    ) -> Result<(Vec<RowView>, u64)> {
        let (table, mut rows) = (self.rowset(host, rowset).await?, Vec::new());
        let start = table.parts.partition_point(|part| table.rows.before(part) <= first).saturating_sub(1);
        for part in filled(&table, start) {
            let mut scan = table.rows.scan(host, part);
            loop {
                let visit = |row: &crate::table::Row| {
                    if row.number > first && rows.len() < count {
                        rows.push(RowView {
                            record: row.record,
                            cells: (0..table.columns().len()).map(|at| row.text(at)).collect(),
                        });
                    }
                };
                if !scan.next(visit).await? {
                    break;
                } else if rows.len() >= count {
                    return Ok((rows, table.count));
                }
            }
        }
        Ok((rows, table.count))
    }

    /// The first row, counted from 0, that is this record or comes after it, and whether it is this record.
    pub async fn row_at(&mut self, host: &dyn Host, rowset: &Rowset, record: u64) -> Result<(u64, bool)> {
        let table = self.rowset(host, rowset).await?;
        let parts: Vec<&Part> = filled(&table, 0).collect();
        // A staged table's parts know only their own lines, so its first rows are read to find the part.
        let (mut low, mut high) = (0, parts.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            let mut first =
                (!matches!(table.rows.origin, Origin::Staged(_))).then_some(parts[middle].cursor.records + 1);
            let mut scan = first.is_none().then(|| table.rows.scan(host, parts[middle]));
            while let Some(scan) = scan.as_mut().filter(|_| first.is_none())
                && scan.next(|row| first = first.or(Some(row.record))).await?
            {}
            if first.is_some_and(|first| first <= record) { low = middle } else { high = middle }
        }
        for part in parts.into_iter().skip(low) {
            let (mut scan, mut found) = (table.rows.scan(host, part), None);
            while scan
                .next(|row| found = found.or((row.record >= record).then_some((row.number - 1, row.record == record))))
                .await?
            {
                if let Some(found) = found {
                    return Ok(found);
                }
            }
        }
        Ok((table.count.saturating_sub(1), false))
    }

    async fn rowset(&mut self, host: &dyn Host, rowset: &Rowset) -> Result<Table> {
        let table = self.files[self.index(&rowset.file)?].verified.tables.get(rowset.table);
        let table = table.ok_or_else(|| Error::Unknown(format!("table {}", rowset.table)))?.clone();
        let Some(filter) = &rowset.filter else { return Ok(table) };
        if let Some((_, kept)) = self.filtered.0.as_ref().filter(|(known, _)| known == rowset) {
            return Ok(kept.clone());
        }
        let kept = search::filter(host, &rowset.file, &table, filter).await?;
        self.filtered.0.replace((rowset.clone(), kept.clone())).inspect(|(_, old)| host.discard(old.rows.blob()));
        Ok(kept)
    }
}

/// The parts from number `start` on that hold any of the table's rows.
fn filled(table: &Table, start: usize) -> impl Iterator<Item = &Part> {
    let after = |at: usize| table.parts.get(at + 1).map_or(table.count, |next| table.rows.before(next));
    table
        .parts
        .iter()
        .enumerate()
        .skip(start)
        .filter(move |(at, part)| after(*at) > table.rows.before(part))
        .map(|(_, part)| part)
}

pub(crate) async fn work(host: &dyn Host, name: &str, job: &[u8]) -> Option<Result<Vec<u8>>> {
    crate::host::dispatch!(host, name, job, search::Filtering, search::Finding, summary::Summarising)
}
