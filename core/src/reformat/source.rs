//! The records that statements read: those of a layout, the rows of a delimited file, or plain lines and records.

use super::program::Program;
use crate::{
    fields::{
        encoding::Encoding,
        guess::{self, Sample},
        number::Float,
    },
    findings::{
        Finding, Findings, Place,
        catalogue::{drop, fixed, reformat as say},
        hex,
    },
    frame::{
        Cursor, Next, Part,
        content::Content,
        dialect::Dialect,
        fixed::{Flaw, Framing, Reader, Scratch, Seen, Shape},
        rows::Splitter,
    },
    host::{Attempt, Blob, Host, Input, Result, Window},
    layout::{Field, Kind, Layout, Role, Type, build::fields::filler},
    limits,
    plan::profile::{self, Profile},
    verify::ranges::{self, Fed, Walk},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    Records(Arc<Shape>),
    Rows(Arc<Dialect>),
}

pub enum Records<'s> {
    Framed(Box<Reader<'s>>, Scratch),
    Rows(&'s Dialect, Splitter),
}

impl Source {
    /// A file that has no layout. The ordinary reader frames it, by a layout of one record with no fields.
    pub async fn plain(
        host: &dyn Host,
        content: &Content,
        encoding: Encoding,
        program: &Program,
        profile: &Profile,
        notes: &mut Vec<Finding>,
    ) -> Attempt<Source> {
        let tail = content.tail(host, 64 << 10).await?;
        let is_line_end = |byte: &u8| if encoding.is_ebcdic() { b"\x15\x25" } else { b"\n\r" }.contains(byte);
        // Packed numbers hold the bytes that end EBCDIC lines, so there they must also end the file, or come in text.
        let is_text = !encoding.is_ebcdic()
            || content.head.iter().all(|byte| *byte >= 0x40 || b"\x05\x0D\x15\x25".contains(byte));
        let has_lines = tail.last().is_some_and(is_line_end) || (is_text && content.head.iter().any(is_line_end));
        let copied = program.outputs.iter().all(|output| !program.builds(output)) && !has_lines;
        let lrecl = profile.reformat.as_ref().and_then(|reformat| reformat.lrecl).filter(|&lrecl| copied && lrecl > 0);
        let length = program.length.or(lrecl.map(|lrecl| (lrecl as usize).min(limits::RECORD_BYTES)));
        let is_fixed = profile.framing == Some(profile::Framing::Fixed);
        let framing = match profile.framing {
            stated @ Some(profile::Framing::Rdw | profile::Framing::Bdw)
                if !has_lines || content.head.iter().take(4).any(|&byte| byte == 0) =>
            {
                stated
            }
            _ if length.is_some_and(|length| {
                !has_lines || (is_fixed && content.blob.size.is_multiple_of(length as u64) && !is_text)
            }) =>
            {
                Some(profile::Framing::Fixed)
            }
            None => None,
            _ => Some(profile::Framing::Lines),
        };
        let length = length.filter(|_| framing == Some(profile::Framing::Fixed));
        let layout = Arc::new(bare_layout(length));
        let mut found = Vec::new();
        let mut shape = Shape::probe(
            &layout,
            &Profile { framing, widths: None, ..profile.clone() },
            encoding,
            content,
            &tail,
            &mut found,
        )?;
        match shape.framing {
            Framing::Descriptors { .. } => {}
            _ if length.is_some() => {}
            _ if !has_lines && (is_fixed || encoding.is_ebcdic()) => return Err(say::length_unknown().into()),
            Framing::Fixed(_) => (shape.framing, found) = (Framing::Lines(b'\n'), vec![drop::no_final_line_end()]),
            _ => {}
        }
        notes.append(&mut found);
        if shape.start >= shape.end { Err(drop::empty_file().into()) } else { Ok(Source::Records(Arc::new(shape))) }
    }

    pub fn encoding(&self) -> Encoding {
        match self {
            Source::Records(shape) => shape.encoding,
            Source::Rows(dialect) => dialect.encoding,
        }
    }

    pub fn start(&self) -> Cursor {
        match self {
            Source::Records(shape) => shape.cursor(),
            Source::Rows(_) => Cursor::default(),
        }
    }

    pub fn records(&self) -> Records<'_> {
        match self {
            Source::Records(shape) => Records::Framed(Box::new(Reader::new(shape)), Scratch::default()),
            Source::Rows(dialect) => Records::Rows(dialect, dialect.splitter()),
        }
    }

    /// Visits the records of a part.
    pub async fn visit(&self, host: &dyn Host, part: &Part, mut visit: impl FnMut(&[u8], Place)) -> Result<()> {
        let (mut input, mut cursor) = (Input::again(host, self.blob(), part.extent), part.cursor.clone());
        let mut records = self.records();
        while input.more().await? {
            let mut window = input.window();
            records.each(&mut window, &mut cursor, |record, place, _| {
                visit(record, place);
                true
            });
            input.consume((window.offset - input.window().offset) as usize);
        }
        Ok(())
    }

    /// Counts and measures the records, and gives the parts that they lie in.
    pub async fn survey(&self, host: &dyn Host) -> Result<(Survey, Vec<Part>)> {
        ranges::walk(host, self, Survey { cursor: self.start(), ..Survey::default() }).await
    }
}

/// `length` is that of records with no line ends, which may hold any byte.
fn bare_layout(length: Option<usize>) -> Layout {
    let kind = if length.is_some() { Type::Float(Float::Ibm) } else { Type::TEXT };
    let length = length.unwrap_or(1) as u32;
    let fields = vec![Field { kind, ..filler(0, length) }];
    Layout { kinds: vec![Kind { role: Role::Data, length, fields, ..Kind::default() }], ..Layout::default() }
}

/// The profile's `encoding` is the output's, and also the input's unless the input shows that it is not.
pub async fn plain_encoding(
    content: &Content,
    profile: &Profile,
    sample: impl Future<Output = Result<Sample>>,
) -> Result<Encoding> {
    let head = &content.head[..content.head.len().min(4096)];
    let is_ascii_text = !head.iter().any(|byte| *byte < b' ' && !b"\t\n\r\x1A".contains(byte))
        && head.iter().any(|byte| matches!(byte, b'\n' | b' ' | b',' | b'0'..=b'9'));
    Ok(match (profile.csv().encoding(), profile.encoding()) {
        _ if content.converted.is_some() || content.bom() > 0 => Encoding::UTF_8,
        (Some(stated), _) if stated.can_be_cut() => stated,
        (_, Some(stated)) if stated.is_ebcdic() && !is_ascii_text => stated,
        (_, None) if !is_ascii_text && guess::looks_ebcdic(head, false) => Encoding::CP037,
        (_, Some(stated)) if !stated.is_ebcdic() => {
            if stated != Encoding::UTF_8 && sample.await?.is_surely_utf8() {
                Encoding::UTF_8
            } else {
                stated
            }
        }
        _ => sample.await?.guess(),
    })
}

impl Records<'_> {
    /// Visits each whole record of a window, and moves the window past them. False means that `visit` asked to stop.
    #[inline(always)]
    pub fn each(
        &mut self,
        window: &mut Window,
        cursor: &mut Cursor,
        mut visit: impl FnMut(&[u8], Place, Flaw) -> bool,
    ) -> bool {
        let held = *window;
        loop {
            let line = if let Records::Framed(reader, _) = self { reader.bare_line(*window) } else { None };
            let (place, skipped, flaw) = if let Some((length, next)) = line {
                cursor.records += 1;
                let place = Place { record: cursor.records, offset: window.offset, length: length as u32 };
                *window = window.skip(next);
                (place, 0, Flaw::None)
            } else {
                let Some(found) = self.next(window, cursor) else { return true };
                found
            };
            let bytes = &held.bytes[(place.offset - held.offset) as usize..][skipped..place.length as usize];
            if !visit(bytes, place, flaw) {
                return false;
            }
        }
    }

    /// Moves past the next record, and gives its place and how many of its first bytes are a byte order mark.
    #[inline(never)]
    fn next(&mut self, window: &mut Window, cursor: &mut Cursor) -> Option<(Place, usize, Flaw)> {
        match self {
            Records::Framed(reader, scratch) => {
                let mut found = None;
                reader.each(window, cursor, scratch, |Seen { window, frame }, _, cursor| {
                    let offset = window.offset + frame.start as u64;
                    found =
                        Some((Place { record: cursor.records, offset, length: frame.length as u32 }, 0, frame.flaw));
                    false
                });
                found
            }
            Records::Rows(dialect, splitter) => loop {
                let row = match dialect.next_row::<false>(splitter, *window) {
                    Next::Found(row) => row,
                    Next::Skip(count) => {
                        *window = window.skip(count);
                        return None;
                    }
                    Next::More => return None,
                };
                cursor.records += 1;
                let place = Place { record: cursor.records, offset: window.offset, length: row.length as u32 };
                *window = window.skip(row.next);
                if !row.empty {
                    return Some((place, if place.offset == 0 { dialect.bom } else { 0 }, Flaw::None));
                }
            },
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    pub cursor: Cursor,
    pub longest: usize,
    pub findings: Findings,
}

impl Walk for Source {
    const NAME: &'static str = "survey";
    type State = Survey;

    fn blob(&self) -> Blob {
        match self {
            Source::Records(shape) => shape.blob,
            Source::Rows(dialect) => dialect.blob,
        }
    }

    fn cursor(state: &Survey) -> &Cursor {
        &state.cursor
    }

    fn fork(&self, _: &Survey) -> Option<Survey> {
        let has_lines = matches!(self, Source::Records(shape) if matches!(shape.framing, Framing::Lines(_)));
        has_lines.then(|| Survey { cursor: self.start(), ..Survey::default() })
    }

    fn seeker(&self, _: &Survey) -> impl FnMut(Window) -> Fed {
        move |window| match self {
            Source::Records(shape) => match shape.framing {
                Framing::Lines(end) => {
                    memchr::memchr(end, window.bytes).map_or(Fed::Hungry(window.bytes.len()), |at| Fed::Stopped(at + 1))
                }
                _ => Fed::Halted,
            },
            Source::Rows(_) => Fed::Halted,
        }
    }

    fn feeder(&self, state: &mut Survey, until: u64, _: Option<u64>) -> impl FnMut(Window) -> Fed {
        let mut records = self.records();
        move |mut window| {
            let (start, Survey { cursor, longest, findings }, mut halted) = (window.offset, &mut *state, false);
            let hungry = records.each(&mut window, cursor, |bytes, place, flaw| {
                *longest = bytes.len().max(*longest);
                let fault = match flaw {
                    Flaw::None | Flaw::Unterminated | Flaw::Broken(_) => {
                        return place.offset + u64::from(place.length) + 1 < until;
                    }
                    Flaw::Cut(expected) => fixed::cut_record(bytes.len(), expected),
                    Flaw::TooLong => drop::limit_record(limits::RECORD_BYTES),
                    Flaw::BadLength | Flaw::UnknownLength => fixed::bad_descriptor(hex(bytes)),
                };
                findings.push(fault.at(place));
                halted = true;
                false
            });
            let used = (window.offset - start) as usize;
            match () {
                _ if halted => Fed::Halted,
                _ if hungry => Fed::Hungry(used),
                _ => Fed::Stopped(used),
            }
        }
    }

    fn join(&self, state: &mut Survey, leap: Survey, _: u64) -> bool {
        state.longest = state.longest.max(leap.longest);
        state.cursor.append(leap.cursor);
        true
    }
}
