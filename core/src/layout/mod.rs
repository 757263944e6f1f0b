//! Layouts: a tree of record groups with their fields and control rules.
//!
//! `read` turns what people keep into a [`Draft`], and `build` checks a draft and resolves its names into a [`Layout`].

pub(crate) mod build;
pub(crate) mod builtin;
pub(crate) mod copybook;
mod draft;
pub(crate) mod picture;
pub(crate) mod read;

pub use draft::{Draft, DraftField, DraftRecord, Role};

use crate::{
    fields::{
        date::DateForm,
        decimal::Decimal,
        number::{Float, Number, Storage},
    },
    findings::Finding,
};
use serde::{Deserialize, Serialize};
use std::{ops::Bound, sync::Arc};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The file that it came from, or the built-in format's title.
    pub name: String,
    pub builtin: bool,
    pub kinds: Vec<Kind>,
    /// The whole file is group 0. A group comes after its parent.
    pub groups: Vec<Group>,
    /// The scale of each running count or sum that some rule needs.
    pub totals: Vec<u8>,
    /// How many values of earlier records the rules refer to.
    pub memories: usize,
    /// The group and field name of each run of sequence numbers.
    pub sequences: Vec<(usize, String)>,
    pub conditions: Vec<Condition>,
    /// The room that every record has, whatever its kind, as in a copybook.
    pub slot: Option<u32>,
    pub findings: Vec<Finding>,
    pub draft: Draft,
    /// The layout without the rules that were recognised over text, for a file whose text there is no plain number.
    #[serde(skip)]
    pub cautious: Option<Arc<Layout>>,
}

/// One kind of record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Kind {
    /// Kinds of one name share a table.
    pub name: String,
    pub role: Role,
    /// Texts at fixed places that tell it from the others. The first is its code.
    pub marks: Vec<Mark>,
    pub when: Vec<usize>,
    pub length: u32,
    /// A header or trailer that the layout does not describe: any length, and nothing checked.
    pub set_aside: bool,
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub group: usize,
    pub item: usize,
    pub checks: Vec<Check>,
    pub adds: Vec<Add>,
    /// Pairs of a memory and the field that fills it.
    pub remembers: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub at: u32,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: String,
    /// From 0.
    pub start: u32,
    pub length: u32,
    pub kind: Type,
    pub type_name: String,
    pub description: String,
    pub filler: bool,
    /// It holds the record's code, which outputs leave out.
    pub code: bool,
    /// It is there only when all of these conditions hold.
    pub when: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Type {
    /// `counted` text takes part in a sum or is a figure, so it must hold a number.
    Text {
        right: bool,
        counted: bool,
    },
    Number(Number),
    Date(DateForm),
    Float(Float),
}

/// One occurrence of an `OCCURS DEPENDING ON` item. Outer ones come before those inside them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub start: u32,
    pub length: u32,
    /// The occurrence is there when this field's value is above `index`.
    pub counter: usize,
    pub index: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Group {
    pub name: String,
    /// The group that holds it, and its item there.
    pub parent: Option<(usize, usize)>,
    pub items: Vec<Item>,
    /// The totals that its records' rules use.
    pub totals: Vec<usize>,
}

/// A place in a group, for a record or an inner group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Item {
    pub role: Role,
    /// How messages name it.
    pub label: String,
    /// Items come in the order of their steps. Those of one step may mix.
    pub step: usize,
    pub required: bool,
    pub repeats: bool,
}

/// What a record adds to a total: one, or a field's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Add {
    pub total: usize,
    pub field: Option<usize>,
    pub absolute: bool,
    pub when: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Check {
    pub field: usize,
    /// The rule as it was written or recognised.
    pub text: String,
    pub rule: Rule,
    pub or_blank: bool,
    pub or_zero: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Rule {
    /// A control figure of the record's group.
    Figure {
        formula: Formula,
        counts: bool,
    },
    /// A figure that only informs.
    Informs,
    /// A trailer's figure that nobody gave a rule.
    Unchecked,
    Repeats {
        memory: usize,
        other: String,
    },
    Allowed(usize),
    Sequence(usize),
    /// Brings the weighted sum of a field's digits to a multiple of ten. With no weights it is Luhn's.
    CheckDigit {
        over: usize,
        weights: Vec<u8>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Formula {
    Constant(Decimal),
    Total(usize),
    Abs(Box<Formula>),
    Plus(Box<Formula>, Box<Formula>),
    Minus(Box<Formula>, Box<Formula>),
    Mod(Box<Formula>, i128),
    /// Division that rounds up.
    Blocks(Box<Formula>, i128),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub kind: usize,
    pub subject: Subject,
    pub texts: Vec<String>,
    pub ranges: Vec<(Bound<Decimal>, Bound<Decimal>)>,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Subject {
    Field(usize),
    Memory(usize),
}

impl Layout {
    /// Whether `group` is `outer` or lies inside it.
    pub fn is_within(&self, mut group: usize, outer: usize) -> bool {
        while let Some((parent, _)) = self.groups[group].parent.filter(|_| group > outer) {
            group = parent;
        }
        group == outer
    }

    pub fn has_binary_fields(&self) -> bool {
        self.kinds.iter().flat_map(|kind| &kind.fields).any(|field| !field.kind.is_text())
    }

    pub fn longest(&self) -> usize {
        self.kinds.iter().map(|kind| kind.length).chain(self.slot).max().unwrap_or(0) as usize
    }

    /// The data record that `layout.csv` lists, and that is reconciled unless the profile names another.
    pub fn main_kind(&self) -> usize {
        self.kinds.iter().position(|kind| kind.role == Role::Data).unwrap_or(0)
    }

    /// `layout.csv`.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut out = b"seq,field,start,length,type\n".to_vec();
        for (at, field) in
            self.kinds[self.main_kind()].fields.iter().filter(|field| !field.type_name.is_empty()).enumerate()
        {
            let [seq, start, length] = [at as u32 + 1, field.start + 1, field.length].map(|number| number.to_string());
            crate::export::text::spreadsheet_line(&mut out, [&seq, &field.name, &start, &length, &field.type_name]);
        }
        out
    }

    /// The field of this kind that a trailer totals, leaving hash totals aside.
    pub fn totalled_field(&self, kind: usize) -> Option<&Field> {
        fn plain(formula: &Formula, total: usize) -> bool {
            match formula {
                Formula::Total(id) => *id == total,
                Formula::Abs(inner) => plain(inner, total),
                Formula::Plus(a, b) | Formula::Minus(a, b) => plain(a, total) || plain(b, total),
                _ => false,
            }
        }
        let rules = || self.kinds.iter().flat_map(|kind| &kind.checks).map(|check| &check.rule);
        let is_plain =
            |add: &&Add| rules().any(|rule| matches!(rule, Rule::Figure { formula, .. } if plain(formula, add.total)));
        let kind = &self.kinds[kind];
        let totalled = || kind.adds.iter().filter(is_plain).filter_map(|add| Some(&kind.fields[add.field?]));
        totalled().find(|field| crate::plan::words::is_amount(&field.name)).or_else(|| totalled().next())
    }

    /// The kind of the record that heads the group around this kind.
    pub fn parent_kind(&self, kind: usize) -> Option<usize> {
        let heads =
            |kind: &Kind| kind.item == 0 && !self.groups[kind.group].items[0].repeats && kind.role != Role::Trailer;
        let mut group = self.kinds[kind].group;
        if heads(&self.kinds[kind]) {
            group = self.groups[group].parent?.0;
        }
        loop {
            match self.kinds.iter().position(|kind| kind.group == group && heads(kind)) {
                None => group = self.groups[group].parent?.0,
                head => return head,
            }
        }
    }
}

impl Kind {
    pub fn code(&self) -> &str {
        self.marks.first().map_or("", |mark| &mark.text)
    }

    /// How messages name it, such as `H` or `BATCH (5)`.
    pub fn label(&self) -> String {
        match self.code() {
            code if code.is_empty() || code.len() > 8 => self.name.clone(),
            code if self.name.starts_with(self.role.word()) => code.to_owned(),
            code => format!("{} ({code})", self.name),
        }
    }

    pub fn field_named(&self, name: &str) -> Option<usize> {
        crate::plan::words::find(self.fields.iter().map(|field| field.name.as_str()), name)
    }

    /// The fields that outputs hold.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Field)> {
        self.fields.iter().enumerate().filter(|(_, field)| !field.filler && !field.code)
    }
}

impl Field {
    pub fn end(&self) -> u32 {
        self.start + self.length
    }

    pub fn number(&self) -> Option<&Number> {
        if let Type::Number(number) = &self.kind { Some(number) } else { None }
    }

    /// How a rule reads its value as a number.
    #[inline]
    pub fn figure(&self) -> Option<&Number> {
        static WRITTEN: Number = Number { storage: Storage::Written, signed: true, digits: 38, scale: 0 };
        if let Type::Text { counted: true, .. } = self.kind { Some(&WRITTEN) } else { self.number() }
    }
}

impl Type {
    pub const TEXT: Type = Type::Text { right: false, counted: false };

    /// Whether its bytes are characters.
    pub fn is_text(&self) -> bool {
        match self {
            Type::Number(number) => number.is_text(),
            Type::Float(_) => false,
            _ => true,
        }
    }
}
