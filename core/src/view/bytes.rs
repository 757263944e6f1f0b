//! Records as they are stored: every byte accounted for, with its field, and wide characters spanning their bytes.

use crate::{
    Run,
    fields::{codec::Codec, encoding::Encoding},
    frame::{
        Next,
        fixed::{Reader, Record, Scratch, Seen},
    },
    host::{Extent, Host, Input, Result, read},
    report::data,
    verify::{Body, control::digest::lower_hex},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Bytes shown of one record.
const SHOWN: usize = 4096;
/// Bytes shown before a place that is not in a record.
const CONTEXT: u64 = 40;

data! {
    /// A record's bytes, ready to draw under a ruler.
    pub struct RawRecord {
        /// From 1. Absent for bytes around an offset.
        pub record: Option<u64>,
        /// Where the first piece starts in the file.
        pub offset: u64,
        /// How many of the record's bytes come before the first piece, and after the last.
        pub omitted: (usize, usize),
        /// The name of its table.
        pub kind: Option<String>,
        /// In order, with no gaps.
        pub pieces: Vec<Piece>,
        /// The same bytes, two digits each.
        pub hex: String,
    }

    /// Neighbouring bytes that are drawn alike.
    pub struct Piece {
        /// What to draw.
        pub text: String,
        /// How many bytes it stands for.
        pub bytes: usize,
        /// What they are.
        pub glyphs: Glyphs,
        /// The field that they belong to.
        pub field: Option<String>,
    }

    /// What the bytes of a piece are.
    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum Glyphs {
        /// ASCII characters, one to a byte.
        Plain,
        /// One other character.
        Wide,
        /// Spaces, or one full-width space.
        Padding,
        /// A control character or a line end.
        Control,
        /// Packed or binary bytes, or a descriptor.
        Binary,
        /// A byte that the encoding cannot decode.
        Bad,
    }
}

/// A field's bytes within a record, and whether they are text.
type Band<'a> = (Range<usize>, Option<&'a str>, bool);

fn glyph(codec: &Codec, bytes: &[u8], is_text: bool) -> (String, usize, Glyphs) {
    let width = codec.width(bytes).filter(|_| is_text);
    let character = width.and_then(|width| codec.encoding.decode(&bytes[..width]).ok()?.chars().next());
    let (shown, glyphs) = match character {
        _ if !is_text => ('▪', Glyphs::Binary),
        None => ('×', Glyphs::Bad),
        Some(' ') => ('·', Glyphs::Padding),
        Some('\u{3000}' | '\u{A0}') => ('□', Glyphs::Padding),
        Some('\n' | '\u{85}') => ('↓', Glyphs::Control),
        Some('\r') => ('←', Glyphs::Control),
        Some('\t') => ('→', Glyphs::Control),
        Some(other) if other.is_control() || other == '\u{FEFF}' => ('¤', Glyphs::Control),
        Some(other) => (other, if other.is_ascii() { Glyphs::Plain } else { Glyphs::Wide }),
    };
    (shown.into(), width.unwrap_or(1), glyphs)
}

/// Draws `bytes`, or the stretch of them around `focus`. Bytes in no band are text.
pub(crate) fn draw(codec: &Codec, bytes: &[u8], offset: u64, mut bands: Vec<Band>, focus: u64) -> RawRecord {
    bands.sort_by_key(|(range, ..)| range.start);
    let wanted = if focus > offset + SHOWN as u64 / 2 { (focus - offset) as usize - CONTEXT as usize } else { 0 };
    let (mut pieces, mut at, mut shown) = (Vec::<Piece>::new(), 0, None);
    let mut bands = bands.into_iter().peekable();
    while at < bytes.len().min(wanted + SHOWN) {
        while bands.next_if(|(range, ..)| range.end <= at).is_some() {}
        let (end, field, is_text) = match bands.peek() {
            Some((range, field, is_text)) if range.start <= at => (range.end, *field, *is_text),
            next => (next.map_or(bytes.len(), |(range, ..)| range.start), None, true),
        };
        let (text, width, glyphs) = glyph(codec, &bytes[at..end.min(bytes.len())], is_text);
        let runs = |glyphs, text: &str| matches!(glyphs, Glyphs::Plain | Glyphs::Binary) || text.starts_with('·');
        match pieces.last_mut() {
            _ if at < wanted => {}
            Some(last)
                if last.glyphs == glyphs
                    && last.field.as_deref() == field
                    && runs(glyphs, &text)
                    && runs(glyphs, &last.text) =>
            {
                last.text += &text;
                last.bytes += width;
            }
            _ => {
                shown.get_or_insert(at);
                pieces.push(Piece { text, bytes: width, glyphs, field: field.map(str::to_owned) });
            }
        }
        at += width;
    }
    let first = shown.unwrap_or(at);
    RawRecord {
        record: None,
        offset: offset + first as u64,
        omitted: (first, bytes.len() - at),
        kind: None,
        pieces,
        hex: lower_hex(&bytes[first..at]),
    }
}

pub(super) fn draw_fixed(
    reader: &Reader,
    Seen { window, frame }: Seen,
    record: Option<&Record>,
    focus: u64,
) -> RawRecord {
    let fields = record.into_iter().flat_map(|record| record.kind.fields.iter().zip(record.spans));
    let bands = fields.map(|(field, span)| {
        (
            frame.start + span.start as usize..frame.start + span.end as usize,
            Some(field.name.as_str()),
            field.kind.is_text(),
        )
    });
    let drawn = draw(
        &reader.codec,
        &window.bytes[..frame.next],
        window.offset,
        bands.chain([(0..frame.start, None, false)]).collect(),
        focus,
    );
    RawRecord { kind: record.map(|record| record.kind.name.clone()), ..drawn }
}

/// The bytes of each value of a delimited row, quotes included.
fn cells<'n>(line: &[u8], delimiter: u8, names: &'n [String]) -> Vec<Band<'n>> {
    let (mut bands, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, &byte) in line.iter().enumerate().chain([(line.len(), &delimiter)]) {
        quoted ^= byte == b'"' && line[start] == b'"';
        if byte == delimiter && (!quoted || at == line.len()) {
            bands.push((start..at, names.get(bands.len()).map(String::as_str), true));
            start = at + 1;
        }
    }
    bands
}

impl Run {
    /// Up to `count` records from number `first` on, counted from 1. Of a long record, the bytes around `focus` are drawn.
    pub async fn raw_records(
        &self,
        host: &dyn Host,
        file: &str,
        first: u64,
        count: usize,
        focus: u64,
    ) -> Result<Vec<RawRecord>> {
        Ok(self.walk_records(host, file, first, count, focus).await?.0)
    }

    /// Records of every kind, empty rows and strays included.
    pub(super) async fn count_records(&self, host: &dyn Host, file: &str) -> Result<u64> {
        Ok(self.walk_records(host, file, u64::MAX, 1, 0).await?.1)
    }

    /// The records asked for, and the number of the last one that was passed.
    async fn walk_records(
        &self,
        host: &dyn Host,
        file: &str,
        first: u64,
        count: usize,
        focus: u64,
    ) -> Result<(Vec<RawRecord>, u64)> {
        let (body, mut drawn, mut last) = (&self.files[self.index(file)?].verified.body, Vec::new(), 0);
        let (blob, parts, records_end, encoding) = match body {
            Body::Fixed(shape, parts) => (shape.blob, parts, shape.end, shape.encoding),
            Body::Delimited(dialect, parts) => (dialect.blob, parts, dialect.end, dialect.encoding),
            Body::Plain(..) | Body::Other => return Ok((drawn, 0)),
        };
        for part in &parts[parts.partition_point(|part| part.cursor.records < first).saturating_sub(1)..] {
            // Verification gave up somewhere in a part with no digest, which runs to the file's end.
            let end = if part.extent.digest.is_some() {
                part.extent.end
            } else {
                part.extent
                    .end
                    .min(part.extent.start + 6 * host.job_bytes(blob.size) + 2 * crate::limits::ROW_BYTES as u64)
            };
            let (mut input, mut cursor) =
                (Input::again(host, blob, Extent { end, ..part.extent }), part.cursor.clone());
            while drawn.len() < count && input.more().await? {
                let mut window = input.window();
                let mut keep = |record: u64, draw: &dyn Fn() -> RawRecord| {
                    drawn.extend((record >= first).then(|| RawRecord { record: Some(record), ..draw() }));
                    drawn.len() < count
                };
                if let Body::Fixed(shape, _) = body {
                    let reader = Reader::new(shape);
                    reader.each(&mut window, &mut cursor, &mut Scratch::default(), |seen, record, cursor| {
                        keep(cursor.records, &|| draw_fixed(&reader, seen, record, focus))
                    });
                } else if let Body::Delimited(dialect, _) = body {
                    let (mut splitter, codec) = (dialect.splitter(), Codec::new(dialect.encoding));
                    while let Next::Found(row) = dialect.next_row::<false>(&mut splitter, window) {
                        let (bytes, offset) = (&window.bytes[..row.next], window.offset);
                        (cursor.records, window) = (cursor.records + 1, window.skip(row.next));
                        let draw = || {
                            draw(
                                &codec,
                                bytes,
                                offset,
                                cells(&bytes[..row.length], dialect.delimiter, &dialect.names),
                                focus,
                            )
                        };
                        if !keep(cursor.records, &draw) {
                            break;
                        }
                    }
                }
                input.consume((window.offset - input.window().offset) as usize);
            }
            last = cursor.records;
            if drawn.len() >= count {
                break;
            }
        }
        // The final line end, and whatever idles after it, belong to no record and are shown with the last.
        if let Some(record) = drawn.last_mut().filter(|raw| raw.offset + raw.hex.len() as u64 / 2 == records_end) {
            let bytes = read(host, blob, records_end..blob.size.min(records_end + CONTEXT)).await?;
            let rest = draw(&Codec::new(encoding), &bytes, records_end, Vec::new(), 0);
            record.pieces.extend(rest.pieces);
            record.hex += &rest.hex;
            record.omitted.1 = (blob.size - records_end) as usize - bytes.len();
        }
        Ok((drawn, last))
    }

    /// The bytes at a finding's place: its record, or else those around its offset.
    pub async fn excerpt(
        &self,
        host: &dyn Host,
        file: &str,
        record: Option<u64>,
        offset: Option<u64>,
    ) -> Result<Option<RawRecord>> {
        let checked = &self.files[self.index(file)?];
        if let Some(record) = record.filter(|_| matches!(checked.verified.body, Body::Fixed(..) | Body::Delimited(..)))
        {
            return Ok(self.raw_records(host, file, record, 1, offset.unwrap_or(0)).await?.pop());
        }
        let Some((content, offset)) = checked.content.as_ref().zip(offset) else { return Ok(None) };
        let (start, codec) =
            (offset.saturating_sub(CONTEXT), Codec::new(checked.verified.text.unwrap_or(Encoding::UTF_8)));
        let bytes = read(host, content.blob, start..offset + 2 * CONTEXT).await?;
        // The first bytes may be the end of a character.
        let skip = bytes.iter().take(3).take_while(|&&byte| start > 0 && byte & 0xC0 == 0x80).count();
        Ok(Some(draw(&codec, &bytes[skip..], start + skip as u64, Vec::new(), 0)))
    }
}
