//! Reads the rows of one part of a table. A cell is decoded only when it is asked for.

use super::{Mapping, Origin, Rows};
use crate::{
    fields::{codec::Codec, number::digits},
    frame::{
        Cursor, Next, Part, Span,
        dialect::Dialect,
        fixed::{Reader, Record, Scratch},
        rows::Splitter,
        scan,
    },
    host::{Host, Input, Result},
};

pub struct Row<'a> {
    /// Its place among all the file's records, and among the table's rows, from 1.
    pub record: u64,
    pub number: u64,
    cells: Cells<'a>,
    placed: bool,
}

enum Cells<'a> {
    Record { reader: &'a Reader<'a>, record: &'a Record<'a>, mapping: &'a Mapping, counts: &'a [u64] },
    Text { codec: Option<&'a Codec>, bytes: &'a [u8], spans: &'a [Span], parent: Option<u64> },
}

impl Row<'_> {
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
    Records { reader: Box<Reader<'a>>, scratch: Scratch, kinds: &'a [Option<Mapping>] },
    Text { dialect: &'a Dialect, splitter: Splitter, codec: Option<Codec>, staged: bool },
}

impl Rows {
    pub fn scan<'a>(&'a self, host: &'a dyn Host, part: &Part) -> Scan<'a> {
        let source = match &self.origin {
            Origin::Records { shape, kinds, .. } => {
                Source::Records { reader: Box::new(Reader::new(shape)), scratch: Scratch::default(), kinds }
            }
            Origin::Delimited(dialect) | Origin::Staged(dialect) => {
                let codec = (dialect.encoding != crate::fields::encoding::Encoding::UTF_8)
                    .then(|| Codec::new(dialect.encoding));
                Source::Text { dialect, splitter: dialect.splitter(), codec, staged: self.is_typed() }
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

impl Scan<'_> {
    /// For tables that can be written back: text keeps the spaces that give it its place in its field.
    pub fn placed(self, placed: bool) -> Self {
        Scan { placed, ..self }
    }

    /// Visits the rows of the next window. False means that the part has ended, and had not changed.
    pub async fn next(&mut self, visit: impl FnMut(&Row)) -> Result<bool> {
        let more = self.input.more().await?;
        if more {
            self.visit(visit);
        }
        Ok(more)
    }

    fn visit(&mut self, mut visit: impl FnMut(&Row)) {
        let Scan { input, cursor, number, source, placed } = self;
        let mut window = input.window();
        match source {
            Source::Records { reader, scratch, kinds } => {
                reader.each(&mut window, cursor, scratch, |_, record, cursor| {
                    if let Some(record) = record
                        && let Some(mapping) = &kinds[record.index]
                    {
                        *number += 1;
                        visit(&Row {
                            record: cursor.records,
                            number: *number,
                            cells: Cells::Record { reader, record, mapping, counts: &cursor.counts },
                            placed: *placed,
                        });
                    }
                    true
                });
            }
            Source::Text { dialect, splitter, codec, staged } => loop {
                let row = match dialect.next_row::<true>(splitter, window) {
                    Next::Found(row) => row,
                    Next::Skip(count) => break window = window.skip(count),
                    Next::More => break,
                };
                cursor.records += 1;
                if !row.empty && window.offset >= dialect.start {
                    *number += 1;
                    let ((bytes, mut spans), mut record, mut parent) =
                        (splitter.cells(&row, window.bytes), cursor.records, None);
                    if *staged && let [first, second, rest @ ..] = spans {
                        let [own, above] = [first, second].map(|span| digits(span.of(bytes), b'0').unwrap_or(0) as u64);
                        (record, parent, spans) = (own, Some(above).filter(|&row| row > 0), rest);
                    }
                    visit(&Row {
                        record,
                        number: *number,
                        cells: Cells::Text { codec: codec.as_ref(), bytes, spans, parent },
                        placed: *placed,
                    });
                }
                window = window.skip(row.next);
            },
        }
        let used = window.offset - input.window().offset;
        input.consume(used as usize);
    }
}
