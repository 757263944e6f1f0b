//! Follows records through the layout's tree of groups: their order, their running totals and their sequence numbers.

use super::figures::{Declared, Figures, Tally};
use crate::{
    fields::decimal::{Decimal, add_units},
    findings::{
        Findings, Place, Text,
        catalogue::{drop, fixed as say},
    },
    frame::{
        Cursor,
        fixed::{Reader, Record, Streak},
    },
    layout::{Add, Check, Item, Kind, Layout, Role, Rule},
    limits,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Groups {
    /// By group. The tree has no loops, so each group is open at most once.
    frames: Vec<Frame>,
    /// The innermost open group.
    top: usize,
    totals: Vec<Tally>,
    overflowed: bool,
    pub sequences: Vec<Sequence>,
    pub figures: Figures,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Frame {
    step: usize,
    seen: Vec<bool>,
    opening: Vec<Tally>,
    declared: Vec<Declared>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sequence {
    /// The number that should come next. A leap does not know it at first.
    next: Option<i128>,
    /// The number that a leap took on trust.
    assumed: Option<i128>,
}

impl Sequence {
    const START: Sequence = Sequence { next: Some(1), assumed: None };

    /// Takes the next record's number, and gives the one that it should have been if it is not.
    #[inline]
    pub fn follow(&mut self, found: Option<i128>, wraps_at: i128) -> Option<i128> {
        let expected = *self.next.get_or_insert_with(|| *self.assumed.insert(found.unwrap_or(-1)));
        let next = found.unwrap_or(expected) + 1;
        self.next = Some(if next == wraps_at { 0 } else { next });
        (found != Some(expected)).then_some(expected)
    }
}

/// What shows that a step is over.
#[derive(Clone, Copy)]
enum Ending {
    Record,
    File,
    CutFile,
}

fn label(item: &Item) -> Text {
    match item.role {
        Role::Trailer if item.label.is_empty() => say::a_trailer(),
        Role::Trailer => say::the_trailer(&item.label),
        Role::Header => say::the_header(&item.label),
        _ => say::the_record(&item.label),
    }
}

/// The item of `outer` that holds a kind, if one does.
#[inline(always)]
fn item_within(layout: &Layout, kind: &Kind, outer: usize) -> Option<usize> {
    let mut place = (kind.group, kind.item);
    while place.0 > outer {
        place = layout.groups[place.0].parent?;
    }
    (place.0 == outer).then_some(place.1)
}

/// A total's units with a value added, unless that has too many digits.
#[inline(always)]
fn raised(layout: &Layout, add: &Add, units: i128, value: Decimal) -> Option<i128> {
    let scale = layout.totals[add.total];
    let value = if value.scale == scale { value } else { value.at_scale(scale)? };
    add_units(units, if add.absolute { value.units.abs() } else { value.units })
}

impl Groups {
    pub fn new(layout: &Layout) -> Self {
        let frame = |group: &crate::layout::Group| Frame {
            seen: vec![false; group.items.len()],
            opening: vec![Tally::default(); group.totals.len()],
            ..Frame::default()
        };
        Groups {
            frames: layout.groups.iter().map(frame).collect(),
            top: 0,
            totals: vec![Tally::default(); layout.totals.len()],
            overflowed: false,
            sequences: vec![Sequence::START; layout.sequences.len()],
            figures: Figures::default(),
        }
    }

    /// Finds the record's place, closing and opening groups on the way. False means that it has none.
    #[inline(always)]
    pub fn enter(&mut self, layout: &Layout, kind: &Kind, place: Place, findings: &mut Findings) -> bool {
        let (item, frame) = (&layout.groups[kind.group].items[kind.item], &mut self.frames[kind.group]);
        if kind.group == self.top && item.repeats && item.step == frame.step {
            frame.seen[kind.item] = true;
            return true;
        }
        self.travel(layout, kind, Place { length: 0, ..place }, findings)
            || self.misplaced(layout, kind, place, findings)
    }

    fn travel(&mut self, layout: &Layout, kind: &Kind, place: Place, findings: &mut Findings) -> bool {
        let mut group = self.top;
        let mut at = loop {
            let (items, frame) = (&layout.groups[group].items, &self.frames[group]);
            match item_within(layout, kind, group)
                .filter(|&at| items[at].step >= frame.step && (items[at].repeats || !frame.seen[at]))
            {
                Some(at) => break at,
                None => match layout.groups[group].parent {
                    Some((parent, _)) => group = parent,
                    None => return false,
                },
            }
        };
        while self.top != group {
            self.close(layout, place, Ending::Record, findings);
        }
        loop {
            let step = layout.groups[group].items[at].step;
            if step > self.frames[group].step {
                self.pass_steps(layout, step, place, Ending::Record, findings);
            }
            self.frames[group].seen[at] = true;
            if group == kind.group {
                return true;
            }
            let mut inner = (kind.group, kind.item);
            while let Some(parent) = layout.groups[inner.0].parent.filter(|&(parent, _)| parent != group) {
                inner = parent;
            }
            (group, at) = inner;
            self.open(layout, group);
        }
    }

    #[cold]
    fn misplaced(&self, layout: &Layout, kind: &Kind, place: Place, findings: &mut Findings) -> bool {
        let mut root = layout.groups[0].items.iter().zip(&self.frames[0].seen);
        let label = || label(&layout.groups[kind.group].items[kind.item]);
        if root.any(|(item, &seen)| seen && item.role == Role::Trailer) {
            findings.push_with("after-trailer", None, || say::after_trailer(label()).at(place));
        } else {
            findings.push_with("record-order", None, || say::out_of_order(label()).at(place));
        }
        false
    }

    #[inline]
    fn open(&mut self, layout: &Layout, group: usize) {
        let frame = &mut self.frames[group];
        (self.top, frame.step) = (group, 0);
        frame.seen.iter_mut().for_each(|seen| *seen = false);
        frame
            .opening
            .iter_mut()
            .zip(&layout.groups[group].totals)
            .for_each(|(opening, &id)| *opening = self.totals[id]);
        self.sequences
            .iter_mut()
            .zip(&layout.sequences)
            .filter(|(_, run)| run.0 == group)
            .for_each(|(run, _)| *run = Sequence::START);
    }

    /// Moves the innermost group on to `step`, and reports what it needed before that. True means that a trailer is missing.
    #[inline]
    fn pass_steps(
        &mut self,
        layout: &Layout,
        step: usize,
        place: Place,
        ending: Ending,
        findings: &mut Findings,
    ) -> bool {
        let (frame, mut no_trailer) = (&mut self.frames[self.top], false);
        for (item, &seen) in layout.groups[self.top].items.iter().zip(&frame.seen) {
            if !seen && item.required && (frame.step..step).contains(&item.step) {
                no_trailer |= item.role == Role::Trailer;
                let word = match (item.role, ending) {
                    (Role::Trailer, Ending::Record) => say::trailer_missing,
                    (Role::Trailer, Ending::File) => say::ends_early,
                    (Role::Trailer, Ending::CutFile) => say::ends_inside,
                    (Role::Header, _) => say::header_missing,
                    _ => say::record_missing,
                };
                findings.push(word(label(item)).at(place));
            }
        }
        frame.step = step;
        no_trailer
    }

    #[inline]
    fn close(&mut self, layout: &Layout, place: Place, ending: Ending, findings: &mut Findings) -> bool {
        let no_trailer = self.pass_steps(layout, usize::MAX, place, ending, findings);
        let frame = &mut self.frames[self.top];
        for declared in frame.declared.drain(..) {
            self.figures.judge(layout, &declared, &self.totals, &frame.opening, findings);
        }
        self.top = layout.groups[self.top].parent.map_or(0, |(parent, _)| parent);
        no_trailer
    }

    pub fn close_inner(&mut self, layout: &Layout, next: Place, findings: &mut Findings) {
        while self.top > 0 {
            self.close(layout, Place { length: 0, ..next }, Ending::Record, findings);
        }
    }

    /// Closes every group at the file's end. True means that a trailer is missing.
    pub fn finish(&mut self, layout: &Layout, place: Place, cut: bool, findings: &mut Findings) -> bool {
        let (ending, mut no_trailer) = (if cut { Ending::CutFile } else { Ending::File }, false);
        while self.top > 0 {
            no_trailer |= self.close(layout, place, ending, findings);
        }
        if self.overflowed {
            findings.push(drop::limit_digits(limits::DIGITS));
        }
        no_trailer | self.close(layout, place, ending, findings)
    }

    /// Whether the figures show that the whole file is there. Those of inner groups need a record that ends the file.
    pub fn vouches(&self, layout: &Layout) -> bool {
        let ends = layout.groups[0].items.iter().any(|item| item.role == Role::Trailer && item.required);
        self.figures.file_agrees || (self.figures.any_agrees && ends)
    }

    #[inline]
    pub fn declare(&mut self, group: usize, declared: Declared) {
        // Only a figure that informs can stand on a record that repeats without end.
        if self.frames[group].declared.len() < limits::FIELDS {
            self.frames[group].declared.push(declared);
        }
    }

    /// Adds a record to the running totals. The values of one that is not `whole` cannot be trusted.
    #[inline(always)]
    pub fn add(&mut self, reader: &Reader, record: &Record, whole: bool, cursor: &Cursor) {
        for add in &record.kind.adds {
            if !whole && (add.field.is_some() || !add.when.is_empty()) {
                self.totals[add.total].unread += 1;
            } else if reader.all_hold(&add.when, record, cursor) {
                self.add_one(reader, record, add);
            }
        }
    }

    #[inline(always)]
    fn add_one(&mut self, reader: &Reader, record: &Record, add: &Add) {
        let total = &mut self.totals[add.total];
        let Some(field) = add.field else { return total.units += 1 };
        match reader.number(record, field) {
            Ok(None) => {}
            Ok(Some(value)) => match raised(reader.layout, add, total.units, value) {
                Some(sum) => total.units = sum,
                None => (self.overflowed, total.unread) = (true, total.unread + 1),
            },
            Err(_) => total.unread += 1,
        }
    }

    /// Whether more records of the latest one's kind would only add to the totals, but for the last of them.
    pub fn takes_streak(&self, layout: &Layout, kind: &Kind) -> bool {
        let goes_on = |(group, at): (usize, usize)| {
            let (item, frame) = (&layout.groups[group].items[at], &self.frames[group]);
            item.repeats && item.step == frame.step && frame.seen[at]
        };
        // Each record may open a group that needs nothing more, as an entry does for its addenda.
        let (group, frame) = (&layout.groups[kind.group], &self.frames[kind.group]);
        let reopens = || {
            let is_bare = |(at, item): (usize, &Item)| frame.seen[at] == (at == 0) && (at == 0 || !item.required);
            let is_empty = group.items.iter().enumerate().all(is_bare) && frame.declared.is_empty();
            let is_numbered = layout.sequences.iter().any(|run| run.0 == kind.group);
            kind.item == 0 && !group.items[0].repeats && is_empty && !is_numbered && group.parent.is_some_and(goes_on)
        };
        let declares = |check: &Check| matches!(check.rule, Rule::Figure { .. } | Rule::Informs | Rule::Unchecked);
        kind.group == self.top && !kind.checks.iter().any(declares) && (goes_on((kind.group, kind.item)) || reopens())
    }

    #[inline(never)]
    pub fn add_streak(&mut self, streak: &Streak, cursor: &Cursor) {
        for add in &streak.kind.adds {
            let (chosen, total) = (streak.select(&add.when, cursor), &mut self.totals[add.total]);
            let records = (0..streak.count).filter(|&record| chosen[record] != 0);
            let sum = match add.field {
                None if add.when.is_empty() => Some(total.units + streak.count as i128),
                None => Some(total.units + records.clone().count() as i128),
                Some(field) => {
                    streak.sum(field, &chosen).and_then(|sum| raised(streak.reader.layout, add, total.units, sum))
                }
            };
            match sum {
                Some(sum) => total.units = sum,
                None => records.for_each(|record| self.add_one(streak.reader, &streak.record(record), add)),
            }
        }
    }

    /// The state for a leap, if the file is among records or groups that repeat.
    pub fn fork(&self, layout: &Layout) -> Option<Groups> {
        let (step, mut blank) = (self.frames[0].step, Groups::new(layout));
        blank.frames[0].step = step;
        blank.sequences.iter_mut().for_each(|run| run.next = None);
        let mut items = layout.groups[0].items.iter().filter(|item| item.step == step);
        items.all(|item| item.repeats && matches!(item.role, Role::Data | Role::Group)).then_some(blank)
    }

    /// By kind, whether a record always starts a new item of the file's current step.
    pub fn entries(&self, layout: &Layout) -> Vec<bool> {
        let starts = |kind: &Kind| {
            let (mut group, mut item) = (kind.group, kind.item);
            while let Some(parent) = layout.groups[group].parent {
                if item > 0 || layout.groups[group].items[0].repeats {
                    return false;
                }
                (group, item) = parent;
            }
            layout.groups[0].items[item].step == self.frames[0].step
        };
        layout.kinds.iter().map(starts).collect()
    }

    /// By kind, whether a record ends the file's current step.
    pub fn exits(&self, layout: &Layout) -> Vec<bool> {
        let later =
            |kind| item_within(layout, kind, 0).is_some_and(|at| layout.groups[0].items[at].step > self.frames[0].step);
        layout.kinds.iter().map(later).collect()
    }

    pub fn can_merge(&self) -> bool {
        self.top == 0 && !self.overflowed && self.frames[0].declared.is_empty()
    }

    /// Adds a leap that starts at the record `next`, if it started from the right assumptions.
    pub fn join(&mut self, layout: &Layout, leap: Groups, next: Place, findings: &mut Findings) -> bool {
        let follows = self
            .sequences
            .iter()
            .zip(&leap.sequences)
            .all(|(own, leap)| leap.assumed.is_none() || leap.assumed == own.next);
        let add = |(own, leap): (&Tally, &Tally)| {
            Some(Tally { units: add_units(own.units, leap.units)?, unread: own.unread + leap.unread })
        };
        let totals = self.totals.iter().zip(&leap.totals).map(add).collect::<Option<Vec<_>>>();
        let Some(totals) = totals.filter(|_| follows && self.frames[0].step == leap.frames[0].step) else {
            return false;
        };
        self.close_inner(layout, next, findings);
        self.totals = totals;
        self.frames[0].seen.iter_mut().zip(&leap.frames[0].seen).for_each(|(own, leap)| *own |= leap);
        self.sequences.iter_mut().zip(leap.sequences).for_each(|(own, leap)| own.next = leap.next.or(own.next));
        self.figures.append(leap.figures, next.record - 1);
        true
    }
}
