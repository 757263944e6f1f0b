//! Reads layouts as people keep them. Each source becomes the same run of headings, prose and table rows.

mod columns;
mod heading;
mod markdown;

use super::{Draft, DraftRecord, Role};
use crate::{
    fields::{encoding::Encoding, guess},
    findings::{
        Finding,
        catalogue::{drop, fixed, layout as say},
        hex, quoted,
    },
    frame::{dialect, workbook},
    limits,
    plan::names,
};
use columns::Columns;

enum Block {
    Heading(u8, String),
    Prose(String),
    Row(Vec<String>),
    TableEnd,
    Settings(String),
}

/// Reads a layout table in the form that the file's name says.
pub fn table(name: &str, bytes: &[u8]) -> Result<Draft, Finding> {
    match names::extension(name).as_str() {
        "xlsx" => {
            let sheets = workbook::read_small(name, bytes)?.into_iter();
            assemble(
                sheets
                    .flat_map(|(name, rows)| [Block::TableEnd, Block::Heading(1, name)].into_iter().chain(sheet(rows))),
            )
        }
        "md" | "markdown" => assemble(markdown::blocks(&text(bytes)?)),
        _ => pasted(&text(bytes)?),
    }
}

/// Reads a table that was copied from a specification or a spreadsheet.
pub fn pasted(text: &str) -> Result<Draft, Finding> {
    let is_rule = |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c));
    if text.split(['\r', '\n']).any(is_rule) {
        return assemble(markdown::blocks(text));
    }
    // Titles and notes can outnumber a short table's rows, so the headings decide the delimiter.
    let mut tables = dialect::DELIMITERS.into_iter().map(|delimiter| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        reader.records().flatten().map(|row| row.iter().map(str::to_owned).collect()).collect::<Vec<Vec<_>>>()
    });
    assemble(sheet(tables.find(|rows| rows.iter().any(|row| Columns::find(row).is_some())).ok_or_else(say::no_table)?))
}

/// A layout's text. People save these in the same legacy encodings as their data.
pub fn text(bytes: &[u8]) -> Result<String, Finding> {
    let (encoding, bytes) = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, bom)) => (Encoding::Standard(encoding), &bytes[bom..]),
        None => (guess::unmarked_utf16(bytes).unwrap_or_else(|| guess::of_whole(bytes)), bytes),
    };
    encoding.decode(bytes).map_err(|bad| fixed::undecodable_text(encoding, hex(&bytes[bad])))
}

/// In a sheet, a row with one cell is a heading or a note.
fn sheet(rows: Vec<Vec<String>>) -> impl Iterator<Item = Block> {
    rows.into_iter().flat_map(|row| match &row.iter().filter(|cell| !cell.trim().is_empty()).collect::<Vec<_>>()[..] {
        [] => vec![],
        [only] if heading::is_plain(only) => vec![Block::Heading(2, (*only).clone())],
        [only] if only.trim().contains(' ') || only.trim().starts_with('#') => vec![Block::Prose((*only).clone())],
        _ => vec![Block::Row(row)],
    })
}

fn assemble(blocks: impl IntoIterator<Item = Block>) -> Result<Draft, Finding> {
    let (mut draft, mut unused) = (Draft::default(), std::collections::BTreeSet::new());
    let (mut columns, mut section, mut fields) = (None::<Columns>, String::new(), 0);
    // A heading with no role, which must not stand between a record's fields and more fields.
    let mut stray: Option<&String> = None;
    let (blocks, mut ends_from_zero) = (blocks.into_iter().collect::<Vec<_>>(), None);
    let rows = || blocks.iter().filter_map(|block| if let Block::Row(cells) = block { Some(&cells[..]) } else { None });
    for block in &blocks {
        match block {
            Block::TableEnd => columns = None,
            Block::Heading(depth, text) => match heading::read(*depth, text) {
                Some(record) => {
                    stray = None;
                    draft.records.push(record);
                }
                None if draft.records.is_empty() && draft.title.is_empty() => draft.title.clone_from(text),
                None => stray = Some(text),
            },
            Block::Settings(text) => draft.settings += text,
            Block::Prose(text) => note_length(&mut draft, text),
            Block::Row(cells) => {
                if let Some(mut found) = Columns::find(cells) {
                    found.ends_from_zero =
                        found.has_offsets() && *ends_from_zero.get_or_insert_with(|| found.find_ends_from_zero(rows()));
                    unused.extend(std::mem::take(&mut found.unused));
                    columns = Some(found);
                    continue;
                }
                let Some(columns) = &columns else {
                    note_length(&mut draft, &cells.join(" "));
                    continue;
                };
                let above = draft.records.last().map_or(&[][..], |record| &record.fields);
                let Some(mut field) = columns.field(cells, above)? else { continue };
                fields += 1;
                if fields > limits::FIELDS {
                    return Err(drop::limit_fields(limits::FIELDS));
                }
                if let Some(record) = columns.section(cells).filter(|text| *text != section) {
                    section = record.to_owned();
                    draft.records.push(heading::read(2, record).ok_or_else(|| say::no_role(quoted(record)))?);
                }
                if columns.only_ends() {
                    let before = draft.records.last().into_iter().flat_map(|record| &record.fields);
                    let before = before.filter_map(|field| field.length).sum();
                    field.length = field.length.map(|end| end.saturating_sub(before));
                }
                match (draft.records.last_mut(), stray.take()) {
                    (Some(record), Some(heading)) if !record.fields.is_empty() => {
                        return Err(say::no_role(quoted(heading)));
                    }
                    (Some(record), _) if record.role != Role::Group => record.fields.push(field),
                    _ => draft.records.push(DraftRecord { depth: 6, fields: vec![field], ..DraftRecord::default() }),
                }
            }
        }
    }
    draft.unused = unused.into_iter().collect();
    // A title such as "Sales data" names a role but describes no record.
    if let Some(title) = draft.records.first().filter(|first| first.fields.is_empty() && first.role == Role::Data) {
        draft.length = draft.length.or(title.length);
    }
    // A header or trailer whose table could not be read must be refused, or a file without it would be handed on.
    let mut described: Vec<Role> =
        draft.records.iter().filter(|record| !record.fields.is_empty()).map(|record| record.role).collect();
    described.dedup();
    draft.records.retain(|record| match record.role {
        _ if !record.fields.is_empty() => true,
        Role::Data => false,
        Role::Header | Role::Trailer => {
            !record.brackets.is_empty() && !described.is_empty() && !described.contains(&record.role)
        }
        Role::Group | Role::Filler => true,
    });
    if draft.records.is_empty() { Err(say::no_table()) } else { Ok(draft) }
}

fn note_length(draft: &mut Draft, prose: &str) {
    if let Some((length, every)) = heading::stated_length(prose) {
        match draft.records.last_mut().filter(|_| !every) {
            Some(record) => record.length = Some(length),
            None => draft.length = Some(length),
        }
    }
}
