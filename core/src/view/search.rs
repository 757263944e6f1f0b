//! Searches and filters a table, part by part and side by side.

use super::{Rowset, filled};
use crate::{
    Run,
    export::{assemble, text::quote},
    fields::{decimal::Decimal, encoding::Encoding},
    frame::{
        Cursor, Part,
        dialect::{Dialect, Header},
    },
    host::{Blob, Extent, Host, Job, Result, Stage, Writer, run_jobs},
    report::data,
    table::{Origin, Row, Rows, Table},
};
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, sync::Arc};

/// Parts searched at a time, so that an early hit ends the search early.
const WAVE: usize = 8;

data! {
    /// Keeps the rows whose value holds `text`, in any letter case. After `=`, `<` or `>` it is compared instead.
    #[allow(missing_docs)]
    pub struct Filter {
        pub column: usize,
        pub text: String,
    }

    /// Where a search found its text. `row` counts from 0.
    #[allow(missing_docs)]
    pub struct Hit {
        pub row: u64,
        pub record: u64,
        pub column: usize,
    }
}

struct Test {
    order: Option<Ordering>,
    text: Vec<u8>,
    number: Option<Decimal>,
    finder: memchr::memmem::Finder<'static>,
    value: Vec<u8>,
}

impl Test {
    fn new(text: &str) -> Test {
        let signs = [('=', Ordering::Equal), ('<', Ordering::Less), ('>', Ordering::Greater)];
        let compared = signs.into_iter().find_map(|(sign, order)| Some((Some(order), text.strip_prefix(sign)?.trim())));
        let (order, text) = compared.unwrap_or((None, text));
        let text = text.to_ascii_lowercase().into_bytes();
        Test {
            order,
            number: Decimal::parse(&text),
            finder: memchr::memmem::Finder::new(&text).into_owned(),
            text,
            value: Vec::new(),
        }
    }

    fn passes(&mut self, row: &Row, column: usize) -> bool {
        self.value.clear();
        row.put(column, &mut self.value);
        self.value.make_ascii_lowercase();
        match (self.order, self.number) {
            (None, _) => self.finder.find(&self.value).is_some(),
            (Some(order), Some(number)) => Decimal::parse(&self.value).is_some_and(|value| value.cmp(&number) == order),
            (Some(order), None) => self.value.cmp(&self.text) == order,
        }
    }
}

impl Run {
    /// The first row from number `from` on, counted from 0, in which a value holds `text`.
    pub async fn find(&mut self, host: &dyn Host, rowset: &Rowset, text: &str, from: u64) -> Result<Option<Hit>> {
        let table = self.rowset(host, rowset).await?;
        let start = table.parts.partition_point(|part| table.rows.before(part) <= from).saturating_sub(1);
        let parts: Vec<&Part> = filled(&table, start).collect();
        host.begin(Stage::Search, &rowset.file, parts.iter().map(|part| part.extent.len()).sum());
        let (nearest, rest) = parts.split_at(parts.len().min(1));
        for wave in [nearest].into_iter().chain(rest.chunks(WAVE)) {
            let jobs = wave.iter().map(|&part| Finding {
                rows: table.rows.clone(),
                part: part.clone(),
                text: text.to_owned(),
                from,
            });
            if let Some(hit) = run_jobs(host, jobs).await?.into_iter().flatten().next() {
                return Ok(Some(hit));
            }
        }
        Ok(None)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    rows: Arc<Rows>,
    part: Part,
    text: String,
    from: u64,
}

impl Job for Finding {
    const NAME: &'static str = "find";
    type Done = Option<Hit>;

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Option<Hit>> {
        let (mut scan, mut test, mut hit) = (self.rows.scan(host, &self.part), Test::new(&self.text), None);
        loop {
            let visit = |row: &Row| {
                if hit.is_none() && row.number > self.from {
                    let column = (0..self.rows.columns.len()).find(|&column| test.passes(row, column));
                    hit = column.map(|column| Hit { row: row.number - 1, record: row.record, column });
                }
            };
            if !scan.next(visit).await? || hit.is_some() {
                return Ok(hit);
            }
        }
    }
}

/// The rows that pass, as a table of their own that the host keeps, so that any number of them can be paged through.
pub async fn filter(host: &dyn Host, file: &str, table: &Table, filter: &Filter) -> Result<Table> {
    host.begin(Stage::Search, file, table.rows.blob().size);
    let jobs =
        filled(table, 0).map(|part| Filtering { rows: table.rows.clone(), part: part.clone(), filter: filter.clone() });
    let (mut parts, mut pieces, mut size, mut count) = (Vec::new(), Vec::new(), 0, 0);
    for (piece, rows) in run_jobs(host, jobs).await? {
        let cursor = Cursor { records: count, counts: vec![count], ..Cursor::default() };
        parts.push(Part { extent: Extent::unverified(size..size + piece.size), cursor });
        pieces.push(piece);
        (size, count) = (size + piece.size, count + rows);
    }
    let dialect = Dialect::staged(assemble(host, Vec::new(), pieces).await?);
    let rows = Rows { columns: table.columns().to_vec(), origin: Origin::Staged(Arc::new(dialect)) };
    Ok(Table { rows: Arc::new(rows), parts: parts.into(), count, ..table.clone() })
}

impl Dialect {
    fn staged(blob: Blob) -> Dialect {
        let (encoding, header, names) = (Encoding::UTF_8, Header::Absent, Vec::new());
        Dialect {
            blob,
            encoding,
            delimiter: b',',
            header,
            names,
            start: 0,
            end: blob.size,
            top: 0,
            bom: 0,
            sep_line: false,
            titles: 0,
            sheet: false,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Filtering {
    rows: Arc<Rows>,
    part: Part,
    filter: Filter,
}

impl Job for Filtering {
    const NAME: &'static str = "filter";
    type Done = (Blob, u64);

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<(Blob, u64)> {
        let (mut scan, mut writer) = (self.rows.scan(host, &self.part), Writer::new(host));
        let (mut test, mut count, columns) = (Test::new(&self.filter.text), 0, self.rows.columns.len());
        loop {
            let out = &mut writer.bytes;
            let visit = |row: &Row| {
                if self.filter.column < columns && test.passes(row, self.filter.column) {
                    count += 1;
                    for number in [row.number, row.record] {
                        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                        out.push(b',');
                    }
                    for column in 0..columns {
                        out.push(b',');
                        let start = out.len();
                        row.put(column, out);
                        quote(out, start, b',');
                    }
                    out.push(b'\n');
                }
            };
            if !scan.next(visit).await? {
                return Ok((writer.finish().await?, count));
            }
            writer.relieve().await?;
        }
    }
}
