//! Splits delimited text into rows. Those that are quoted just as the standard has it, or not at all, are cut by masks.
//! `csv-core` reads all others, and any whose values must be unquoted.

use super::{
    Next, Span,
    scan::{self, Block},
};
use crate::{host::Window, limits};
use csv_core::ReadRecordResult;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    None,
    UnclosedQuote,
    /// Text follows the closing quote of this field, counted from 1.
    BadQuote(usize),
    TooLong,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// Without its line end.
    pub length: usize,
    /// With it.
    pub next: usize,
    pub fields: usize,
    /// It holds nothing but delimiters and spaces.
    pub empty: bool,
    pub flaw: Flaw,
    /// Its values are in the splitter's buffer, not in the window.
    unquoted: bool,
}

pub struct Splitter {
    delimiter: u8,
    /// Where the rows end, which is before a final 0x1A.
    end: u64,
    reader: Option<Box<csv_core::Reader>>,
    values: Vec<u8>,
    ends: Vec<usize>,
    spans: Vec<Span>,
}

impl Splitter {
    pub fn new(delimiter: u8, end: u64) -> Self {
        Splitter { delimiter, end, reader: None, values: Vec::new(), ends: Vec::new(), spans: Vec::new() }
    }

    /// The row at the window's start. Only with `CELLS` can `cells` be asked for afterwards.
    #[inline(always)]
    pub fn next<const CELLS: bool>(&mut self, window: Window) -> Next<Row> {
        let left = self.end.saturating_sub(window.offset);
        if left == 0 || window.bytes.is_empty() {
            return if window.bytes.is_empty() { Next::More } else { Next::Skip(window.bytes.len()) };
        }
        // A row that goes on past this is too long, wherever it ends.
        let bytes = &window.bytes[..left.min(window.bytes.len().min(limits::ROW_BYTES + 2) as u64) as usize];
        let last = window.last || left <= window.bytes.len() as u64;
        let (mut at, mut delimiters, mut start) = (0, 0, 0);
        self.spans.clear();
        let length = loop {
            let block = Block::load(&bytes[at..], b'\n');
            let stop = block.any_of([b'\n', b'\r', b'"']).trailing_zeros() as usize;
            let mut cuts = block.any_of([self.delimiter]) & scan::first(stop);
            delimiters += cuts.count_ones() as usize;
            while CELLS && cuts != 0 {
                let cut = at + cuts.trailing_zeros() as usize;
                self.spans.push(Span::new(start, cut));
                (start, cuts) = (cut + 1, cuts & (cuts - 1));
            }
            at += stop;
            if stop < 64 {
                break at;
            }
        };
        if bytes.get(length) == Some(&b'"') {
            return match self.well_quoted::<CELLS>(bytes) {
                Some(row) => finish(bytes, last, row),
                None => self.quoted::<CELLS>(bytes, last),
            };
        }
        if CELLS {
            self.spans.push(Span::new(start, length));
        }
        let idle = |byte: &u8| *byte == self.delimiter || *byte == b' ';
        let empty = idle(&bytes[0]) && bytes[..length].iter().all(idle) || length == 0;
        finish(bytes, last, Row { length, next: 0, fields: delimiters + 1, empty, flaw: Flaw::None, unquoted: false })
    }

    /// Splits the rows at the window's start that have `width` values, no quotes and a first value that is not blank.
    /// It takes up to `most` rows of up to `longest` bytes, and gives their size and how many they are.
    #[inline(never)]
    pub fn plain_rows(
        &self,
        window: Window,
        width: usize,
        most: usize,
        longest: usize,
        spans: &mut Vec<Span>,
    ) -> (usize, usize) {
        let held = self.end.saturating_sub(window.offset).min(window.bytes.len() as u64) as usize;
        let bytes = &window.bytes[..held.min(u32::MAX as usize)];
        let most = most.min(longest * 16 / width.max(1) + 1);
        spans.resize(spans.len().max(most * width + 64), Span::default());
        let (mut size, mut rows, mut filled, mut start) = (0, 0, 0, 0);
        'blocks: for (at, block) in (0..).step_by(64).zip(bytes[..bytes.len().saturating_sub(64)].as_chunks::<64>().0) {
            let block = Block::load(block, 0);
            let (stops, delimiters) = (block.any_of([b'\n', b'\r', b'"']), block.any_of([self.delimiter]));
            // The line feed of a CRLF may have been taken with the block before.
            let mut cuts = (stops | delimiters) & !u64::from(start > at);
            while cuts != 0 {
                let (bit, cut) = (cuts & cuts.wrapping_neg(), at + cuts.trailing_zeros() as usize);
                spans[filled] = Span::new(start, cut);
                (filled, start, cuts) = (filled + 1, cut + 1, cuts ^ bit);
                if stops & bit == 0 {
                    continue;
                }
                let is_blank = bytes[size] == self.delimiter || bytes[size] == b' ' || cut == size;
                if bytes[cut] == b'"' || filled != (rows + 1) * width || is_blank || cut - size > longest {
                    break 'blocks;
                }
                if bytes[cut] == b'\r' && bytes[start] == b'\n' {
                    (start, cuts) = (start + 1, cuts & !(bit << 1));
                }
                (size, rows) = (start, rows + 1);
                if rows == most {
                    break 'blocks;
                }
            }
            if filled >= (rows + 1) * width {
                break;
            }
        }
        (size, rows)
    }

    /// The row, if it has a line end and every quote in it opens a value, closes one or is doubled.
    #[inline(never)]
    fn well_quoted<const CELLS: bool>(&mut self, bytes: &[u8]) -> Option<Row> {
        // Each is about the byte before a block: it is inside quotes, a quote may follow it, or it closes a value.
        let (mut within, mut may_open, mut closed) = (0, 1, 0);
        let (mut fields, mut start) = (1, 0);
        self.spans.clear();
        for at in (0..bytes.len()).step_by(64) {
            let block = Block::load(&bytes[at..], b'x');
            let quotes = block.any_of([b'"']);
            let inside = (0..6).fold(quotes, |odd, step| odd ^ (odd << (1 << step))) ^ within;
            let (ends, cuts) = (block.any_of([b'\n', b'\r']) & !inside, block.any_of([self.delimiter]) & !inside);
            let (opening, closing, stop) = (quotes & inside, quotes & !inside, ends.trailing_zeros() as usize);
            let (row, after_closing) = (scan::first(stop + 1), closing << 1 | closed);
            let stray = (opening & !((cuts | closing) << 1 | may_open)) | (after_closing & !(cuts | ends | opening));
            if stray & row != 0 || (CELLS && after_closing & opening & row != 0) {
                return None;
            }
            fields += (cuts & row).count_ones() as usize;
            let mut cuts = (cuts | ends) & row;
            while CELLS && cuts != 0 {
                let (cut, quoted) = (at + cuts.trailing_zeros() as usize, usize::from(bytes[start] == b'"'));
                self.spans.push(Span::new(start + quoted, cut - quoted));
                (start, cuts) = (cut + 1, cuts & (cuts - 1));
            }
            if stop < 64 {
                return Some(Row {
                    length: at + stop,
                    next: 0,
                    fields,
                    empty: false,
                    flaw: Flaw::None,
                    unquoted: false,
                });
            }
            (within, closed) = (((inside as i64) >> 63) as u64, closing >> 63);
            may_open = closed | u64::from(bytes.get(at + 63) == Some(&self.delimiter));
        }
        None
    }

    #[inline(never)]
    fn quoted<const CELLS: bool>(&mut self, bytes: &[u8], last: bool) -> Next<Row> {
        let reader = self.reader.get_or_insert_with(|| {
            let mut reader = Box::new(csv_core::ReaderBuilder::new().delimiter(self.delimiter).build());
            // An empty line first, so that it takes no row's start for a byte order mark.
            reader.read_record(b"\n", &mut [0], &mut [0]);
            reader
        });
        let (mut read, mut written, mut fields) = (0, 0, 0);
        loop {
            let (result, more_read, more_written, more_fields) =
                reader.read_record(&bytes[read..], &mut self.values[written..], &mut self.ends[fields..]);
            (read, written, fields) = (read + more_read, written + more_written, fields + more_fields);
            match result {
                ReadRecordResult::OutputFull => self.values.resize(self.values.len() * 2 + 256, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2 + 32, 0),
                // Reading on with no input ends the row.
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        if read == bytes.len() {
            self.reader = None;
        }
        let (mut raw, mut start, mut flaw) = (0, 0, Flaw::None);
        self.spans.clear();
        // The reader forgives any quoting, so each value is laid back over the bytes that it came from.
        for (index, &end) in self.ends[..fields].iter().enumerate() {
            let value = &self.values[start..end];
            if CELLS {
                self.spans.push(Span::new(start, end));
            }
            if flaw == Flaw::None && bytes.get(raw) == Some(&b'"') {
                let Some(closed) = closing_quote(bytes, raw) else {
                    flaw = Flaw::UnclosedQuote;
                    continue;
                };
                raw = closed
                    + 1
                    + bytes[closed + 1..].iter().take_while(|&&byte| byte == b' ' && byte != self.delimiter).count();
                if bytes.get(raw).is_some_and(|byte| ![self.delimiter, b'\r', b'\n'].contains(byte)) {
                    flaw = Flaw::BadQuote(index + 1);
                }
            } else {
                raw += value.len();
            }
            (raw, start) = (raw + 1, end);
        }
        let ended = flaw != Flaw::UnclosedQuote && matches!(bytes[read - 1], b'\r' | b'\n');
        finish(
            bytes,
            last,
            Row { length: read - usize::from(ended), next: 0, fields, empty: false, flaw, unquoted: true },
        )
    }

    /// The next line as a row of one value.
    pub fn line(&mut self, window: Window) -> Next<Row> {
        let length = memchr::memchr2(b'\n', b'\r', window.bytes).unwrap_or(window.bytes.len());
        let empty = window.bytes[..length].iter().all(|&byte| byte == self.delimiter || byte == b' ');
        self.spans = vec![Span::new(0, length)];
        let row = Row { length, next: 0, fields: 1, empty, flaw: Flaw::None, unquoted: false };
        if window.bytes.is_empty() { Next::More } else { finish(window.bytes, window.last, row) }
    }

    /// The latest row, as seen from `count` bytes before it.
    pub fn shift(&mut self, row: Row, count: usize) -> Row {
        for span in self.spans.iter_mut().filter(|_| !row.unquoted) {
            *span = Span::new(span.start as usize + count, span.end as usize + count);
        }
        Row { length: row.length + count, next: row.next + count, ..row }
    }

    /// The bytes that hold the values of the latest row, and where each value is in them.
    #[inline]
    pub fn cells<'a>(&'a self, row: &Row, window: &'a [u8]) -> (&'a [u8], &'a [Span]) {
        (if row.unquoted { &self.values } else { window }, &self.spans)
    }
}

/// The quote that closes the one at `open`. Doubled quotes are text.
#[inline]
fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += scan::find(&bytes[at..], b'"')?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Takes the row's line end, or asks for more when the window may have cut the row or its CRLF.
#[inline(always)]
fn finish(bytes: &[u8], last: bool, row: Row) -> Next<Row> {
    match &bytes[row.length..] {
        _ if row.length > limits::ROW_BYTES => Next::Found(Row {
            length: limits::ROW_BYTES,
            next: limits::ROW_BYTES,
            flaw: Flaw::TooLong,
            empty: false,
            ..row
        }),
        [b'\n', ..] => Next::Found(Row { next: row.length + 1, ..row }),
        [b'\r', b'\n', ..] => Next::Found(Row { next: row.length + 2, ..row }),
        [] | [_] if !last => Next::More,
        rest => Next::Found(Row { next: row.length + rest.len().min(1), ..row }),
    }
}
