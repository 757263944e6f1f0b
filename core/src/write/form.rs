//! Says where each field of a kind of record gets its value: a column, the profile, or one of the layout's rules.

use super::feed::Sheet;
use crate::{
    findings::{Finding, catalogue::reformat as say, list},
    layout::{Check, Field, Kind, Layout, Mark, Role, Rule},
    plan::words,
};
use std::{collections::BTreeMap, ops::Bound::Included};

pub struct Form<'a> {
    /// The marks that no value covers.
    pub marks: Vec<&'a Mark>,
    /// Where fields share bytes, the longer comes first.
    pub slots: Vec<Slot<'a>>,
    /// Cells that only other forms of the record have a field for.
    pub foreign: Vec<(&'a str, usize)>,
    /// Some fields share bytes, or are not always there.
    pub tangled: bool,
}

pub struct Slot<'a> {
    pub index: usize,
    pub field: &'a Field,
    /// Its cell, and that of a date as it was typed.
    pub cell: Option<(usize, Option<usize>)>,
    /// From the profile.
    pub given: Option<&'a str>,
    /// The rule that can give its value.
    pub check: Option<&'a Check>,
    pub otherwise: Otherwise,
    /// Its conditions or counters can leave it out.
    pub optional: bool,
}

/// What a field holds if nothing gives it a value.
#[derive(PartialEq)]
pub enum Otherwise {
    Value(String),
    /// Its mark, or its rule's result.
    Derived,
    Blank,
    Missing,
}

/// The profile's `header`, whose keys are `FIELD` or `RECORD.FIELD`.
pub struct Given<'a>(pub Option<&'a BTreeMap<String, String>>);

impl<'a> Given<'a> {
    fn names(key: &str, kind: &Kind, field: usize) -> bool {
        let of_record =
            key.split_once('.').filter(|(record, _)| words::find([kind.name.as_str()].into_iter(), record).is_some());
        kind.field_named(of_record.map_or(key, |(_, field)| field)) == Some(field) && !kind.fields[field].filler
    }

    /// A key that names the record wins over one that does not.
    pub fn entry(&self, kind: &Kind, field: usize) -> Option<(&'a String, &'a String)> {
        self.0?.iter().filter(|(key, _)| Self::names(key, kind, field)).max_by_key(|(key, _)| key.contains('.'))
    }

    pub fn check(&self, layout: &Layout) -> Result<(), Finding> {
        let known = |key: &str| {
            layout.kinds.iter().any(|kind| (0..kind.fields.len()).any(|field| Self::names(key, kind, field)))
        };
        let headers = layout.kinds.iter().filter(|kind| kind.role != Role::Data).flat_map(|kind| kind.shown());
        match self.0.into_iter().flat_map(BTreeMap::keys).find(|key| !known(key)) {
            Some(key) => Err(say::no_such_field(key, list(headers.map(|(_, field)| &field.name)))),
            None => Ok(()),
        }
    }
}

/// The one value that a rule allows, if it allows only one.
fn only_value(layout: &Layout, check: &Check) -> Option<String> {
    let Rule::Allowed(condition) = check.rule else { return None };
    let condition = Some(&layout.conditions[condition]).filter(|condition| !condition.negated)?;
    match (&condition.texts[..], &condition.ranges[..]) {
        ([text], []) => Some(text.clone()),
        ([], [(Included(low), Included(high))]) if low == high => Some(low.to_string()),
        _ => None,
    }
}

impl<'a> Form<'a> {
    /// `sheet` is absent for a record that no row stands for.
    pub fn new(layout: &'a Layout, kind: &'a Kind, sheet: Option<&Sheet<'a>>, given: &Given<'a>) -> Self {
        let cells = sheet.map_or(&[][..], |sheet| &sheet.cells);
        let slot = |(index, field): (usize, &'a Field)| {
            let checks = || kind.checks.iter().filter(move |check| check.field == index);
            let check = checks()
                .find(|check| matches!(check.rule, Rule::Figure { .. } | Rule::Repeats { .. } | Rule::Sequence(_)));
            let cell = cells.iter().find(|(name, ..)| *name == field.name).map(|&(_, cell, typed)| (cell, typed));
            let given = given
                .entry(kind, index)
                .map(|(_, value)| value.trim())
                .filter(|_| cell.is_none() || kind.role != Role::Data);
            let repeated =
                kind.repeats.iter().any(|repeat| (repeat.start..repeat.start + repeat.length).contains(&field.start));
            let optional = repeated || !field.when.is_empty();
            let is_marked =
                kind.marks.iter().any(|mark| mark.at == field.start && mark.text.len() == field.length as usize);
            let is_shared = || {
                kind.shown().any(|(at, other)| at != index && other.start < field.end() && field.start < other.end())
            };
            let otherwise = match checks().find_map(|check| only_value(layout, check)) {
                _ if check.is_some() || field.code || is_marked => Otherwise::Derived,
                Some(value) => Otherwise::Value(value),
                None if checks().any(|check| matches!(check.rule, Rule::Informs)) && field.number().is_some() => {
                    Otherwise::Value("0".to_owned())
                }
                None if checks().any(|check| matches!(check.rule, Rule::Unchecked)) => Otherwise::Missing,
                None if cell.is_none() && (optional || is_shared()) => Otherwise::Derived,
                None if kind.role != Role::Data && matches!(field.kind, crate::layout::Type::Text { .. }) => {
                    Otherwise::Blank
                }
                None => Otherwise::Missing,
            };
            Slot { index, field, cell: cell.filter(|_| given.is_none()), given, check, otherwise, optional }
        };
        let mut slots: Vec<Slot> =
            kind.fields.iter().enumerate().filter(|(_, field)| !field.filler).map(slot).collect();
        slots.sort_by_key(|slot| (slot.field.start, std::cmp::Reverse(slot.field.length)));
        let tangled = slots.iter().any(|slot| slot.optional)
            || slots.windows(2).any(|pair| pair[1].field.start < pair[0].field.end());
        let covers = |slot: &Slot, mark: &Mark| {
            (slot.cell.is_some() || slot.given.is_some())
                && !slot.field.code
                && (slot.field.start..slot.field.end()).contains(&mark.at)
        };
        let marks = kind.marks.iter().filter(|mark| !slots.iter().any(|slot| covers(slot, mark))).collect();
        let foreign = cells.iter().filter(|(name, ..)| kind.fields.iter().all(|field| field.name != *name));
        Form { marks, foreign: foreign.map(|&(name, cell, _)| (name, cell)).collect(), slots, tangled }
    }

    /// The fields that are blank only because nothing gives them.
    pub fn left_blank(&self) -> Vec<&str> {
        let blank = self
            .slots
            .iter()
            .filter(|slot| slot.otherwise == Otherwise::Blank && slot.cell.is_none() && slot.given.is_none());
        blank.map(|slot| slot.field.name.as_str()).collect()
    }
}
