//! Reads `.xlsx` workbooks. A sheet of data becomes CSV text, so that one reader serves both.

use crate::{
    findings::{
        Finding, Severity,
        catalogue::{delimited as say, drop},
        list, quoted,
    },
    host::{Attempt, Blob, Host, Writer},
    limits,
};
use calamine::{DataRef, Reader, SheetType, Xlsx};
use std::io::{self, Cursor, Read};

const SHEET_ROWS: u32 = 1 << 20;
const SHEET_COLUMNS: u32 = 1 << 14;

type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

/// Opens a workbook once every part of it has unpacked within the limits, whatever size it declares.
fn open(bytes: &[u8], most: u64) -> Result<Workbook<'_>, Finding> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(say::bad_workbook)?;
    let (mut all, mut text) = (0, 0);
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(say::bad_workbook)?;
        let is_sheet = part.name_raw().starts_with(b"xl/worksheets/");
        let size = io::copy(&mut part.take(most - all + 1), &mut io::sink()).map_err(say::bad_workbook)?;
        (all, text) = (all + size, text + if is_sheet { 0 } else { size });
        if all > most || text > limits::WORKBOOK_TEXT_BYTES {
            return Err(drop::limit_expanded(if all > most { most } else { limits::WORKBOOK_TEXT_BYTES }));
        }
    }
    Xlsx::new(Cursor::new(bytes)).map_err(say::bad_workbook)
}

fn sheets(workbook: &Workbook) -> Vec<String> {
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    worksheets.map(|sheet| sheet.name.clone()).collect()
}

/// A sheet's cells that have a value, as row, column and text.
fn cells<'w>(
    workbook: &'w mut Workbook,
    sheet: &str,
) -> Result<impl Iterator<Item = Result<(u32, u32, String), Finding>> + 'w, Finding> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(say::bad_workbook)?;
    let cells = std::iter::from_fn(move || reader.next_cell().transpose()).map(|cell| {
        let cell = cell.map_err(say::bad_workbook)?;
        match cell.get_position() {
            (row @ ..SHEET_ROWS, column @ ..SHEET_COLUMNS) => Ok((row, column, text(cell.get_value()))),
            (row, column) => Err(say::bad_workbook(format!("R{row}C{column}"))),
        }
    });
    Ok(cells.filter(|cell| !matches!(cell, Ok((_, _, text)) if text.is_empty())))
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => (number + 0.0).to_string(),
        // A spreadsheet keeps 15 digits; the rest is the noise of its binary fractions.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(moment) if moment.is_duration() || !(0.0..3e6).contains(&moment.as_f64()) => {
            moment.as_f64().to_string()
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
            (.., hour, minute, second, _) if moment.as_f64() < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}

pub type Sheet = (String, Vec<Vec<String>>);

/// Every sheet of a layout, whole. Empty rows are left out.
pub fn read_small(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Finding> {
    const COLUMNS: u32 = 64;
    let (mut workbook, mut all, mut size) = (open(bytes, 8 * limits::SETTINGS_BYTES)?, Vec::new(), 0);
    for sheet in sheets(&workbook) {
        let (mut rows, mut current) = (Vec::<Vec<String>>::new(), None);
        for cell in cells(&mut workbook, &sheet)? {
            let (row, column, text) = cell?;
            size += text.len() as u64 + 32;
            if size > 2 * limits::SETTINGS_BYTES {
                return Err(drop::limit_size(name, limits::SETTINGS_BYTES));
            }
            rows.extend((current.replace(row) != Some(row)).then(Vec::new));
            if let Some(cells) = rows.last_mut().filter(|_| column < COLUMNS) {
                cells.resize(cells.len().max(column as usize + 1), String::new());
                cells[column as usize] = text;
            }
        }
        all.push((sheet, rows));
    }
    Ok(all)
}

/// A sheet as CSV, a line for each of its rows.
pub struct Converted {
    pub blob: Blob,
    pub sheet: String,
    /// Other sheets could have been meant.
    pub doubt: Option<Finding>,
}

pub async fn to_csv(host: &dyn Host, bytes: &[u8], wanted: Option<&str>) -> Attempt<Converted> {
    let most = limits::expanded(bytes.len() as u64);
    let mut workbook = open(bytes, most)?;
    let (all, mut filled) = (sheets(&workbook), Vec::new());
    for sheet in &all {
        filled.extend(cells(&mut workbook, sheet)?.next().map(|_| sheet.clone()));
    }
    let sheet = match wanted {
        Some(wanted) => all
            .iter()
            .find(|sheet| sheet.to_lowercase() == wanted.to_lowercase())
            .ok_or_else(|| say::records_absent(quoted(wanted), list(&all)).severity(Severity::Error))?,
        None => filled.first().ok_or_else(drop::empty_file)?,
    };
    let (mut writer, mut place) = (Writer::new(host), (0, None));
    for cell in cells(&mut workbook, sheet)? {
        let (row, column, text) = cell?;
        if (row, Some(column)) <= place {
            return Err(say::bad_workbook(format!("R{row}C{column}")).into());
        }
        let commas = column - place.1.filter(|_| row == place.0).unwrap_or(0);
        writer.bytes.extend(
            std::iter::repeat_n(b'\n', (row - place.0) as usize).chain(std::iter::repeat_n(b',', commas as usize)),
        );
        let start = writer.bytes.len();
        writer.bytes.extend_from_slice(text.as_bytes());
        crate::export::text::quote(&mut writer.bytes, start, b',');
        place = (row, Some(column));
        writer.relieve().await?;
        if writer.size() > most {
            return Err(drop::limit_expanded(most).into());
        }
    }
    writer.bytes.push(b'\n');
    let doubt = (wanted.is_none() && filled.len() > 1).then(|| say::records_ambiguous(list(&filled)));
    Ok(Converted { blob: writer.finish().await?, sheet: sheet.clone(), doubt })
}
