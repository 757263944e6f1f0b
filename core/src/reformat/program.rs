//! What a set of statements asks for, with every constant in the records' encoding. Positions count from 0.

use super::read::Spot;
use crate::findings::Finding;

#[derive(Default)]
pub struct Program {
    pub skip: u64,
    pub stop: Option<u64>,
    pub filter: Option<Condition>,
    pub inrec: Option<Rebuild>,
    /// None for a copy.
    pub keys: Vec<Key>,
    pub outrec: Option<Rebuild>,
    pub outputs: Vec<Output>,
    /// What `RECORD` says of the input.
    pub variable: bool,
    pub length: Option<usize>,
    /// Each field that is read as a number.
    pub columns: Vec<Column>,
    /// How far into the padding of a short line a search can match.
    pub blanks_sought: usize,
    pub warnings: Vec<(Spot, Finding)>,
}

pub struct Column {
    pub name: String,
    /// Its number goes into the output, where a key or a condition only looks at it.
    pub converted: bool,
}

#[derive(Default)]
pub struct Output {
    pub files: Vec<String>,
    pub filter: Option<Condition>,
    pub save: bool,
    pub rebuild: Option<Rebuild>,
    /// Where `VTOF` stands.
    pub to_fixed: Option<Spot>,
    pub fill: Option<u8>,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub at: usize,
    pub length: usize,
    pub spot: Spot,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Characters,
    /// Characters in ASCII order.
    Ascii,
    Substring,
    Zoned,
    Packed,
    Unsigned,
    Signed,
    FloatingSign,
    FreeUnsigned,
    FreeSigned,
}

/// How a field is read as a number.
#[derive(Clone, Copy)]
pub struct Numeric {
    pub format: Format,
    pub column: usize,
}

pub struct Key {
    pub field: Field,
    pub ascii: bool,
    pub numeric: Option<Numeric>,
    pub descending: bool,
}

pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// `accepts` is by outcome: less, equal, greater.
    Bytes {
        field: Field,
        format: Format,
        other: Other<Field, Vec<u8>>,
        accepts: [bool; 3],
    },
    Numbers {
        field: (Field, Numeric),
        other: Other<(Field, Numeric), i128>,
        accepts: [bool; 3],
    },
}

pub enum Other<F, C> {
    Field(F),
    Constant(C),
}

/// `PARSE` with `BUILD` or `OVERLAY`.
pub struct Rebuild {
    pub spot: Spot,
    pub parse: Vec<Parsed>,
    pub overlay: bool,
    pub items: Vec<Item>,
    /// Where the items end.
    pub length: usize,
    /// The rest of a variable-length record follows them, from this field's position on.
    pub tail: Option<Field>,
}

#[derive(Clone, Default)]
pub struct Parsed {
    /// Such as `%01`. A value that is stepped over has none.
    pub name: Option<String>,
    pub length: usize,
    pub moves: Option<Move>,
    pub starts: Vec<Search>,
    pub ends: Vec<Search>,
    pub pair: Option<u8>,
    /// The last value of a delimited list often has `FIXLEN` alone. These show how long it really is.
    pub implied_ends: Vec<Search>,
}

#[derive(Clone, Copy)]
pub enum Move {
    To(usize),
    By(isize),
}

#[derive(Clone)]
pub struct Search {
    pub sought: Sought,
    /// The match is part of the value: `STARTAT` and `ENDAT`.
    pub kept: bool,
}

#[derive(Clone)]
pub enum Sought {
    Bytes(Vec<u8>),
    Blanks,
    Nonblank,
}

pub struct Item {
    pub at: usize,
    pub length: usize,
    pub spot: Spot,
    pub what: What,
}

pub enum What {
    Constant(Vec<u8>),
    Taken { from: Origin, name: String, change: Change },
}

#[derive(Clone, Copy)]
pub enum Origin {
    Record(Field),
    /// An index into the `PARSE`.
    Parsed(usize),
}

pub enum Change {
    None,
    Justify(Justify),
    Convert(Numeric, Target),
}

/// `JFY` or `SQZ`.
pub struct Justify {
    pub squeeze: bool,
    pub right: bool,
    pub lead: Vec<u8>,
    pub mid: Vec<u8>,
    pub trail: Vec<u8>,
    pub preblank: Vec<u8>,
    pub pair: Option<u8>,
}

pub enum Target {
    /// With the half-byte of a plus.
    Zoned(u8),
    Packed(u8),
    Binary {
        signed: bool,
    },
    Edited(Pattern),
}

/// An `EDIT` pattern, in ASCII.
pub struct Pattern {
    /// What stands before the first digit, and floats up to it.
    pub prefix: Vec<u8>,
    pub body: Vec<u8>,
    /// For plus and for minus, if the pattern has an `S` there.
    pub leading: Option<[u8; 2]>,
    pub trailing: Option<[u8; 2]>,
    pub places: Option<u8>,
}

impl Field {
    pub fn end(self) -> usize {
        self.at + self.length
    }

    pub fn name(self) -> String {
        format!("{},{}", self.at + 1, self.length)
    }
}

impl Format {
    /// The digits that a field of this length can hold.
    pub fn digits(self, length: usize) -> usize {
        match self {
            Format::Packed => 2 * length - 1,
            Format::Unsigned | Format::Signed => [3, 5, 8, 10, 13, 15, 17, 20][length - 1],
            _ => length.min(crate::limits::NUMBER_DIGITS),
        }
    }

    /// The longest field that can be read as a number, if any can.
    pub fn longest_number(self) -> Option<usize> {
        match self {
            Format::Characters | Format::Ascii | Format::Substring => None,
            Format::Zoned => Some(31),
            Format::Packed => Some(16),
            Format::Unsigned | Format::Signed => Some(8),
            Format::FloatingSign => Some(32),
            Format::FreeUnsigned | Format::FreeSigned => Some(44),
        }
    }
}

impl Key {
    /// The bytes of its sortable form. Twelve digits take five bytes, and the sign a bit.
    pub fn width(&self) -> usize {
        self.numeric
            .map_or(self.field.length, |numeric| (numeric.format.digits(self.field.length) * 10).div_ceil(24) + 1)
    }
}

impl Condition {
    pub fn each_field(&self, visit: &mut impl FnMut(Field)) {
        match self {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().for_each(|part| part.each_field(visit)),
            Condition::Not(inner) => inner.each_field(visit),
            Condition::Bytes { field, other: Other::Field(other), .. }
            | Condition::Numbers { field: (field, _), other: Other::Field((other, _)), .. } => {
                [*field, *other].into_iter().for_each(visit)
            }
            Condition::Bytes { field, .. } | Condition::Numbers { field: (field, _), .. } => visit(*field),
        }
    }
}
