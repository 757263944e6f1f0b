//! Walks the layout's tree of groups, and says which record comes next: a table's row, or one that no row stands for.

use super::feed::Feed;
use crate::layout::{Layout, Role};

pub enum Step {
    Open(usize),
    /// The current row of a feed, as a record of this group and item.
    Row(usize, (usize, usize)),
    Made((usize, usize)),
    Close(usize),
}

pub struct Order<'a> {
    layout: &'a Layout,
    /// By group and item.
    holds: Vec<Vec<Holds>>,
    frames: Vec<Frame>,
    top: Option<usize>,
    /// By kind: the first kind of its name, which stands for its table, and the feed of that table.
    tables: Vec<(usize, Option<usize>)>,
    /// By table, what the children of its latest record call it.
    ids: Vec<u64>,
    rows: u64,
}

#[derive(Clone, Default)]
struct Holds {
    group: Option<usize>,
    /// Each feed that has rows for it, and the kind of their parent.
    feeds: Vec<(usize, Option<usize>)>,
}

#[derive(Default)]
struct Frame {
    step: usize,
    seen: Vec<bool>,
    /// The rows that had been placed when it opened.
    rows: u64,
    /// Its latest inner group took no row, so the next would not either.
    stuck: bool,
}

impl<'a> Order<'a> {
    pub fn new(layout: &'a Layout, feeds: &[Feed]) -> Self {
        let table = |name: &str| {
            (
                layout.kinds.iter().position(|kind| kind.name == name).unwrap_or(0),
                feeds.iter().position(|feed| feed.sheet.record == name),
            )
        };
        let tables: Vec<_> = layout.kinds.iter().map(|kind| table(&kind.name)).collect();
        let mut holds: Vec<_> = layout.groups.iter().map(|group| vec![Holds::default(); group.items.len()]).collect();
        for (at, (parent, item)) in layout.groups.iter().enumerate().filter_map(|(at, group)| Some((at, group.parent?)))
        {
            holds[parent][item].group = Some(at);
        }
        for (at, kind) in layout.kinds.iter().enumerate() {
            let feeds = &mut holds[kind.group][kind.item].feeds;
            let new = tables[at].1.filter(|feed| feeds.iter().all(|(known, _)| known != feed));
            feeds.extend(new.map(|feed| (feed, layout.parent_kind(at))));
        }
        let frames = holds.iter().map(|items| Frame { seen: vec![false; items.len()], ..Frame::default() }).collect();
        Order { layout, holds, frames, top: Some(0), ids: vec![0; tables.len()], tables, rows: 0 }
    }

    /// Notes a record that was written, and the row that it came from.
    #[inline]
    pub fn place(&mut self, kind: usize, row: Option<&Feed>) {
        let id = &mut self.ids[self.tables[kind].0];
        *id = row.map_or(id.saturating_add(1), Feed::id);
    }

    /// Whether a feed's row is a child of the latest record of `parent`, or of the one that opening `opening` makes.
    #[inline]
    fn belongs(&self, feed: &Feed, parent: Option<usize>, opening: Option<usize>, feeds: &[Feed]) -> bool {
        let Some(parent) = parent else { return true };
        let (table, source) = self.tables[parent];
        let is_next = opening.is_some_and(|group| self.layout.is_within(self.layout.kinds[parent].group, group));
        match feed.parent() {
            Some(id) => id == self.ids[table].saturating_add(is_next.into()),
            None => source.is_none_or(|source| feeds[source].sheet.table.count <= 1),
        }
    }

    /// The first row that waits for an item: its place among the tables' rows, and its feed.
    fn waiting(&self, (group, item): (usize, usize), opening: Option<usize>, feeds: &[Feed]) -> Option<(u64, usize)> {
        let holds = &self.holds[group][item];
        let Some(inner) = holds.group else {
            let ready = holds
                .feeds
                .iter()
                .filter(|(at, parent)| feeds[*at].has_row() && self.belongs(&feeds[*at], *parent, opening, feeds));
            return ready.map(|&(at, _)| (feeds[at].order(), at)).min();
        };
        // A group that a table's rows head starts with one of them.
        let first = &self.layout.groups[inner].items[0];
        let headed = !first.repeats && (first.role == Role::Data || !self.holds[inner][0].feeds.is_empty());
        let items = 0..if headed && first.required { 1 } else { self.holds[inner].len() };
        items.filter_map(|item| self.waiting((inner, item), opening.or(Some(inner)), feeds)).min()
    }

    /// In a group with no header, only the place of its trailer's row shows where it ends.
    fn end_of(&self, group: usize, feeds: &[Feed]) -> u64 {
        let items = &self.layout.groups[group].items;
        let last = items.len() - 1;
        let bounded = group > 0 && items[0].repeats && items[last].role == Role::Trailer;
        let trailer = bounded.then(|| self.waiting((group, last), None, feeds)).flatten();
        trailer.map(|(order, _)| order).filter(|&order| order > 0).unwrap_or(u64::MAX)
    }

    #[inline]
    pub fn next(&mut self, feeds: &[Feed]) -> Option<Step> {
        let group = self.top?;
        let (items, end) = (&self.layout.groups[group].items, self.end_of(group, feeds));
        while items.last().is_some_and(|last| self.frames[group].step <= last.step) {
            let frame = &self.frames[group];
            let open = || {
                (0..items.len()).filter(|&at| items[at].step == frame.step && (items[at].repeats || !frame.seen[at]))
            };
            let rows = open().filter_map(|at| Some((self.waiting((group, at), None, feeds)?, at)));
            let row = rows.filter(|((order, _), _)| *order <= end && !frame.stuck).min();
            let is_made = |at: &usize| match items[*at].role {
                Role::Header | Role::Trailer => items[*at].required || self.holds[group][*at].feeds.is_empty(),
                role => role == Role::Group && items[*at].required,
            };
            let Some(item) = row.map(|(_, at)| at).or_else(|| open().filter(|&at| !frame.seen[at]).find(is_made))
            else {
                self.frames[group].step += 1;
                self.frames[group].stuck = false;
                continue;
            };
            self.frames[group].seen[item] = true;
            return Some(match (self.holds[group][item].group, row) {
                (Some(inner), _) => {
                    let frame = &mut self.frames[inner];
                    frame.seen.fill(false);
                    (frame.step, frame.rows, self.top) = (0, self.rows, Some(inner));
                    Step::Open(inner)
                }
                (None, Some(((_, feed), _))) => {
                    self.rows += 1;
                    Step::Row(feed, (group, item))
                }
                (None, None) => Step::Made((group, item)),
            });
        }
        self.top = self.layout.groups[group].parent.map(|(parent, _)| parent);
        if let Some(parent) = self.top {
            self.frames[parent].stuck = self.frames[group].rows == self.rows;
        }
        Some(Step::Close(group))
    }
}
