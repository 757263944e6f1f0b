//! Cuts bytes into segments and elements. Nothing here judges a segment.

use super::delimiters::{Delimiters, Isa, is_break, is_padding, read_isa};
use crate::{
    fields::{codec::Codec, encoding::Encoding, trim},
    findings::{
        Finding, Place,
        catalogue::{drop, fixed, x12 as say},
        hex,
    },
    frame::{
        Span,
        scan::{self, Block},
    },
    host::Window,
    limits::SEGMENT_BYTES,
};

/// Stands for a component separator that is not ASCII, so that it is not decoded as text.
const UNIT_SEPARATOR: u8 = 0x1F;

pub struct Segment<'a> {
    /// UTF-8, and often more bytes after the segment.
    pub bytes: &'a [u8],
    /// Its name and then its elements, without padding.
    pub spans: &'a [Span],
    /// Where they are in the file, from the segment's start.
    raw: &'a [Span],
    pub component: u8,
    /// It holds nothing that CSV would quote.
    pub plain: bool,
    /// False if the file ends before its terminator.
    pub ended: bool,
    pub place: Place,
    /// Its length without line breaks.
    pub width: usize,
    pub fault: Option<&'a Finding>,
}

impl Segment<'_> {
    /// Element 0 is the name. One that is left out is empty.
    #[inline(always)]
    pub fn get(&self, element: usize) -> &[u8] {
        self.spans.get(element).map_or(&[], |span| span.of(self.bytes))
    }

    pub fn text(&self, element: usize) -> String {
        String::from_utf8_lossy(self.get(element)).into_owned()
    }

    /// Where a component is. Component 0 is the whole element.
    #[inline(always)]
    pub fn span(&self, element: usize, component: usize) -> Span {
        let Some(&whole) = self.spans.get(element) else { return Span::default() };
        if component == 0 {
            return whole;
        }
        let (mut start, mut left) = (whole.start, component);
        for (at, &byte) in (whole.start..).zip(whole.of(self.bytes)) {
            if byte == self.component {
                if left == 1 {
                    return Span { start, end: at };
                }
                (start, left) = (at + 1, left - 1);
            }
        }
        if left == 1 { Span { start, ..whole } } else { Span::default() }
    }

    /// The element's place, or the segment's if it is empty.
    #[inline]
    pub fn place_of(&self, element: usize) -> Place {
        let span = self.raw.get(element).filter(|span| span.end > span.start);
        span.map_or(self.place, |&span| self.place.of(span))
    }

    /// Its name as a number, which is quick to compare.
    #[inline(always)]
    pub fn id(&self) -> u32 {
        id(self.get(0))
    }
}

/// Zero for what cannot be a segment's name.
#[inline(always)]
pub const fn id(name: &[u8]) -> u32 {
    match *name {
        [a, b] => u32::from_le_bytes([a, b, 0, 2]),
        [a, b, c] => u32::from_le_bytes([a, b, c, 3]),
        _ => 0,
    }
}

pub struct Cutter {
    delimiters: Delimiters,
    codec: Codec,
    /// Segments so far.
    pub count: u64,
    spans: Vec<Span>,
    raw: Vec<Span>,
    joined: Vec<u8>,
    decoded: Vec<u8>,
    fault: Option<Finding>,
}

impl Cutter {
    pub fn new(delimiters: Delimiters, encoding: Encoding) -> Self {
        let (spans, raw, joined, decoded) = Default::default();
        Cutter { delimiters, codec: Codec::new(encoding), count: 0, spans, raw, joined, decoded, fault: None }
    }

    /// Visits the window's whole segments and says how many bytes they took. After an error no more can be found.
    pub fn cut(&mut self, window: Window, mut visit: impl FnMut(&Segment)) -> Result<usize, Finding> {
        let mut at = 0;
        loop {
            let rest = window.skip(at);
            let Some(&first) = rest.bytes.first() else { return Ok(at) };
            if !first.is_ascii_uppercase() && (is_padding(first) || first == self.delimiters.segment) {
                at += 1;
                continue;
            }
            let place = |length: usize| Place { record: self.count + 1, offset: rest.offset, length: length as u32 };
            let (start, quick) = (place(0), if first == b'I' { None } else { self.quickly(rest.bytes) });
            let (length, next) = match quick {
                Some(length) => (length, length + 1),
                None => match self.measure(rest).map_err(|finding| finding.at(start))? {
                    Some(lengths) => lengths,
                    None => return Ok(at),
                },
            };
            let (place, mut component) = (Place { length: length as u32, ..start }, self.delimiters.component);
            let (bytes, raw, width) = if quick.is_some() {
                (rest.bytes, &self.spans, length)
            } else {
                component = if component.is_ascii() { component } else { UNIT_SEPARATOR };
                self.tidy(&rest.bytes[..length], component);
                (&self.decoded[..], &self.raw, self.joined.len())
            };
            let (plain, fault) = (quick.is_some(), self.fault.as_ref().filter(|_| quick.is_none()));
            visit(&Segment {
                bytes,
                spans: &self.spans,
                raw,
                component,
                plain,
                ended: next > length,
                place,
                width,
                fault,
            });
            (self.count, at) = (self.count + 1, at + next);
        }
    }

    /// Cuts a segment that is short and needs no tidying, as nearly all are, and gives its length.
    #[inline(always)]
    fn quickly(&mut self, bytes: &[u8]) -> Option<usize> {
        let Delimiters { element, segment, .. } = self.delimiters;
        let block = Block::load(bytes.first_chunk::<64>()?, 0);
        let length = (block.any_of([segment, b'\r', b'\n', b'"', b',', 0]) | block.high()).trailing_zeros() as usize;
        let stop = *bytes[..64].get(length)?;
        let mut cuts = (block.any_of([element]) & scan::first(length)) | 1 << length;
        let padded = block.any_of([b' ']) & (cuts << 1 | cuts >> 1) & scan::first(length) != 0;
        if padded || !(stop == segment || (segment == b'\n' && stop == b'\r')) {
            return None;
        }
        self.spans.clear();
        let mut start = 0;
        while cuts != 0 {
            let cut = cuts.trailing_zeros() as usize;
            self.spans.push(Span::new(start, cut));
            (start, cuts) = (cut + 1, cuts & (cuts - 1));
        }
        Some(length)
    }

    /// A segment's length without and with its terminator, if the window has all of it.
    fn measure(&mut self, window: Window) -> Result<Option<(usize, usize)>, Finding> {
        let bytes = window.bytes;
        match read_isa(bytes) {
            Isa::Found(delimiters, length, next) => {
                self.delimiters = delimiters;
                return Ok(Some((length, next)));
            }
            Isa::Damaged => return Err(say::bad_isa()),
            Isa::Short if !window.last => return Ok(None),
            Isa::Short if bytes.starts_with(b"ISA") => return Err(fixed::ends_inside("IEA")),
            Isa::Short | Isa::Other => {}
        }
        let near = &bytes[..bytes.len().min(SEGMENT_BYTES + 1)];
        let end = match self.delimiters.segment {
            b'\n' => memchr::memchr2(b'\r', b'\n', near),
            terminator => scan::find(near, terminator),
        };
        match end {
            Some(length) => Ok(Some((length, length + 1))),
            None if bytes.len() > SEGMENT_BYTES => Err(drop::limit_record(SEGMENT_BYTES)),
            None if !window.last => Ok(None),
            None => {
                Ok(bytes.iter().rposition(|&byte| byte > b' ' || !is_padding(byte)).map(|last| (last + 1, last + 1)))
            }
        }
    }

    /// Joins wrapped lines, then cuts, trims and decodes the elements.
    fn tidy(&mut self, bytes: &[u8], component: u8) {
        let Cutter { delimiters, codec, spans, raw, joined, decoded, fault, .. } = self;
        let (own, separator) = (delimiters.component, delimiters.element);
        joined.clear();
        let kept = bytes.iter().filter(|&&byte| !is_break(byte));
        joined.extend(kept.map(|&byte| if byte == own { component } else { byte }));
        raw.clear();
        raw.extend(bytes.split(|&byte| byte == separator).scan(0, |start, value| {
            *start += value.len() + 1;
            Some(Span::new(*start - value.len() - 1, *start - 1))
        }));
        spans.clear();
        decoded.clear();
        *fault = None;
        for value in joined.split(|&byte| byte == separator).map(trim) {
            let start = decoded.len();
            if value.is_ascii() {
                decoded.extend_from_slice(value);
            } else if !codec.is_valid(value) || codec.decode(value, decoded).is_err() {
                decoded.truncate(start);
                let bad = codec.encoding.decode(value).err().unwrap_or(0..0);
                *fault = Some(fixed::undecodable_text(codec.encoding, hex(&value[bad])));
            }
            spans.push(Span::new(start, decoded.len()));
        }
    }
}
