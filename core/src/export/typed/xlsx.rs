//! A table as an Excel workbook, streamed row by row. Text is always text, so no cell can be a formula.

use super::{
    Typed, days, distinct_names, origin, origin_names,
    package::{DATE, HEADING, MAIN, MOST_DECIMALS, NUMBER, Package, TEXT, failed},
};
use crate::{
    export::bundle::Pipe,
    host::{Blob, Host, Result, Writer},
    table::{ColumnType, Row, Table},
};
use std::{io, ops::Range};

/// Excel's limits: rows and columns in a sheet, UTF-16 units in a cell, and digits in a number.
const ROWS: u64 = 1 << 20;
const COLUMNS: usize = 1 << 14;
const CELL_UNITS: usize = 32_767;
const DIGITS: usize = 15;
/// A larger sheet would need a kind of zip that not every spreadsheet opens.
const SHEET_BYTES: u64 = 3 << 30;
/// Excel's number for 1 January 1970, and for 1 March 1900, before which its calendar is wrong.
const EPOCH: i32 = 25_569;
const FIRST_DAY: i32 = 61;
/// XML is compressed in pieces that end at rows, so that the bytes never depend on how the file was read.
const PIECE: usize = 64 << 10;

/// Some columns of a table, over as many sheets as its rows need.
struct Sheets<'a> {
    package: &'a mut Package,
    table: &'a Table,
    columns: Range<usize>,
    /// Each with the start of its cells.
    headings: Vec<(&'a str, String)>,
    rows: u64,
    bytes: u64,
    xml: Vec<u8>,
    cell: Vec<u8>,
}

pub async fn xlsx(host: &dyn Host, table: &Table) -> Result<Blob> {
    let (pipe, mut writer) = (Pipe::default(), Writer::new(host));
    let (mut package, names, origin) =
        (Package::new(pipe.clone()), distinct_names(&table.rows), origin_names(table.has_parent));
    let room = COLUMNS - origin.len();
    for first in (0..names.len().max(1)).step_by(room) {
        let columns = first..names.len().min(first + room);
        let headings = origin.iter().copied().chain(names[columns.clone()].iter().map(String::as_str));
        let headings = headings.enumerate().map(|(at, name)| (name, format!("<c r=\"{}", letters(at)))).collect();
        let mut sheets = Sheets {
            package: &mut package,
            table,
            columns,
            headings,
            rows: 0,
            bytes: 0,
            xml: Vec::new(),
            cell: Vec::new(),
        };
        sheets.start().map_err(failed)?;
        for part in table.parts.iter() {
            let (mut scan, mut error) = (table.rows.scan(host, part).placed(true), None);
            while scan.next(|row| error = error.take().or_else(|| sheets.add(row).err())).await? {
                error.take().map_or(Ok(()), Err).map_err(failed)?;
                pipe.drain(&mut writer).await?;
            }
        }
        sheets.end().map_err(failed)?;
    }
    package.finish(&table.name).map_err(failed)?;
    pipe.drain(&mut writer).await?;
    writer.finish().await
}

/// `A` for column 0, and `AA` for column 26.
fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

impl Sheets<'_> {
    fn start(&mut self) -> io::Result<()> {
        self.package.start_sheet()?;
        let own = self.table.columns()[self.columns.clone()].iter().map(|column| Some(&column.kind));
        let kinds = origin_names(self.table.has_parent).iter().map(|_| None).chain(own);
        // A number or a date that does not fit its column shows as ####.
        let width = |(((name, _), kind), at): ((&(&str, String), Option<&ColumnType>), usize)| {
            let least = if matches!(kind, None | Some(ColumnType::Date(_))) { 12 } else { 19 };
            format!(r#"<col min="{at}" max="{at}" width="{}" customWidth="1"/>"#, (name.len() + 2).clamp(least, 40))
        };
        let widths: String = self.headings.iter().zip(kinds).zip(1..).map(width).collect();
        let pane = r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#;
        let view = format!(r#"<sheetViews><sheetView workbookViewId="0">{pane}</sheetView></sheetViews>"#);
        self.xml = format!(r#"<worksheet xmlns="{MAIN}">{view}<cols>{widths}</cols><sheetData><row r="1">"#).into();
        for (name, start) in &self.headings {
            Cell { xml: &mut self.xml, start, row: "1" }.text(HEADING, name.as_bytes());
        }
        self.xml.extend_from_slice(b"</row>");
        (self.rows, self.bytes) = (1, 0);
        Ok(())
    }

    fn add(&mut self, row: &Row) -> io::Result<()> {
        if self.rows == ROWS || self.bytes >= SHEET_BYTES {
            self.end()?;
            self.start()?;
        }
        self.rows += 1;
        let (mut spelled, mut digits) = (itoa::Buffer::new(), itoa::Buffer::new());
        let (line, xml) = (spelled.format(self.rows), &mut self.xml);
        ["<row r=\"", line, "\">"].iter().for_each(|text| xml.extend_from_slice(text.as_bytes()));
        let (leading, own) = self.headings.split_at(self.headings.len() - self.columns.len());
        for ((_, start), number) in leading.iter().zip(origin(row)) {
            number.inspect(|&number| Cell { xml, start, row: line }.number(NUMBER, digits.format(number).as_bytes()));
        }
        for ((_, start), column) in own.iter().zip(self.columns.clone()) {
            let cell = Cell { xml, start, row: line };
            match Typed::of(row, column, &self.table.columns()[column].kind, &mut self.cell) {
                Typed::Blank => {}
                Typed::Number(number, text) if number.scale <= MOST_DECIMALS && fits(text) => {
                    cell.number(NUMBER + number.scale, text);
                }
                Typed::Text(text) | Typed::Number(_, text) | Typed::Unreadable(text) => cell.text(TEXT, text),
                Typed::Date(date) => match days(date) + EPOCH {
                    day @ FIRST_DAY.. => cell.number(DATE, digits.format(day).as_bytes()),
                    _ => cell.text(TEXT, format!("{:04}-{:02}-{:02}", date.year, date.month, date.day).as_bytes()),
                },
            }
        }
        xml.extend_from_slice(b"</row>");
        if xml.len() >= PIECE { self.flush() } else { Ok(()) }
    }

    fn end(&mut self) -> io::Result<()> {
        self.xml.extend_from_slice(b"</sheetData></worksheet>");
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.package.write(&self.xml)?;
        self.bytes += self.xml.len() as u64;
        self.xml.clear();
        Ok(())
    }
}

/// Whether Excel keeps every digit of a number in the plain spelling.
fn fits(number: &[u8]) -> bool {
    let digits = || number.iter().filter(|byte| byte.is_ascii_digit()).skip_while(|&&digit| digit == b'0');
    number.len() <= DIGITS || digits().count() <= DIGITS
}

struct Cell<'a> {
    xml: &'a mut Vec<u8>,
    start: &'a str,
    row: &'a str,
}

impl Cell<'_> {
    #[inline(always)]
    fn open(&mut self, style: u8, rest: &str) {
        let mut digits = itoa::Buffer::new();
        for text in [self.start, self.row, "\" s=\"", digits.format(style), rest] {
            self.xml.extend_from_slice(text.as_bytes());
        }
    }

    fn number(mut self, style: u8, spelled: &[u8]) {
        self.open(style, "\"><v>");
        self.xml.extend_from_slice(spelled);
        self.xml.extend_from_slice(b"</v></c>");
    }

    fn text(mut self, style: u8, text: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, b' '..=0xEE) && !matches!(byte, b'&' | b'<' | b'>' | b'_');
        if text.len() <= CELL_UNITS && text.iter().all(is_plain) && text.trim_ascii().len() == text.len() {
            self.open(style, "\" t=\"inlineStr\"><is><t>");
            self.xml.extend_from_slice(text);
        } else {
            self.open(style, "\" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
            escape(&shortened(String::from_utf8_lossy(text)), self.xml);
        }
        self.xml.extend_from_slice(b"</t></is></c>");
    }
}

/// Excel will not open a workbook with a longer cell, so the cell says that it was cut.
fn shortened(text: std::borrow::Cow<'_, str>) -> std::borrow::Cow<'_, str> {
    if text.len() <= CELL_UNITS || text.encode_utf16().count() <= CELL_UNITS {
        return text;
    }
    let mark = format!(" [cut from {} characters]", text.chars().count());
    let kept = text.chars().scan(mark.len(), |units, c| {
        *units += c.len_utf16();
        (*units <= CELL_UNITS).then_some(c)
    });
    kept.chain(mark.chars()).collect::<String>().into()
}

/// What XML cannot hold is spelled `_xHHHH_`, so text that looks like that has its first character spelled so too.
fn escape(text: &str, xml: &mut Vec<u8>) {
    let looks_spelled = |rest: &[u8]| matches!(rest.first_chunk::<7>(), Some([_, b'x', hex @ .., b'_']) if hex.iter().all(u8::is_ascii_hexdigit));
    for (at, c) in text.char_indices() {
        let is_spelled = match c {
            '\t' | '\n' | '\r' => false,
            '_' => looks_spelled(&text.as_bytes()[at..]),
            _ => matches!(c, ..' ' | '\u{FFFE}' | '\u{FFFF}'),
        };
        match c {
            _ if is_spelled => xml.extend_from_slice(format!("_x{:04X}_", u32::from(c)).as_bytes()),
            '&' => xml.extend_from_slice(b"&amp;"),
            '<' => xml.extend_from_slice(b"&lt;"),
            '>' => xml.extend_from_slice(b"&gt;"),
            '\r' => xml.extend_from_slice(b"&#13;"),
            _ => xml.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
}
