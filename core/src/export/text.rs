//! Tables as text: `parsed.txt`, CSV and JSON Lines.

use crate::{
    frame::{
        Part,
        scan::{self, Block},
    },
    host::{Blob, Host, Job, Result, Writer, run_jobs},
    table::{Column, ColumnType, Lines, Origin, Row, Rows, Table, Visit},
};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, sync::Arc};

/// The columns that say where a row came from.
pub const ROW: &str = "_row";
pub const RECORD: &str = "_record";
pub const PARENT: &str = "_parent";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Style {
    Parsed,
    Csv { parent: bool },
    JsonLines { parent: bool },
}

/// Quotes the value from `start` on, as CSV does, if it needs that.
pub fn quote(out: &mut Vec<u8>, start: usize, delimiter: u8) {
    if out[start..].iter().any(|byte| [delimiter, b'"', b'\n', b'\r'].contains(byte)) {
        let value = out.split_off(start);
        out.push(b'"');
        value.into_iter().for_each(|byte| out.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))));
        out.push(b'"');
    }
}

/// Appends a CSV cell for people to open in a spreadsheet, where text must never run as a formula.
pub fn spreadsheet_cell(out: &mut Vec<u8>, text: &[u8]) {
    let is_plain = |byte: &u8| !matches!(byte, ..b' ' | b'"' | b',' | b';');
    if !matches!(text, [..=b'-' | b'=' | b'@' | 0xEF, ..]) && text.iter().fold(true, |all, byte| all & is_plain(byte)) {
        return out.extend_from_slice(text);
    }
    let start = out.len();
    let first = text.trim_ascii_start();
    let wide = ["＝", "＋", "－", "＠"].iter().any(|sign| first.starts_with(sign.as_bytes()));
    let runs = wide || matches!(first, [b'=' | b'+' | b'-' | b'@', ..]) || matches!(text, [b'\t' | b'\r', ..]);
    let is_negative = matches!(text, [b'-', ..]) && crate::fields::decimal::Decimal::parse(text).is_some();
    out.extend((runs && !is_negative).then_some(b'\''));
    out.extend_from_slice(text);
    // Where the list separator is a semicolon or a tab, one would start a new cell.
    let delimiter = [b';', b'\t'].into_iter().find(|delimiter| text.contains(delimiter));
    quote(out, start, delimiter.unwrap_or(b','));
}

/// A line of such cells.
pub fn spreadsheet_line<T: AsRef<str>>(out: &mut Vec<u8>, cells: impl IntoIterator<Item = T>) {
    for cell in cells {
        spreadsheet_cell(out, cell.as_ref().as_bytes());
        out.push(b',');
    }
    out.pop();
    out.push(b'\n');
}

/// Names that differ in more than letter case, as SQL and readers of JSON need. One that is taken gets a number.
pub fn distinct_names(rows: &Rows) -> Vec<String> {
    let mut taken = HashMap::from([ROW, RECORD, PARENT].map(|name| (name.to_owned(), 1)));
    let distinct = |(column, number): (&Column, usize)| {
        let own = if column.name.is_empty() { format!("column{number}") } else { column.name.clone() };
        let mut name = own.clone();
        while taken.contains_key(&name.to_lowercase()) {
            name = format!("{own}_{}", taken.entry(own.to_lowercase()).and_modify(|uses| *uses += 1).or_default());
        }
        taken.insert(name.to_lowercase(), 1);
        name
    };
    rows.columns.iter().zip(1..).map(distinct).collect()
}

pub async fn print(host: &dyn Host, rows: &Arc<Rows>, parts: &[Part], style: Style) -> Result<Blob> {
    let mut heading = Vec::new();
    if let Style::Csv { parent } = style {
        let own = [ROW, RECORD, PARENT].into_iter().take(2 + usize::from(parent));
        spreadsheet_line(&mut heading, own.map(str::to_owned).chain(distinct_names(rows)));
    }
    // A nested table's staged lines are its CSV already.
    if matches!((&rows.origin, style), (Origin::Staged(_), Style::Csv { parent: true })) {
        return host.join(&[host.store(&heading).await?, rows.blob()]);
    }
    let pieces =
        run_jobs(host, parts.iter().map(|part| Printing { rows: rows.clone(), part: part.clone(), style })).await?;
    super::assemble(host, heading, pieces).await
}

impl Table {
    pub fn csv(&self) -> Style {
        Style::Csv { parent: self.has_parent }
    }

    pub fn json_lines(&self) -> Style {
        Style::JsonLines { parent: self.has_parent }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Printing {
    rows: Arc<Rows>,
    part: Part,
    style: Style,
}

impl Job for Printing {
    const NAME: &'static str = "print";
    type Done = Blob;

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Blob> {
        let mut scan = self.rows.scan(host, &self.part).placed(matches!(self.style, Style::Csv { .. }));
        let mut writer = Writer::new(host);
        let columns = &self.rows.columns;
        let keys: Vec<String> =
            distinct_names(&self.rows).into_iter().map(|name| format!(",{}:", serde_json::Value::from(name))).collect();
        let (mut value, mut lines) = (Vec::new(), Lines::default());
        loop {
            let out = &mut writer.bytes;
            let more = match self.style {
                Style::Parsed => scan.next_batches(|found| print_rows(found, 0, None, b'|', &mut lines, out)).await?,
                Style::Csv { parent } => {
                    let (own, width) = (2 + usize::from(parent), Some(columns.len()));
                    scan.next_batches(|found| print_rows(found, own, width, b',', &mut lines, out)).await?
                }
                Style::JsonLines { parent } => {
                    scan.next(|row| object(row, &self.rows, &keys, parent, &mut value, out)).await?
                }
            };
            if !more {
                return writer.finish().await;
            }
            writer.relieve().await?;
        }
    }
}

/// Appends rows as lines: the first `own` of the numbers that say where each came from, then `width` cells or all.
fn print_rows(found: Visit, own: usize, width: Option<usize>, delimiter: u8, lines: &mut Lines, out: &mut Vec<u8>) {
    let origin = |row: &Row, at: usize| if at < 2 { Some([row.number, row.record][at]) } else { row.parent() };
    let print = |row: &Row, out: &mut Vec<u8>| {
        for at in 0..own {
            origin(row, at).inspect(|&number| out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()));
            out.push(delimiter);
        }
        join(row, width.unwrap_or(row.width()), delimiter, out);
    };
    let batch = match found {
        Visit::Row(row) => return print(row, out),
        Visit::Batch(batch) if batch.is_unbroken() => batch,
        Visit::Batch(batch) => return (0..batch.count).for_each(|at| batch.row(at, |row| print(row, out))),
    };
    let (start, width) = (out.len(), width.unwrap_or(batch.row(0, |row| row.width())));
    lines.start(batch.count);
    for at in 0..own {
        let (first, step) = (batch.row(0, |row| origin(row, at)), u64::from(at < 2));
        let spell = |line: usize, room: &mut [u8; 24]| {
            let Some(first) = first else { return Some(0) };
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(first + step * line as u64).as_bytes();
            room[..digits.len()].copy_from_slice(digits);
            Some(digits.len())
        };
        lines.add(delimiter, spell, &mut |_, _| {});
    }
    (0..width).for_each(|column| batch.put(column, if column + 1 < width { delimiter } else { b'\n' }, lines));
    lines.join(out);
    if width == 0 || scan::count(&out[start..], [delimiter, b'"', b'\n', b'\r']) != batch.count * (own + width) {
        out.truncate(start);
        (0..batch.count).for_each(|at| batch.row(at, |row| print(row, out)));
    }
}

/// Appends a row's cells as a line. Few lines need quotes, so the whole line is searched once for a reason.
#[inline(always)]
fn join(row: &Row, width: usize, delimiter: u8, out: &mut Vec<u8>) {
    let start = out.len();
    for column in 0..width {
        row.put(column, out);
        out.push(delimiter);
    }
    let length = out.len() - start;
    out.extend_from_slice(&[0; 64]);
    let special = |at| {
        (Block::load(&out[start + at..], 0).any_of([delimiter, b'"', b'\n', b'\r']) & scan::first(length - at))
            .count_ones()
    };
    let plain = (0..length).step_by(64).map(special).sum::<u32>() as usize == width;
    out.truncate(start + if plain { length } else { 0 });
    if !plain {
        join_quoted(row, width, delimiter, out);
    }
    out.truncate(out.len() - width.min(1));
    out.push(b'\n');
}

#[inline(never)]
fn join_quoted(row: &Row, width: usize, delimiter: u8, out: &mut Vec<u8>) {
    for column in 0..width {
        let start = out.len();
        row.put(column, out);
        quote(out, start, delimiter);
        out.push(delimiter);
    }
}

/// Numbers are strings, so that no reader rounds them. A blank number or date is null.
fn object(row: &Row, rows: &Rows, keys: &[String], parent: bool, value: &mut Vec<u8>, out: &mut Vec<u8>) {
    let own = [("{\"", ROW, Some(row.number)), (",\"", RECORD, Some(row.record)), (",\"", PARENT, row.parent())];
    for (before, key, number) in own.into_iter().take(2 + usize::from(parent)) {
        let mut buffer = itoa::Buffer::new();
        [before, key, "\":", number.map_or("null", |number| buffer.format(number))]
            .iter()
            .for_each(|text| out.extend_from_slice(text.as_bytes()));
    }
    for (at, (key, column)) in keys.iter().zip(&rows.columns).enumerate() {
        out.extend_from_slice(key.as_bytes());
        value.clear();
        row.put(at, value);
        if value.is_empty() && column.kind != ColumnType::Text {
            out.extend_from_slice(b"null");
        } else {
            // Writing to a vector cannot fail.
            _ = serde_json::to_writer(&mut *out, &String::from_utf8_lossy(value));
        }
    }
    out.extend_from_slice(b"}\n");
}
