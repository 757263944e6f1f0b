//! How one file is framed and encoded, worked out from its ends and the profile.

use crate::{
    fields::encoding::Encoding,
    findings::{
        Finding,
        catalogue::{drop as say, layout as layout_say},
        quoted,
    },
    frame::{Cursor, content::Content},
    host::Blob,
    layout::Layout,
    plan::profile::{self, ByteOrder, Occurs, Profile, Widths},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Framing {
    /// Lines that end in this byte, perhaps after a carriage return.
    Lines(u8),
    /// Records of the layout's length, each followed by these bytes.
    Fixed(Vec<u8>),
    /// Each record, and each block if it is blocked, follows four bytes that give its length.
    Descriptors { blocked: bool, little_endian: bool, counts_itself: bool },
    /// A field of the first kind gives the record's length, less `adjust`.
    Field { field: usize, adjust: i32 },
    /// Each record is as long as its counters make it.
    Counters,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub blob: Blob,
    pub layout: Arc<Layout>,
    pub encoding: Encoding,
    pub framing: Framing,
    /// Widths count characters, and some characters are wider than a byte.
    pub chars: bool,
    /// Occurrences that are not used take no room.
    pub compact: bool,
    /// The records lie between these offsets.
    pub start: u64,
    pub end: u64,
    pub final_line_end: bool,
}

const CR: u8 = 0x0D;
const EOF: u8 = 0x1A;

impl Shape {
    /// `tail` is the content's last bytes. Notes on ordinary variations, and on what is set aside, go to `notes`.
    pub fn probe(
        layout: &Arc<Layout>,
        profile: &Profile,
        encoding: Encoding,
        content: &Content,
        tail: &[u8],
        notes: &mut Vec<Finding>,
    ) -> Result<Shape, Finding> {
        if let Some(mark) =
            layout.kinds.iter().flat_map(|kind| &kind.marks).find(|mark| encoding.encode(&mark.text).is_err())
        {
            return Err(layout_say::unencodable(quoted(&mark.text), encoding));
        }
        let (records, binary) = (profile.records(), layout.has_binary_fields());
        let bom = if binary { 0 } else { content.bom() };
        notes.extend((bom > 0).then(say::bom));
        let (skip_start, skip_end) = (records.skip_start.unwrap_or(0), records.skip_end.unwrap_or(0));
        let end = content.blob.size.saturating_sub(skip_end.into());
        let start = (bom as u64 + u64::from(skip_start)).min(end);
        let head = content.head.get(start as usize..end.min(content.head.len() as u64) as usize).unwrap_or_default();
        let tail = &tail[..tail.len().saturating_sub(skip_end as usize)];
        let tail = &tail[tail.len().saturating_sub((end - start).min(1 << 30) as usize)..];
        let idle = idle_end(tail, encoding);
        let text = &head[..(head.len() as u64).min(end - start - idle as u64) as usize];
        let descriptors = |blocked| Framing::Descriptors {
            blocked,
            little_endian: records.rdw_order == Some(ByteOrder::Little),
            counts_itself: records.rdw_counts_itself.unwrap_or(true),
        };
        let framing = match profile.framing {
            Some(profile::Framing::Rdw) => descriptors(false),
            Some(profile::Framing::Bdw) => descriptors(true),
            Some(profile::Framing::Counters) => Framing::Counters,
            Some(profile::Framing::Fixed) => Framing::Fixed(Vec::new()),
            Some(profile::Framing::Field) => {
                let name = records.length_field.as_deref().unwrap_or_default();
                let field =
                    layout.kinds[0].field_named(name).filter(|&field| layout.kinds[0].fields[field].number().is_some());
                let field = field.ok_or_else(|| {
                    layout_say::bad_rule("length_field", quoted(name), layout_say::not_a_number(name))
                })?;
                Framing::Field { field, adjust: records.length_adjust.unwrap_or(0) }
            }
            None if has_descriptors(head) => descriptors(has_descriptors(
                &head[4..usize::from(u16::from_be_bytes([head[0], head[1]])).min(head.len())],
            )),
            _ if binary => Framing::Fixed(terminator(head, layout.longest(), encoding)),
            stated => {
                let one_line = stated.is_some() || is_one_line(text, layout, encoding);
                line_end(text, encoding)
                    .or_else(|| line_end(head, encoding).or(Some(b'\n')).filter(|_| one_line))
                    .map_or(Framing::Fixed(Vec::new()), Framing::Lines)
            }
        };
        let is_text = !binary && matches!(framing, Framing::Lines(_) | Framing::Fixed(_));
        let ending = if is_text { &tail[tail.len() - idle..] } else { &[] };
        let compact =
            profile.copybook().occurs.map_or(!matches!(framing, Framing::Fixed(_)), |occurs| occurs == Occurs::Used);
        let mut shape = Shape {
            blob: content.blob,
            layout: layout.clone(),
            encoding,
            chars: profile.widths == Some(Widths::Chars) && !encoding.is_single_byte() && !binary,
            compact: compact || framing == Framing::Counters,
            start,
            end: end - ending.len() as u64,
            final_line_end: ending.first().is_some_and(|&byte| byte != EOF),
            framing,
        };
        if is_text {
            shape.note_variations(head, ending, notes);
            shape.set_aside(text, &tail[..tail.len() - idle], notes);
        }
        Ok(shape)
    }

    fn note_variations(&self, head: &[u8], ending: &[u8], notes: &mut Vec<Finding>) {
        match self.framing {
            Framing::Lines(CR) => notes.push(say::line_ends("CR")),
            Framing::Lines(byte) if memchr::memchr(byte, head).is_some_and(|at| head[..at].ends_with(&[CR])) => {
                notes.push(say::line_ends("CRLF"))
            }
            Framing::Lines(_) => {}
            _ => notes.push(say::no_line_ends()),
        }
        if let Framing::Lines(byte) = self.framing {
            notes.extend((!self.final_line_end).then(say::no_final_line_end));
            notes.extend((ending.iter().filter(|&&other| other == byte).count() > 1).then(say::blank_lines));
        }
        notes.extend(ending.contains(&EOF).then(say::eof_byte));
        let wide = self.encoding.encode("\u{3000}\u{3000}").ok();
        notes.extend(wide.and_then(|wide| memchr::memmem::find(head, &wide)).map(|_| say::wide_padding()));
    }

    /// The cursor at the file's start.
    pub fn cursor(&self) -> Cursor {
        Cursor {
            counts: vec![0; self.layout.kinds.len()],
            memory: vec![Some(Vec::new()); self.layout.memories],
            ..Cursor::default()
        }
    }

    /// The room that each record takes, where all take the same.
    pub fn stride(&self) -> Option<u64> {
        let Framing::Fixed(terminator) = &self.framing else { return None };
        let length = self.layout.longest();
        let even = self.layout.slot.is_some() || self.layout.kinds.iter().all(|kind| kind.length as usize == length);
        (even && !self.chars).then_some((length + terminator.len()) as u64)
    }
}

fn line_ends(encoding: Encoding) -> &'static [u8] {
    if encoding.is_ebcdic() { &[0x15, 0x25, CR] } else { &[b'\n', CR] }
}

/// The byte that ends lines. A stray line feed does not outvote a file of carriage returns.
fn line_end(text: &[u8], encoding: Encoding) -> Option<u8> {
    let text = &text[..text.len().min(4 << 20)];
    let count = |byte: u8| memchr::memchr_iter(byte, text).count() * if byte == CR { 2 } else { 5 };
    line_ends(encoding).iter().rev().copied().max_by_key(|&byte| count(byte)).filter(|&byte| count(byte) > 0)
}

/// Whether text with no line end is one line, perhaps trimmed or padded, and not records end to end.
fn is_one_line(text: &[u8], layout: &Layout, encoding: Encoding) -> bool {
    let shortest = layout.kinds.iter().map(|kind| kind.length as usize).min().unwrap_or(0);
    let beyond = text.get(shortest..).unwrap_or_default();
    beyond.iter().all(|&byte| byte == encoding.space()) && beyond.len() < shortest
}

/// How many of the last bytes are line ends, blank lines or an end-of-file byte.
fn idle_end(tail: &[u8], encoding: Encoding) -> usize {
    let is_end = |byte: &u8| *byte == EOF || line_ends(encoding).contains(byte);
    let idle =
        tail.iter().rev().take_while(|byte| is_end(byte) || **byte == encoding.space() || **byte == b'\t').count();
    // Spaces before the first of them are the last record's own.
    idle - tail[tail.len() - idle..].iter().take_while(|byte| !is_end(byte)).count()
}

/// Whether the bytes are a chain of z/OS descriptors: a length that counts itself, then two zero bytes.
fn has_descriptors(mut bytes: &[u8]) -> bool {
    let mut found = 0;
    while let [high, low, 0, 0, ..] = *bytes {
        let length = usize::from(u16::from_be_bytes([high, low]));
        if length <= 4 {
            return false;
        }
        found += 1;
        match bytes.get(length..) {
            Some(rest) if found < 64 => bytes = rest,
            _ => return found > 1,
        }
    }
    found > 0 && bytes.len() < 4
}

/// Binary fields can hold any byte, so a line end counts only where each record ends.
fn terminator(head: &[u8], length: usize, encoding: Encoding) -> Vec<u8> {
    let follows_each = |end: &Vec<u8>| {
        let mut records = head.chunks_exact(length + end.len()).take(64);
        records.len() > 0 && records.all(|record| record.ends_with(end))
    };
    let feeds = line_ends(encoding).iter().filter(|&&byte| byte != CR);
    feeds.flat_map(|&byte| [vec![CR, byte], vec![byte]]).find(follows_each).unwrap_or_default()
}
