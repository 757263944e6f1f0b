//! Fills a transaction set's tables as its segments pass, and stages their rows as CSV.

use super::{
    elements::{Values, same},
    grammar::Grammar,
    segments::Segment,
    spec::{Each, From, Kind, TableRule, qualified},
};
use crate::{
    export::text::quote,
    fields::{date::DateForm, encoding::Encoding},
    frame::{
        Cursor, Part,
        dialect::{Dialect, Header},
        scan,
    },
    host::{Extent, Host, Result, Writer},
    table::{Column, ColumnType, Origin, Rows, STAGED_CELLS, Table},
};
use std::{ops::Range, sync::Arc};
use xxhash_rust::xxh3::xxh3_64;

/// Small enough for the viewer to scan one for a row.
const PART_BYTES: u64 = 3 << 20;
const DECIMALS: &[u8] = b".000000000000000000000000000000000000000";

#[derive(Clone, Copy)]
struct Source {
    element: usize,
    component: usize,
    kind: Kind,
}

/// The cells that one segment fills, if it is the first of its kind.
struct Filling {
    qualifier: &'static [u8],
    cells: Vec<(usize, Source)>,
    /// The loop at whose start the cells are emptied, and which of its rounds filled them.
    owner: usize,
    round: u64,
}

/// Where a value is among those that its owner has gathered.
#[derive(Clone, Copy, Default)]
struct Cell {
    owner: usize,
    round: u64,
    start: usize,
    length: usize,
}

/// What a loop holds until its row, or the last row inside it, is written.
#[derive(Default)]
struct Held {
    /// How often it has opened, which is its row's number.
    round: u64,
    is_open: bool,
    values: Vec<u8>,
    table: Option<usize>,
}

enum Pick {
    Own(Source),
    RowOf(usize),
}

struct Staged<'h> {
    rule: &'static TableRule,
    columns: Vec<Column>,
    parent: Option<usize>,
    /// A loop's row has cells, and a segment's row has picks.
    cells: Range<usize>,
    picks: Vec<Pick>,
    count: u64,
    writer: Writer<'h>,
    /// The bytes and the rows before each part.
    cuts: Vec<(u64, u64)>,
}

pub struct Tables<'a> {
    grammar: &'a Grammar,
    tables: Vec<Staged<'a>>,
    cells: Vec<Cell>,
    held: Vec<Held>,
    /// By loop and then segment.
    fillings: Vec<Vec<Vec<Filling>>>,
    /// By segment, the table that it has rows in.
    repeats: Vec<Option<usize>>,
    main: usize,
    /// Stands for the main table's rows in the latest transaction.
    pub digest: u64,
    part_bytes: u64,
}

#[inline(always)]
fn put(segment: &Segment, values: &Values, source: &Source, element: usize, out: &mut Vec<u8>) {
    if !values.is_readable(element) {
        return;
    }
    let (span, start) = (segment.span(element, source.component), out.len());
    let text = span.of(segment.bytes);
    scan::append(out, &segment.bytes[span.start as usize..], text.len());
    if let Some(scale) = source.kind.scale() {
        // Most numbers lack only their last zeros, and padding those is quicker than spelling them anew.
        let (spelled, wanted) =
            (text.iter().rev().position(|&byte| byte == b'.').map_or(0, |at| at + 1), usize::from(scale) + 1);
        if matches!(text, [b'1'..=b'9', ..]) && scale > 0 && spelled <= wanted {
            scan::append(out, &DECIMALS[spelled..], wanted - spelled);
        } else {
            out.truncate(start);
            values.number(element, scale).write(out);
        }
    } else if !segment.plain {
        quote(out, start, b',');
    }
}

/// Appends a number of a record or a row. There is no row 0.
#[inline(always)]
fn put_count(count: u64, out: &mut Vec<u8>) {
    if count > 0 {
        out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
    }
}

#[inline(always)]
fn put_origin(numbers: [u64; STAGED_CELLS], out: &mut Vec<u8>) {
    for number in numbers {
        put_count(number, out);
        out.push(b',');
    }
    out.pop();
}

impl Held {
    #[inline(always)]
    fn row(&self) -> u64 {
        if self.is_open { self.round } else { 0 }
    }
}

impl<'a> Tables<'a> {
    pub fn new(host: &'a dyn Host, grammar: &'a Grammar, file_size: u64) -> Self {
        let (set, by_segment) = (grammar.set, || grammar.set.segments.iter().map(|_| Vec::new()).collect());
        let mut tables = Tables {
            grammar,
            tables: Vec::new(),
            cells: Vec::new(),
            held: grammar.loops.iter().map(|_| Held::default()).collect(),
            fillings: grammar.loops.iter().map(|_| by_segment()).collect(),
            repeats: vec![None; set.segments.len()],
            main: set.tables.iter().position(|table| table.name == set.main.0).unwrap_or(0),
            digest: 0,
            part_bytes: host.job_bytes(file_size).min(PART_BYTES),
        };
        set.tables.iter().for_each(|rule| tables.add(host, rule));
        tables
    }

    fn add(&mut self, host: &'a dyn Host, rule: &'static TableRule) {
        let (grammar, first_cell, mut picks, mut columns) = (self.grammar, self.cells.len(), Vec::new(), Vec::new());
        let source = |segment: usize, element: usize, component| Source {
            element,
            component,
            kind: grammar.set.segments[segment].1[element - 1].kind,
        };
        // The loop or the segment that gives the rows.
        let own = match rule.rows {
            Each::Loop(name) => grammar.loop_named(name),
            Each::Repeat { segment, .. } => grammar.segment_named(segment),
        };
        match rule.rows {
            Each::Loop(_) => self.held[own].table = Some(self.tables.len()),
            Each::Repeat { .. } => self.repeats[own] = Some(self.tables.len()),
        }
        for (name, from) in rule.columns {
            let kind = match *from {
                From::Loop(within, segment, element, component) => {
                    let (node, kind) = (grammar.loop_named(within), grammar.segment_named(segment));
                    let (owner, qualifier, source) =
                        (node.min(own), qualified(segment).1, source(kind, element, component));
                    let (fillings, cell) = (&mut self.fillings[node][kind], (self.cells.len(), source));
                    match fillings.iter_mut().find(|it| it.qualifier == qualifier && it.owner == owner) {
                        Some(filling) => filling.cells.push(cell),
                        None => fillings.push(Filling { qualifier, cells: vec![cell], owner, round: 0 }),
                    }
                    self.cells.push(Cell { owner, ..Cell::default() });
                    source.kind
                }
                From::Own(element, component) => {
                    picks.push(Pick::Own(source(own, element, component)));
                    source(own, element, component).kind
                }
                From::RowOf(name) => {
                    picks.push(Pick::RowOf(grammar.loop_named(name)));
                    Kind::Whole
                }
            };
            let kind = match kind.scale() {
                Some(scale) => ColumnType::Number { scale },
                None if kind == Kind::Date => ColumnType::Date(DateForm::plain()),
                None => ColumnType::Text,
            };
            columns.push(Column { name: (*name).to_owned(), kind });
        }
        let (parent, cells) = (rule.parent.map(|name| grammar.loop_named(name)), first_cell..self.cells.len());
        let (writer, cuts) = (Writer::new(host), vec![(0, 0)]);
        self.tables.push(Staged { rule, columns, parent, cells, picks, count: 0, writer, cuts });
    }

    #[inline]
    pub fn open(&mut self, node: usize) {
        let held = &mut self.held[node];
        (held.round, held.is_open) = (held.round + 1, true);
        held.values.clear();
        if node == 0 {
            self.digest = 0;
        }
    }

    #[inline]
    pub fn take(&mut self, node: usize, kind: usize, segment: &Segment, values: &Values) {
        for filling in &mut self.fillings[node][kind] {
            let Held { round, values: out, .. } = &mut self.held[filling.owner];
            if filling.round != *round && (filling.qualifier.is_empty() || same(filling.qualifier, segment.get(1))) {
                filling.round = *round;
                for (cell, source) in &filling.cells {
                    let start = out.len();
                    put(segment, values, source, source.element, out);
                    self.cells[*cell] = Cell { owner: filling.owner, round: *round, start, length: out.len() - start };
                }
            }
        }
        if let Some(table) = self.repeats[kind] {
            self.write_runs(table, kind, segment, values);
        }
    }

    #[inline]
    fn write_runs(&mut self, table: usize, kind: usize, segment: &Segment, values: &Values) {
        let Staged { rule, parent, picks, count, writer, .. } = &mut self.tables[table];
        let Each::Repeat { first, width, .. } = rule.rows else { return };
        let (out, end) = (&mut writer.bytes, segment.spans.len().min(self.grammar.set.segments[kind].1.len() + 1));
        for start in (first..end).step_by(width) {
            if (start..start + width).all(|element| segment.get(element).is_empty()) {
                continue;
            }
            put_origin([*count + 1, segment.place.record, parent.map_or(0, |node| self.held[node].row())], out);
            for pick in picks.iter() {
                out.push(b',');
                match pick {
                    Pick::RowOf(node) => put_count(self.held[*node].row(), out),
                    Pick::Own(source) => {
                        let shift = if source.element < first { 0 } else { start - first };
                        put(segment, values, source, source.element + shift, out);
                    }
                }
            }
            out.push(b'\n');
            *count += 1;
        }
    }

    /// Writes the loop's row, if it has one. `record` is the segment that opened it.
    #[inline]
    pub fn close(&mut self, node: usize, record: u64) {
        self.held[node].is_open = false;
        let Some(table) = self.held[node].table else { return };
        // Room for `scan::append` to copy a whole lane.
        self.held[node].values.extend_from_slice(&[0; 32]);
        let Staged { parent, cells, count, writer, .. } = &mut self.tables[table];
        let out = &mut writer.bytes;
        put_origin([*count + 1, record, parent.map_or(0, |node| self.held[node].row())], out);
        let start = out.len();
        for cell in &self.cells[cells.clone()] {
            out.push(b',');
            let held = &self.held[cell.owner];
            if cell.round == held.round && cell.length > 0 {
                scan::append(out, &held.values[cell.start..], cell.length);
            }
        }
        if table == self.main {
            self.digest = self.digest.wrapping_add(xxh3_64(&out[start..]));
        }
        out.push(b'\n');
        *count += 1;
    }

    /// A value of the first table's latest row, as it is staged.
    pub fn latest(&self, column: &str) -> &[u8] {
        let table = &self.tables[0];
        let cell = table.columns.iter().position(|it| it.name == column).map(|at| self.cells[table.cells.start + at]);
        let filled = cell.filter(|cell| cell.round == self.held[cell.owner].round);
        filled.map_or(&[], |cell| &self.held[cell.owner].values[cell.start..][..cell.length])
    }

    /// Hands full buffers to the host, and ends the parts that are long enough.
    pub async fn relieve(&mut self) -> Result<()> {
        for Staged { count, writer, cuts, .. } in &mut self.tables {
            let size = writer.size();
            if cuts.last().is_some_and(|(start, _)| size - start >= self.part_bytes) {
                cuts.push((size, *count));
            }
            writer.relieve().await?;
        }
        Ok(())
    }

    pub async fn finish(self) -> Result<Vec<Table>> {
        let mut tables = Vec::new();
        for Staged { rule, columns, count, writer, mut cuts, .. } in self.tables {
            let (blob, main) = (writer.finish().await?, tables.len() == self.main);
            cuts.push((blob.size, count));
            let parts = cuts.windows(2).filter(|pair| pair[0].0 < pair[1].0).map(|pair| Part {
                extent: Extent::unverified(pair[0].0..pair[1].0),
                cursor: Cursor { records: pair[0].1, counts: vec![pair[0].1], ..Cursor::default() },
            });
            let dialect = Dialect {
                blob,
                encoding: Encoding::UTF_8,
                delimiter: b',',
                header: Header::Absent,
                names: columns.iter().map(|column| column.name.clone()).collect(),
                start: 0,
                end: blob.size,
                top: 0,
                bom: 0,
                sep_line: false,
                titles: 0,
                sheet: false,
            };
            tables.push(Table {
                name: rule.name.to_owned(),
                parts: parts.collect(),
                count,
                main,
                has_parent: rule.parent.is_some(),
                amount: columns.iter().position(|column| main && column.name == self.grammar.set.main.1),
                rows: Arc::new(Rows { columns, origin: Origin::Staged(Arc::new(dialect)) }),
            });
        }
        Ok(tables)
    }
}
