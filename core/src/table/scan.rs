//! Reads the rows of one part of a table. A cell is decoded only when it is asked for.

use super::{Batch, Mapping, Origin, Rows, batch};
use crate::{
    fields::{codec::Codec, number::digits},
    frame::{
        Cursor, Next, Part, Span,
        dialect::Dialect,
        fixed::{Finder, Reader, Record, STREAK, Scratch},
        rows::Splitter,
        scan,
    },
    host::{Host, Input, Result},
};

pub struct Row<'a> {
    /// Its place among all the file's records, and among the table's rows, from 1.
    pub record: u64,
    pub number: u64,
    pub(super) cells: Cells<'a>,
    pub(super) placed: bool,
}

pub(super) enum Cells<'a> {
    Record { reader: &'a Reader<'a>, record: &'a Record<'a>, mapping: &'a Mapping, counts: &'a [u64] },
    Text { codec: Option<&'a Codec>, bytes: &'a [u8], spans: &'a [Span], parent: Option<u64> },
}

impl Row<'_> {
    /// Takes a staged row's record and parent from its first cells.
    #[inline(always)]
    pub(super) fn unstaged(self) -> Self {
        let Cells::Text { codec, bytes, spans: [_, first, second, spans @ ..], .. } = self.cells else { return self };
        let [record, parent] = [first, second].map(|span| digits(span.of(bytes), b'0').unwrap_or(0) as u64);
        Row { record, cells: Cells::Text { codec, bytes, spans, parent: Some(parent).filter(|&row| row > 0) }, ..self }
    }

    /// Appends a cell as UTF-8. One that cannot be read, which only a failed file has, is shown as it is stored.
    #[inline(always)]
    pub fn put(&self, column: usize, out: &mut Vec<u8>) {
        let start = out.len();
        match &self.cells {
            Cells::Record { reader, record, mapping, .. } => {
                let Some(field) = mapping.fields[column] else { return };
                if reader.put(record, field, out).is_err() {
                    out.truncate(start);
                    out.extend_from_slice(reader.show(record, field).as_bytes());
                } else if self.placed {
                    reader.keep_place(record, field, out, start);
                }
            }
            Cells::Text { codec, bytes, spans, .. } => match (spans.get(column), codec) {
                (None, _) => {}
                (Some(span), Some(codec)) if !span.of(bytes).is_ascii() => {
                    if codec.decode(span.of(bytes), out).is_err() {
                        out.truncate(start);
                        out.extend_from_slice(codec.encoding.show(span.of(bytes)).as_bytes());
                    }
                }
                (Some(span), _) => scan::append(out, &bytes[span.start as usize..], (span.end - span.start) as usize),
            },
        }
    }

    pub fn text(&self, column: usize) -> String {
        let mut value = Vec::new();
        self.put(column, &mut value);
        String::from_utf8_lossy(&value).into_owned()
    }

    /// How many cells it has.
    #[inline]
    pub fn width(&self) -> usize {
        match &self.cells {
            Cells::Record { mapping, .. } => mapping.fields.len(),
            Cells::Text { spans, .. } => spans.len(),
        }
    }

    /// The number of its parent's row in the parent's table.
    pub fn parent(&self) -> Option<u64> {
        match &self.cells {
            Cells::Record { mapping, counts, .. } => {
                Some(mapping.parents.iter().map(|&kind| counts[kind]).sum()).filter(|&row| row > 0)
            }
            Cells::Text { parent, .. } => *parent,
        }
    }
}

pub struct Scan<'a> {
    input: Input<'a>,
    cursor: Cursor,
    number: u64,
    source: Source<'a>,
    placed: bool,
}

enum Source<'a> {
    Records { reader: Box<Reader<'a>>, scratch: Scratch, finder: Finder, kinds: &'a [Option<Mapping>] },
    Text { dialect: &'a Dialect, splitter: Splitter, codec: Option<Codec>, staged: bool, held: Vec<Span> },
}

impl Rows {
    pub fn scan<'a>(&'a self, host: &'a dyn Host, part: &Part) -> Scan<'a> {
        let source = match &self.origin {
            Origin::Records { shape, kinds, .. } => Source::Records {
                reader: Box::new(Reader::new(shape)),
                scratch: Scratch::default(),
                finder: Finder::default(),
                kinds,
            },
            Origin::Delimited(dialect) | Origin::Staged(dialect) => {
                let codec = (dialect.encoding != crate::fields::encoding::Encoding::UTF_8)
                    .then(|| Codec::new(dialect.encoding));
                Source::Text { dialect, splitter: dialect.splitter(), codec, staged: self.is_typed(), held: Vec::new() }
            }
        };
        Scan {
            input: Input::again(host, self.blob(), part.extent),
            cursor: part.cursor.clone(),
            number: self.before(part),
            source,
            placed: false,
        }
    }
}

/// What a scan comes to next.
pub enum Visit<'a> {
    Row(&'a Row<'a>),
    Batch(&'a Batch<'a>),
}

/// A longer row of delimited text is read alone, which bounds a batch's lines.
const BATCHED_BYTES: usize = 4 << 10;

impl Scan<'_> {
    /// For tables that can be written back: text keeps the spaces that give it its place in its field.
    pub fn placed(self, placed: bool) -> Self {
        Scan { placed, ..self }
    }

    /// Visits the rows of the next window. False means that the part has ended, and had not changed.
    pub async fn next(&mut self, mut visit: impl FnMut(&Row)) -> Result<bool> {
        self.next_batches(|found| match found {
            Visit::Row(row) => visit(row),
            Visit::Batch(batch) => (0..batch.count).for_each(|at| batch.row(at, &mut visit)),
        })
        .await
    }

    /// The same, with rows that are alike taken together.
    pub async fn next_batches(&mut self, mut visit: impl FnMut(Visit)) -> Result<bool> {
        let more = self.input.more().await?;
        if more {
            self.visit(&mut visit);
        }
        Ok(more)
    }

    fn visit(&mut self, visit: &mut dyn FnMut(Visit)) {
        let Scan { input, cursor, number, source, placed } = self;
        let (mut window, placed) = (input.window(), *placed);
        match source {
            Source::Records { reader, scratch, finder, kinds } => loop {
                let (mut size, mut passed) = (0, (0, 0));
                let ended = reader.each(&mut window, cursor, scratch, |seen, record, cursor| {
                    let Some((record, Some(mapping))) = record.map(|record| (record, &kinds[record.index])) else {
                        return true;
                    };
                    *number += 1;
                    let (counts, place) = (&cursor.counts[..], cursor.records);
                    let cells = Cells::Record { reader, record, mapping, counts };
                    visit(Visit::Row(&Row { record: place, number: *number, cells, placed }));
                    let Some(streak) = finder.after(reader, seen.window, seen.frame, cursor, u64::MAX) else {
                        return true;
                    };
                    let (count, cells) = (streak.count, batch::Cells::Streak { streak, mapping, counts });
                    visit(Visit::Batch(&Batch { record: place + 1, number: *number + 1, count, cells, placed }));
                    *number += count as u64;
                    size = streak.size();
                    passed = (streak.index, count);
                    false
                });
                if ended {
                    break;
                }
                cursor.pass(passed.0, passed.1);
                window = window.skip(size);
            },
            Source::Text { dialect, splitter, codec, staged, held } => loop {
                let (codec, width) =
                    (codec.as_ref(), dialect.names.len() + if *staged { super::STAGED_CELLS } else { 0 });
                if window.offset > dialect.start.max(dialect.top) {
                    let (size, count) = splitter.plain_rows(window, width, STREAK, BATCHED_BYTES, held);
                    if count > 0 {
                        let cells =
                            batch::Cells::Text { codec, bytes: window.bytes, spans: held, width, staged: *staged };
                        visit(Visit::Batch(&Batch {
                            record: cursor.records + 1,
                            number: *number + 1,
                            count,
                            cells,
                            placed,
                        }));
                        (cursor.records, *number) = (cursor.records + count as u64, *number + count as u64);
                        window = window.skip(size);
                    }
                }
                let row = match dialect.next_row::<true>(splitter, window) {
                    Next::Found(row) => row,
                    Next::Skip(count) => break window = window.skip(count),
                    Next::More => break,
                };
                cursor.records += 1;
                if !row.empty && window.offset >= dialect.start {
                    *number += 1;
                    let (bytes, spans) = splitter.cells(&row, window.bytes);
                    let cells = Cells::Text { codec, bytes, spans, parent: None };
                    let row = Row { record: cursor.records, number: *number, cells, placed };
                    visit(Visit::Row(&if *staged { row.unstaged() } else { row }));
                }
                window = window.skip(row.next);
            },
        }
        let used = window.offset - input.window().offset;
        input.consume(used as usize);
    }
}
