//! The core as one step of a pipeline: bytes or chunks in; findings, tables and a verdict out.
//!
//! A [`Step`] holds its files and outputs in memory. For flat memory, give [`check`] a [`Host`](crate::host::Host).
//!
//! ```
//! use tallyline::{Date, report::Verdict, step::{Step, Value}};
//!
//! let mut step = Step::new(Date::new(2026, 10, 1).unwrap());
//! step.add("layout.csv", "field,length,type\nID,3,CHAR\nAMT,5,9(3)V99\n");
//! for chunk in ["0070", "1250\n00", "800099\n"] {
//!     step.append("pay.dat", chunk);
//! }
//! step.add("pay.ctl", "count=2\ntotal=13.49\n");
//! let checked = step.run()?;
//!
//! assert_eq!(checked.verdict("pay.dat"), Some(Verdict::Passed));
//! let tables = checked.tables("pay.dat");
//! let first = tables[0].rows().next().unwrap()?;
//! assert_eq!(first.values, [Value::Text("007".into()), Value::Number("12.50".into())]);
//! # Ok::<(), tallyline::host::Error>(())
//! ```
//!
//! A bad file is a result too. It has findings and no tables.
//!
//! ```
//! # use tallyline::{Date, step::Step};
//! let mut step = Step::new(Date::new(2026, 10, 1).unwrap());
//! let checked = step.add("orders.csv", "id,amount\n1,9.50\n").add("orders.ctl", "count=2\n").run()?;
//!
//! assert!(!checked.is_accepted() && checked.tables("orders.csv").is_empty());
//! assert!(checked.findings().any(|(_, finding)| finding.rule == "control-count"));
//! # Ok::<(), tallyline::host::Error>(())
//! ```

use crate::{
    Date, Entry, Finding, OutputKind, Request, Run, check,
    export::typed::Typed,
    frame::Part,
    host::{Memory, Result},
    report::{Report, Verdict},
    table,
};
use pollster::block_on;
use std::collections::BTreeMap;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// One drop, as it is gathered: data files with their layouts, profiles, flags and targets.
#[derive(Clone, Debug)]
pub struct Step {
    files: BTreeMap<String, Vec<u8>>,
    today: Date,
}

/// A checked drop.
pub struct Checked {
    host: Memory,
    run: Run,
}

/// One table of a file that can be handed on.
pub struct Table<'a> {
    host: &'a Memory,
    table: &'a table::Table,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its place in the table, from 1.
    pub number: u64,
    /// The record or segment that it came from, from 1.
    pub record: u64,
    /// The `number` of its parent's row, such as a claim's payment.
    pub parent: Option<u64>,
    /// In the order of [`Table::columns`].
    pub values: Vec<Value>,
}

/// One cell of a [`Row`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// It is blank.
    Null,
    /// Text, or a value that is not of its column's type and drew a warning.
    Text(String),
    /// An exact decimal such as `-12.50`, for the decimal type of your choice.
    Number(String),
    /// A day.
    Date(Date),
}

impl Step {
    /// An empty drop. `today` dates the archive of a file that has no date of its own.
    pub fn new(today: Date) -> Step {
        Step { files: BTreeMap::new(), today }
    }

    /// Adds a file by its path in the drop, in place of any earlier one of that path.
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> &mut Step {
        self.files.insert(name.to_owned(), bytes.into());
        self
    }

    /// Adds the next chunk of a file. Chunks may end anywhere.
    pub fn append(&mut self, name: &str, chunk: impl AsRef<[u8]>) -> &mut Step {
        self.files.entry(name.to_owned()).or_default().extend_from_slice(chunk.as_ref());
        self
    }

    /// Verifies and reconciles the files, and leaves the step empty for the next drop.
    /// Whatever is wrong with them is in the result, never in the error.
    pub fn run(&mut self) -> Result<Checked> {
        let host = Memory::default();
        let files = std::mem::take(&mut self.files).into_iter();
        let entries = files.map(|(name, bytes)| Entry { name, blob: host.add(bytes) }).collect();
        let run = block_on(check(&host, &Request::new(entries, self.today)))?;
        Ok(Checked { host, run })
    }
}

impl Checked {
    /// All that was found, as `report.json` has it.
    pub fn report(&self) -> &Report {
        self.run.report()
    }

    /// Whether `cycle` would exit with 0: something was processed, nothing failed and no trailer went unchecked.
    /// A file that nothing vouches for is accepted; to refuse it, ask for its [`verdict`](Self::verdict).
    pub fn is_accepted(&self) -> bool {
        self.report().exit_status() == 0
    }

    /// A data file's verdict. Layouts, flags and ignored files have none.
    pub fn verdict(&self, file: &str) -> Option<Verdict> {
        self.run.index(file).ok().map(|at| self.report().files[at].verdict)
    }

    /// Every finding, with its file unless it is about the drop.
    pub fn findings(&self) -> impl Iterator<Item = (Option<&str>, &Finding)> {
        let Report { findings, files, .. } = self.report();
        let of_files = files.iter().flat_map(|file| file.findings.iter().map(|it| (Some(file.name.as_str()), it)));
        findings.iter().map(|finding| (None, finding)).chain(of_files)
    }

    /// A file's tables. One that failed or is waiting has none.
    pub fn tables(&self, file: &str) -> Vec<Table<'_>> {
        let at = self.run.index(file).ok().filter(|&at| self.report().files[at].verdict.is_handed_on());
        let tables = at.into_iter().flat_map(|at| &self.run.files[at].verified.tables);
        tables.map(|table| Table { host: &self.host, table }).collect()
    }

    /// The result tree with these kinds of output, by path.
    pub fn outputs(&mut self, kinds: &[OutputKind]) -> Result<BTreeMap<String, Vec<u8>>> {
        let tree = block_on(self.run.tree(&self.host, kinds, &|_| None))?;
        tree.files.into_iter().map(|(path, blob)| Ok((path, self.host.bytes(blob)?))).collect()
    }

    /// One path of the result tree, such as `files/era.835/claims.parquet`. A path that it lacks is an error.
    pub fn output(&mut self, path: &str) -> Result<Vec<u8>> {
        self.host.bytes(block_on(self.run.make(&self.host, path))?)
    }
}

impl<'a> Table<'a> {
    /// Such as `claims`, or a record's name in the layout.
    pub fn name(&self) -> &'a str {
        &self.table.name
    }

    /// The columns' names.
    pub fn columns(&self) -> Vec<&'a str> {
        self.table.columns().iter().map(|column| column.name.as_str()).collect()
    }

    /// How many rows it has.
    pub fn count(&self) -> u64 {
        self.table.count
    }

    /// The rows in file order. They are read a part of the file at a time.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> + use<'a> {
        let Table { host, table } = *self;
        table.parts.iter().flat_map(move |part| {
            let mut rows = Vec::new();
            let read = block_on(read_part(host, table, part, &mut rows));
            rows.into_iter().map(Ok).chain(read.err().map(Err))
        })
    }
}

async fn read_part(host: &Memory, table: &table::Table, part: &Part, rows: &mut Vec<Row>) -> Result<()> {
    let (mut scan, mut cell) = (table.rows.scan(host, part), Vec::new());
    let mut visit = |row: &table::Row| {
        let value = |(at, column): (usize, &table::Column)| match Typed::of(row, at, &column.kind, &mut cell) {
            Typed::Blank => Value::Null,
            Typed::Text(text) | Typed::Unreadable(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
            Typed::Number(number, _) => Value::Number(number.to_string()),
            Typed::Date(date) => Value::Date(date),
        };
        let values = table.columns().iter().enumerate().map(value).collect();
        rows.push(Row { number: row.number, record: row.record, parent: row.parent(), values });
    };
    while scan.next(&mut visit).await? {}
    Ok(())
}
