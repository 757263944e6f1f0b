//! Finds an interchange's start, and reads its delimiters from its ISA.

use crate::limits::ISA_BYTES;

#[derive(Clone, Copy)]
pub struct Delimiters {
    pub element: u8,
    pub component: u8,
    /// A line feed stands for any line end.
    pub segment: u8,
}

pub enum Isa {
    /// With its length up to the terminator, and with it.
    Found(Delimiters, usize, usize),
    /// Some other segment.
    Other,
    Damaged,
    /// The bytes end too early to tell.
    Short,
}

#[inline]
pub fn is_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// What editors, mainframes and `cat` leave between segments: padding, line ends (U+0085 too), EOF marks and BOMs.
#[inline]
pub fn is_padding(byte: u8) -> bool {
    matches!(byte, 0 | b'\t'..=b'\r' | 0x1A | b' ' | 0x85 | 0xC2 | 0xEF | 0xBB | 0xBF)
}

fn can_delimit(byte: u8) -> bool {
    !byte.is_ascii_alphanumeric() && byte != b' '
}

/// Counts separators and trusts no offset, since the padding may be trimmed and a line break may be anywhere.
pub fn read_isa(bytes: &[u8]) -> Isa {
    let read = || {
        let mut rest = bytes.iter().copied().take(ISA_BYTES).enumerate().filter(|&(_, byte)| !is_break(byte));
        for letter in *b"ISA" {
            if rest.next()?.1 != letter {
                return Some(Isa::Other);
            }
        }
        let element = rest.next()?.1;
        rest.by_ref().filter(|&(_, byte)| byte == element).nth(14)?;
        let ((last, component), (next, following)) = (rest.next()?, rest.next()?);
        // A break here is the terminator, unless it only wraps the line before the real one.
        let by_line = next > last + 1 && !can_delimit(following);
        let (segment, end) = if by_line { (b'\n', last + 1) } else { (following, next) };
        let distinct = element != component && element != segment && component != segment;
        Some(match distinct && [element, component, segment].into_iter().all(can_delimit) {
            true => Isa::Found(Delimiters { element, component, segment }, last + 1, end + 1),
            false => Isa::Damaged,
        })
    };
    read().unwrap_or(if bytes.len() < ISA_BYTES { Isa::Short } else { Isa::Damaged })
}

pub enum Start {
    /// Where ISA is, and whether more than padding comes before it.
    Isa(usize, bool),
    /// A transaction with no envelope, whose delimiters can only be guessed.
    Bare(usize, Delimiters),
}

/// Where the X12 in a file starts. Text before ISA is never skipped if it could be the end of another interchange.
pub fn find_start(head: &[u8]) -> Option<Start> {
    let at = head.iter().position(|&byte| !is_padding(byte))?;
    let text = &head[at..];
    match *text {
        _ if matches!(read_isa(text), Isa::Found(..)) => return Some(Start::Isa(at, false)),
        [b'I', b'S', b'A', element, b'0', b'0'..=b'9', again, ..] if element == again && can_delimit(element) => {
            return Some(Start::Isa(at, false));
        }
        [b'S', b'T', element, b'8', b'3', b'5', again, ref rest @ ..] if element == again && can_delimit(element) => {
            let end = rest.iter().copied().find(|&byte| byte != element && can_delimit(byte)).unwrap_or(b'~');
            let segment = if is_break(end) { b'\n' } else { end };
            return Some(Start::Bare(at, Delimiters { element, component: b':', segment }));
        }
        _ => {}
    }
    let isa = memchr::memmem::find(&text[..text.len().min(ISA_BYTES)], b"ISA")?;
    let Isa::Found(Delimiters { element, segment, .. }, ..) = read_isa(&text[isa..]) else { return None };
    let before = &text[..isa];
    let has_segments = (segment != b'\n' && before.contains(&segment))
        || before.windows(2).any(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == element);
    (!has_segments).then_some(Start::Isa(at + isa, true))
}
