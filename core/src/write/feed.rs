//! Reads one table row by row, with its numbers and dates in one spelling.

use crate::{
    export::text::{PARENT, RECORD, ROW},
    fields::{number::digits, spelling::DecimalMark},
    findings::{Finding, catalogue::reformat as say, list, quoted},
    frame::dialect::Header,
    host::{Host, Result, async_trait},
    layout::{Field, Layout, Type},
    plan::{profile::CsvSettings, words},
    table::{
        ColumnType, Origin, Row, Table,
        speller::{END, Speller, Spelling},
    },
};

/// A table, and where it has the fields of the records that it is named after.
pub struct Sheet<'a> {
    pub table: &'a Table,
    pub record: &'a str,
    /// Each field's name, and its cell. A date that its field spells otherwise has a second cell, as it was typed.
    pub cells: Vec<(&'a str, usize, Option<usize>)>,
    /// The cells of `_row`, `_record` and `_parent`.
    own: [Option<usize>; 3],
    speller: Speller,
    pub unused: Vec<&'a str>,
}

impl<'a> Sheet<'a> {
    pub fn new(
        table: &'a Table,
        record: &'a str,
        layout: &'a Layout,
        settings: &CsvSettings,
    ) -> std::result::Result<Self, Finding> {
        let kinds = layout.kinds.iter().filter(|kind| kind.name == record);
        let all: Vec<&Field> = kinds.flat_map(|kind| &kind.fields).filter(|field| !field.filler).collect();
        let mut fields = all.clone();
        let mut seen = std::collections::HashSet::new();
        fields.retain(|field| seen.insert(&field.name));
        let names = || table.columns().iter().map(|column| column.name.as_str());
        // Without a header, the columns are the fields in their order, with or without the record's code.
        let headless = matches!(&table.rows.origin, Origin::Delimited(dialect) if dialect.header == Header::Absent);
        if headless && fields.len() != names().count() {
            fields.retain(|field| !field.code);
        }
        let by_order = headless && fields.len() == names().count();
        let own = [ROW, RECORD, PARENT].map(|own| names().position(|name| name == own));
        let mut columns: Vec<(usize, ColumnType)> = Vec::new();
        let mut add = |column, kind| (columns.len(), columns.push((column, kind))).0;
        let mut cells = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            let mut found = if by_order { vec![at] } else { words::find_all(names(), &field.name) };
            found.retain(|&column| !own.contains(&Some(column)) || table.columns()[column].name == field.name);
            let alike = all
                .iter()
                .all(|other| other.name != field.name || other.number().is_some() == field.number().is_some());
            match (&found[..], &field.kind) {
                ([], _) => {}
                ([_, _, ..], _) => return Err(say::two_columns(&field.name)),
                (&[column], Type::Date(form)) if form.is_day() => {
                    let typed = (!form.is_plain()).then(|| add(column, ColumnType::Text));
                    cells.push((field.name.as_str(), add(column, ColumnType::of(field)), typed));
                }
                (&[column], _) => cells.push((
                    field.name.as_str(),
                    add(column, if alike { ColumnType::of(field) } else { ColumnType::Text }),
                    None,
                )),
            }
        }
        let own = own.map(|column| column.map(|column| add(column, ColumnType::Text)));
        let unused = names().enumerate().filter(|(at, _)| columns.iter().all(|(column, _)| column != at));
        let unused = unused.map(|(_, name)| name).filter(|name| !name.trim().is_empty()).collect();
        // People type spaces after commas. In a table that a run gave, they are the field's own.
        let speller = Speller::new(table, columns, settings, own[0].is_none());
        Ok(Sheet { table, record, cells, own, speller, unused })
    }

    pub fn columns(&self) -> String {
        list(self.table.columns().iter().map(|column| quoted(&column.name)))
    }

    /// Takes the conventions that the values voted for. True means that they must be read again.
    pub fn settle(&mut self, spelling: &Spelling) -> bool {
        self.speller.settle(spelling)
    }

    /// What the values have left open about their spelling.
    pub fn doubts(&self, spelling: &Spelling) -> impl Iterator<Item = Finding> {
        self.cells.iter().filter_map(|&(name, cell, typed)| match self.speller.doubt(cell, spelling) {
            Ok(Some(_)) if !self.speller.is_borne_out(cell, spelling) => Some(say::mark_unclear(name)),
            Ok(mark) => {
                mark.map(|mark| say::mark_assumed(name, quoted(if mark == DecimalMark::Point { "." } else { "," })))
            }
            Err(_) => typed.is_none().then(|| say::dates_unclear(name)),
        })
    }
}

/// The rows of a window, spelled.
#[derive(Default)]
struct Rows {
    values: Vec<u8>,
    records: Vec<u64>,
}

/// Adds the rows of a table's next window. False means that the table has ended.
#[async_trait(?Send)]
trait Refill {
    async fn refill(&mut self, rows: &mut Rows, spelling: &mut Spelling) -> Result<bool>;
}

#[async_trait(?Send)]
impl<F: AsyncFnMut(&mut Rows, &mut Spelling) -> Result<bool>> Refill for F {
    async fn refill(&mut self, rows: &mut Rows, spelling: &mut Spelling) -> Result<bool> {
        self(rows, spelling).await
    }
}

pub struct Feed<'a> {
    pub sheet: &'a Sheet<'a>,
    source: Box<dyn Refill + 'a>,
    rows: Rows,
    /// The next of `rows`, and where its values start.
    next: (usize, usize),
    /// Where each cell of the current row starts, and where the last one ends. Empty once the table has ended.
    edges: Vec<usize>,
    pub spelling: Spelling,
    /// The current row's place in its file, and among the table's rows.
    pub record: u64,
    number: u64,
}

impl<'a> Feed<'a> {
    pub async fn open(host: &'a dyn Host, sheet: &'a Sheet<'a>) -> Result<Self> {
        let mut scans = sheet.table.parts.iter().map(move |part| sheet.table.rows.scan(host, part));
        let mut current = scans.next();
        let source = Box::new(async move |rows: &mut Rows, spelling: &mut Spelling| {
            let Some(scan) = &mut current else { return Ok(false) };
            let visit = |row: &Row| {
                sheet.speller.spell(row, &mut rows.values, spelling, None);
                rows.records.push(row.record);
            };
            if !scan.next(visit).await? {
                current = scans.next();
            }
            Ok(true)
        });
        let (rows, spelling) = (Rows::default(), Spelling::new(&sheet.speller));
        let mut feed = Feed { sheet, source, rows, next: (0, 0), edges: Vec::new(), spelling, record: 0, number: 0 };
        feed.advance().await.map(|()| feed)
    }

    pub async fn advance(&mut self) -> Result<()> {
        self.edges.clear();
        while self.next.0 == self.rows.records.len() {
            self.rows.values.clear();
            self.rows.records.clear();
            self.next = (0, 0);
            if !self.source.refill(&mut self.rows, &mut self.spelling).await? {
                return Ok(());
            }
        }
        let (row, mut at) = self.next;
        self.edges.push(at);
        for _ in &self.spelling.columns {
            at += crate::frame::scan::find(&self.rows.values[at..], END).map_or(0, |length| length + 1);
            self.edges.push(at);
        }
        (self.next, self.record, self.number) = ((row + 1, at), self.rows.records[row], self.number + 1);
        Ok(())
    }

    pub fn has_row(&self) -> bool {
        !self.edges.is_empty()
    }

    #[inline]
    pub fn cell(&self, cell: usize) -> &[u8] {
        &self.rows.values[self.edges[cell]..self.edges[cell + 1] - 1]
    }

    /// A cell that holds something other than a number matches no row.
    fn own(&self, which: usize) -> Option<u64> {
        let text = Some(self.cell(self.sheet.own[which]?)).filter(|text| !text.is_empty())?;
        Some(digits(text, b'0').and_then(|number| number.try_into().ok()).unwrap_or(u64::MAX))
    }

    /// What its children call it.
    pub fn id(&self) -> u64 {
        self.own(0).unwrap_or(self.number)
    }

    /// Its place among the rows of other tables. One that has none follows the row above it.
    pub fn order(&self) -> u64 {
        self.own(1).unwrap_or(0)
    }

    pub fn parent(&self) -> Option<u64> {
        self.own(2)
    }
}
