//! The terms in which a transaction set is described. The reader knows no set but through these.

use crate::{
    fields::decimal::Decimal,
    findings::{Finding, Text},
};

/// Decimals of an amount, and of any other number that may have some.
pub const AMOUNT_SCALE: u8 = 2;
pub const QUANTITY_SCALE: u8 = 4;

pub struct Set {
    /// As ST01 has it.
    pub id: &'static str,
    pub segments: &'static [SegmentRule],
    /// What stands between ST and SE.
    pub root: &'static Loop,
    pub tables: &'static [TableRule],
    /// The table of business records, its amount, and what its rows are called.
    pub main: (&'static str, &'static str, fn() -> Text),
    pub identity: Identity,
}

/// Columns of the first table that tell one transaction from another.
pub struct Identity {
    /// The element that holds the first of `columns`.
    pub field: &'static str,
    pub columns: &'static [&'static str],
    /// Transactions that share the columns are the same if they share this too.
    pub amount: &'static str,
}

pub struct SegmentRule(pub &'static str, pub &'static [Element]);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    /// Text whose first component has the element's lengths, and whose second is required or not.
    Composite {
        second: bool,
    },
    /// The codes of every version, and those that only 4010 has.
    Code(&'static [&'static str], &'static [&'static str]),
    Whole,
    Quantity,
    Amount,
    Date,
    Time,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Optional,
    Required,
    /// Version 4010 does without it.
    Since5010,
    /// Required if the element at this distance is there.
    With(isize),
    /// Without it, nothing can be balanced.
    Vital,
}

#[derive(Clone, Copy)]
pub struct Element {
    pub kind: Kind,
    pub length: (usize, usize),
    pub need: Need,
    /// The running total that it is added to.
    pub tally: Option<usize>,
}

pub const fn element(kind: Kind, shortest: usize, longest: usize) -> Element {
    Element { kind, length: (shortest, longest), need: Need::Optional, tally: None }
}

pub const fn text(shortest: usize, longest: usize) -> Element {
    element(Kind::Text, shortest, longest)
}

pub const fn code(codes: &'static [&'static str]) -> Element {
    element(Kind::Code(codes, &[]), 1, usize::MAX)
}

pub const fn whole(shortest: usize, longest: usize) -> Element {
    element(Kind::Whole, shortest, longest)
}

pub const AMOUNT: Element = element(Kind::Amount, 1, 18);
pub const QUANTITY: Element = element(Kind::Quantity, 1, 15);
pub const DATE: Element = element(Kind::Date, 8, 8);
pub const TIME: Element = element(Kind::Time, 4, 8);

impl Element {
    pub const fn need(self, need: Need) -> Element {
        Element { need, ..self }
    }

    pub const fn required(self) -> Element {
        self.need(Need::Required)
    }

    pub const fn adds_to(self, tally: usize) -> Element {
        Element { tally: Some(tally), ..self }
    }
}

/// Loops have no end marker: one ends where a segment of an outer loop comes.
pub struct Loop {
    pub name: &'static str,
    /// The segment that opens it, as `CLP`, or `N1*PR` where the first element decides.
    pub opener: &'static str,
    /// It is taken as opened if one of its inner loops comes without it.
    pub implied: bool,
    /// In order, each with how often it may come.
    pub members: &'static [(Member, Need, u64)],
    pub balance: Option<Balance>,
}

pub enum Member {
    Segment(&'static str),
    Loop(&'static Loop),
}

pub const MANY: u64 = u64::MAX;

/// While a loop is open, the first tally less the second must gain what the third does.
pub struct Balance {
    pub tallies: [usize; 3],
    /// The element that holds the third.
    pub field: &'static str,
    pub rule: &'static str,
    /// Takes the field, the third, the first, the second, what they come to, and the difference.
    pub differs: fn(&'static str, Decimal, Decimal, Decimal, Decimal, String) -> Finding,
    /// Given if the third may not be negative.
    pub negative: Option<fn(&'static str, Decimal) -> Finding>,
}

pub struct TableRule {
    pub name: &'static str,
    pub rows: Each,
    /// The loop whose row is the parent.
    pub parent: Option<&'static str>,
    pub columns: &'static [(&'static str, From)],
}

/// What a row stands for.
pub enum Each {
    Loop(&'static str),
    /// A run of `width` elements that repeats from element `first` on.
    Repeat {
        segment: &'static str,
        first: usize,
        width: usize,
    },
}

/// Where a column's value is. Elements and components count from 1; component 0 is the whole element.
pub enum From {
    /// A loop, the first such segment in it, an element and a component.
    Loop(&'static str, &'static str, usize, usize),
    /// An element of the row's segment, as numbered in its first run, and a component.
    Own(usize, usize),
    /// The row of this loop, if it is open.
    RowOf(&'static str),
}

/// `N1*PR` as its name and qualifier.
pub fn qualified(segment: &'static str) -> (&'static str, &'static [u8]) {
    let (id, qualifier) = segment.split_once('*').unwrap_or((segment, ""));
    (id, qualifier.as_bytes())
}
