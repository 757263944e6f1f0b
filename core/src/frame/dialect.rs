//! Works out a delimited file's delimiter, titles and header from the file alone.

use super::{
    Next,
    rows::{Flaw, Row, Splitter},
};
use crate::{
    fields::{
        encoding::Encoding,
        spelling::{self, DecimalMark},
    },
    host::{Blob, Window},
    plan::profile::CsvSettings,
};
use serde::{Deserialize, Serialize};

/// In order of preference when two split the rows equally well: a comma is also a decimal mark.
pub const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];
const SAMPLE_ROWS: usize = 200;
const MOST_TITLES: usize = 20;

/// Whether a delimited file's first row names its columns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Header {
    /// It does.
    Present,
    /// It is a record.
    Absent,
    /// It could be either, and was read as a header.
    Doubtful,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialect {
    pub blob: Blob,
    pub encoding: Encoding,
    pub delimiter: u8,
    pub header: Header,
    /// Without a header, `column1` and so on.
    pub names: Vec<String>,
    /// Where the first data row starts, and where the rows end.
    pub start: u64,
    pub end: u64,
    /// Where the table starts: at its header, or else at its first data row.
    pub top: u64,
    pub bom: usize,
    pub sep_line: bool,
    pub titles: u64,
    /// The rows of a sheet end at their last value, so they can have any width.
    pub sheet: bool,
}

struct Sampled {
    offset: u64,
    next: u64,
    cells: Vec<Vec<u8>>,
    sound: bool,
}

impl Sampled {
    /// Its width without the empty cells that a spreadsheet pads a title with.
    fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn values(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The first rows that are not empty.
fn sample(mut window: Window, delimiter: u8, end: u64) -> Vec<Sampled> {
    let (mut splitter, mut rows) = (Splitter::new(delimiter, end), Vec::new());
    while let (Next::Found(row), true) = (splitter.next::<true>(window), rows.len() < SAMPLE_ROWS) {
        let (bytes, spans) = splitter.cells(&row, window.bytes);
        let cells =
            spans.iter().take(crate::limits::FIELDS + 1).map(|span| span.of(bytes).trim_ascii().to_vec()).collect();
        let sampled = Sampled {
            offset: window.offset,
            next: window.offset + row.next as u64,
            cells,
            sound: row.flaw == Flaw::None,
        };
        rows.extend((!row.empty).then_some(sampled));
        window = window.skip(row.next);
    }
    rows
}

/// The commonest width, and the share of rows in a thousand that have it.
fn usual_width(rows: &[Sampled]) -> (usize, usize) {
    let count = |width: usize| rows.iter().filter(|row| row.sound && row.cells.len() == width).count();
    let widths = rows.iter().rev().map(|row| row.cells.len());
    widths
        .max_by_key(|&width| (count(width), width > 1))
        .map_or((0, 0), |width| (width, count(width) * 1000 / rows.len()))
}

fn delimiter(window: Window, end: u64) -> u8 {
    let score = |delimiter: u8| {
        let rows = sample(window, delimiter, end);
        let (width, share) = usual_width(&rows);
        if width < 2 {
            return rows.first().filter(|first| first.cells.len() > 1).map(|_| (0, 0));
        }
        // A few bad rows must not hand the file to a mark that its header lacks, such as a decimal comma.
        let opens = rows.iter().take(2).all(|row| row.cells.len() == width);
        let is_number = |cell: &&Vec<u8>| {
            [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| spelling::number(cell, mark).is_ok())
        };
        // Between equals, the one that sets more numbers free wins. No value holds a tab.
        let numbers = rows.iter().flat_map(|row| &row.cells).filter(is_number).count();
        Some((share + if opens { 500 } else { 0 }, if delimiter == b'\t' { usize::MAX } else { numbers }))
    };
    let present = DELIMITERS.into_iter().rev().filter(|delimiter| window.bytes.contains(delimiter));
    let scored = present.filter_map(|delimiter| Some((score(delimiter)?, delimiter)));
    scored.max_by_key(|(score, _)| *score).map_or(b',', |(_, delimiter)| delimiter)
}

/// Whether every row has the same number of fields, and more than one.
pub fn looks_delimited(head: Window) -> bool {
    let rows = sample(head, delimiter(head, u64::MAX), u64::MAX);
    rows.len() > 1 && matches!(usual_width(&rows), (2.., 900..))
}

fn starts_with_digit(cell: &[u8]) -> bool {
    matches!(cell, [b'0'..=b'9', ..] | [b'-' | b'+' | b'.' | b'(', b'0'..=b'9', ..])
}

/// Judges `rows[0]` by the columns whose values below it all start with a digit.
fn header(rows: &[Sampled]) -> Header {
    let Some((first, below)) = rows.split_first() else { return Header::Absent };
    let numeric = |&(column, _): &(usize, &Vec<u8>)| {
        let values = || {
            below
                .iter()
                .filter(|row| row.cells.len() <= first.cells.len())
                .filter_map(move |row| row.cells.get(column))
                .filter(|cell| !cell.is_empty())
        };
        // A stray "n/a" does not make a column of numbers text.
        let (digits, all) = (values().filter(|cell| starts_with_digit(cell)).count(), values().count());
        all > 0 && digits * 10 >= all * 9
    };
    let tops: Vec<_> = first.cells.iter().enumerate().filter(numeric).map(|(_, top)| top).collect();
    // A word that also stands below, or that databases write for no value, is no column's name.
    let is_name = |top: &&Vec<u8>| {
        !top.is_empty()
            && !starts_with_digit(top)
            && !["null", "(null)", "\\N", "n/a", "nan", "none", "-"]
                .iter()
                .any(|word| top.eq_ignore_ascii_case(word.as_bytes()))
            && !below.iter().any(|row| row.cells.contains(top) && row.cells != first.cells)
    };
    match () {
        _ if tops.iter().any(is_name) => Header::Present,
        _ if !tops.is_empty() && tops.iter().all(|top| starts_with_digit(top)) => Header::Absent,
        _ => Header::Doubtful,
    }
}

/// How many rows stand above the table.
fn titles(rows: &[Sampled], sheet: bool) -> usize {
    let width = if sheet { rows.iter().map(Sampled::used).max().unwrap_or(0) } else { usual_width(rows).0 };
    let lone = rows.iter().take_while(|row| width > 1 && row.sound && row.values() == 1 && row.used() < width.max(3));
    let lone =
        lone.take_while(|row| !row.cells.iter().any(|cell| starts_with_digit(cell) && !cell.contains(&b' '))).count();
    // Wider titles, such as "Date:,2026-08-01", are believed only above a clear header.
    let narrow =
        rows.iter().take_while(|row| row.sound && row.used() < width && row.values() * 2 <= width.max(4)).count();
    let above_header = narrow < rows.len() && narrow <= MOST_TITLES && header(&rows[narrow..]) == Header::Present;
    let count =
        if above_header && rows[narrow].cells.iter().all(|cell| !starts_with_digit(cell)) { narrow } else { lone };
    // A full-width row with one value, above rows that are records, may be a record itself.
    let record =
        count > 0 && count < rows.len() && rows[0].cells.len() == width && header(&rows[count..]) != Header::Present;
    if count < rows.len() && count <= MOST_TITLES && !record { count } else { 0 }
}

impl Dialect {
    /// Reads the dialect from a file's head, after any byte order mark. `None` asks for a longer head.
    pub fn find(
        mut head: Window,
        blob: Blob,
        end: u64,
        encoding: Encoding,
        settings: &CsvSettings,
        sheet: bool,
    ) -> Option<Dialect> {
        let bom = head.offset as usize;
        let line_end = |bytes: &[u8]| match memchr::memchr2(b'\r', b'\n', bytes) {
            Some(at) => at + 1 + usize::from(bytes[at..].starts_with(b"\r\n")),
            None => bytes.len(),
        };
        let first_line = head.bytes[..line_end(head.bytes)].strip_prefix(b"\"").unwrap_or(head.bytes);
        let sep = first_line.split_at_checked(4).filter(|(start, _)| start.eq_ignore_ascii_case(b"sep=") && !sheet);
        let sep = sep.and_then(|(_, rest)| {
            rest.first()
                .copied()
                .filter(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(byte))
        });
        let skipped = settings.skip.unwrap_or(0).max(sep.is_some().into());
        for _ in 0..skipped.min(head.bytes.len() as u32) {
            head = head.skip(line_end(head.bytes));
        }
        let delimiter = if sheet { b',' } else { settings.delimiter().or(sep).unwrap_or_else(|| delimiter(head, end)) };
        let rows = sample(head, delimiter, end);
        if rows.len() < 2 && !head.last {
            return None;
        }
        let titles = if settings.skip.is_some() { 0 } else { titles(&rows, sheet) };
        let rows = &rows[titles..];
        let header = match settings.header {
            _ if rows.is_empty() => Header::Absent,
            Some(stated) => {
                if stated {
                    Header::Present
                } else {
                    Header::Absent
                }
            }
            None => header(rows),
        };
        let top = rows.first().map_or(end, |first| first.offset);
        let (names, start) = match header {
            Header::Absent => {
                let width = if sheet { rows.iter().map(Sampled::used).max().unwrap_or(0) } else { usual_width(rows).0 };
                ((1..=width).map(|column| format!("column{column}")).collect(), top)
            }
            _ => (rows[0].cells.iter().map(|cell| encoding.show(cell)).collect(), rows[0].next),
        };
        let titles = titles as u64 + u64::from(skipped) - u64::from(sep.is_some());
        Some(Dialect {
            blob,
            encoding,
            delimiter,
            header,
            names,
            start,
            end,
            top,
            bom,
            sep_line: sep.is_some(),
            titles,
            sheet,
        })
    }

    pub fn splitter(&self) -> Splitter {
        Splitter::new(self.delimiter, self.end)
    }

    /// The next row. Lines above the table are taken as they are, whatever quotes they hold.
    #[inline(always)]
    pub fn next_row<const CELLS: bool>(&self, splitter: &mut Splitter, window: Window) -> Next<Row> {
        if window.offset > self.top { splitter.next::<CELLS>(window) } else { self.first_rows(splitter, window) }
    }

    #[cold]
    fn first_rows(&self, splitter: &mut Splitter, window: Window) -> Next<Row> {
        let bom = if window.offset == 0 { self.bom } else { 0 };
        let found = match window.bytes.get(bom..) {
            Some(_) if window.offset + bom as u64 >= self.top => splitter.next::<true>(window.skip(bom)),
            Some(_) => splitter.line(window.skip(bom)),
            None => Next::More,
        };
        match found {
            Next::Found(row) => Next::Found(splitter.shift(row, bom)),
            other => other,
        }
    }
}
