//! Turns the nesting of headings into groups, and their order into steps.

use super::brackets::Brackets;
use crate::{
    findings::{Finding, catalogue::layout as say},
    layout::{Draft, Group, Item, Layout, Role},
};

struct Gardener<'a> {
    layout: &'a mut Layout,
    draft: &'a Draft,
    brackets: &'a [Brackets],
    /// The next heading, and the kind that it is if it is no group.
    record: usize,
    kind: usize,
}

pub fn grow(layout: &mut Layout, draft: &Draft, brackets: &[Brackets]) -> Result<(), Finding> {
    layout.groups.push(Group { name: "file".to_owned(), ..Group::default() });
    Gardener { layout, draft, brackets, record: 0, kind: 0 }.fill(0, None)
}

impl Gardener<'_> {
    /// Takes the headings deeper than `depth` into `group`.
    fn fill(&mut self, group: usize, depth: Option<u8>) -> Result<(), Finding> {
        while let Some(record) = self.draft.records.get(self.record).filter(|record| Some(record.depth) > depth) {
            let brackets = &self.brackets[self.record];
            let single = matches!(record.role, Role::Header | Role::Trailer);
            let (required, repeats) = (brackets.required.unwrap_or(single), brackets.repeats.unwrap_or(!single));
            let kinds = self.kind..self.kind + self.variants();
            self.record += kinds.len().max(1);
            self.kind = kinds.end;
            let label =
                self.layout.kinds[kinds.clone()].first().map_or_else(|| record.name.clone(), |kind| kind.label());
            let mut place =
                self.add(group, Item { role: record.role, label: label.clone(), step: 0, required, repeats })?;
            let next = self.draft.records.get(self.record).filter(|next| next.depth > record.depth);
            let has_children =
                record.role == Role::Data && next.is_some_and(|next| matches!(next.role, Role::Data | Role::Group));
            if record.role == Role::Group || has_children {
                let inner = self.layout.groups.len();
                let name = if record.name.is_empty() { record.role.word() } else { &record.name };
                self.layout.groups.push(Group { name: name.to_owned(), parent: Some(place), ..Group::default() });
                if has_children {
                    place =
                        self.add(inner, Item { role: Role::Data, label, step: 0, required: true, repeats: false })?;
                }
                self.fill(inner, Some(record.depth))?;
                if self.layout.groups[inner].items.is_empty() {
                    return Err(say::no_fields(name));
                }
            }
            for kind in &mut self.layout.kinds[kinds] {
                (kind.group, kind.item) = place;
            }
        }
        Ok(())
    }

    /// How many headings from the next one on are forms of one record: they share its role, and its code or name.
    fn variants(&self) -> usize {
        let (records, kinds) = (&self.draft.records[self.record..], &self.layout.kinds[self.kind..]);
        let same = |at: &usize| {
            let (first, other) = (&records[0], &records[*at]);
            let alike = || {
                (kinds[0].code() == kinds[*at].code() && !kinds[0].code().is_empty())
                    || kinds[0].name == kinds[*at].name
            };
            first.role != Role::Group && (first.role, first.depth) == (other.role, other.depth) && alike()
        };
        (0..records.len()).take_while(same).count()
    }

    fn add(&mut self, group: usize, mut item: Item) -> Result<(usize, usize), Finding> {
        let items = &mut self.layout.groups[group].items;
        let rank =
            |role| [Role::Header, Role::Data, Role::Trailer].iter().position(|&known| known == role).unwrap_or(1);
        if item.role != Role::Filler
            && items.iter().any(|other| other.role != Role::Filler && rank(other.role) > rank(item.role))
        {
            return Err(say::bad_order(item.label));
        }
        if let Some(last) = items.last() {
            item.step = last.step + usize::from(!(last.repeats && item.repeats && rank(last.role) == rank(item.role)));
        }
        items.push(item);
        Ok((group, items.len() - 1))
    }
}
