//! COBOL copybooks as layouts. Each occurrence becomes fields of its own, and each chosen view of the record a kind.

mod items;
mod source;

use super::{Draft, DraftField, DraftRecord, Repeat, Role, picture};
use crate::{
    findings::{
        Finding, Text,
        catalogue::{drop, layout as say},
        list,
    },
    limits,
    plan::{profile::CopybookSettings, words},
};
use items::Item;
use std::collections::{BTreeSet, HashMap};

/// The draft, and a note on any views that are not read.
pub fn read(text: &str, settings: &CopybookSettings) -> Result<(Draft, Option<Finding>), Finding> {
    let records = items::read(source::sentences(text)?)?;
    let all: Vec<&Item> = records.iter().flat_map(Item::all).collect();
    let is_item =
        |name: &String| all.iter().any(|item| item.name.eq_ignore_ascii_case(name.rsplit('.').next().unwrap_or(name)));
    let keys = [&settings.when, &settings.checks].into_iter().flatten().flat_map(|map| map.keys());
    let roles = || settings.header.iter().chain(&settings.trailer).filter(|name| !name.is_empty());
    if let Some(unknown) = keys.chain(roles()).find(|name| !is_item(name)) {
        return Err(say::copybook_setting(say::no_such_field(unknown)));
    }
    let is_used = |name: &str| settings.when.iter().flatten().any(|(_, when)| when.trim().eq_ignore_ascii_case(name));
    for condition in all.iter().flat_map(|item| &item.conditions).filter(|condition| is_used(&condition.name)) {
        if let Some(value) = condition.raw_value() {
            return Err(say::copybook(condition.line, say::unsupported(value)));
        }
    }
    let mut unused: BTreeSet<&String> = settings.checks.iter().flat_map(|checks| checks.keys()).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let (mut draft, mut unread) = (Draft::default(), BTreeSet::new());
    for record in &records {
        uses.clear();
        record.all().into_iter().for_each(|item| *uses.entry(&item.name).or_default() += 1);
        let mut flat = Flattener {
            settings,
            all: &all,
            uses: &uses,
            view: None,
            record: DraftRecord::default(),
            placed: Vec::new(),
            unread: &mut unread,
            unused: &mut unused,
        };
        let is_chosen = |view: &Item| {
            !view.children.is_empty()
                && view.occurs.is_none()
                && (flat.when(view).is_some() || role(view, settings) != Role::Data)
        };
        let views = record.sets().find(|set| set.len() > 1 && set.iter().any(is_chosen)).unwrap_or_default();
        // The first view takes the records that no other does. If it is the header or trailer, the next free one does.
        let has_data = views.iter().any(|view| is_chosen(view) && role(view, settings) == Role::Data);
        let rest = views.iter().position(|view| role(view, settings) == Role::Data).filter(|&at| at == 0 || !has_data);
        let chosen = views.iter().enumerate().filter(|(at, view)| Some(*at) == rest || is_chosen(view));
        let chosen: Vec<Option<&Item>> = chosen.map(|(_, view)| Some(view)).collect();
        for view in if chosen.is_empty() { vec![None] } else { chosen } {
            let named = view.unwrap_or(record);
            let when: Vec<String> =
                [Some(record), view].into_iter().flatten().filter_map(|item| flat.when(item)).collect();
            // Records that each start with a constant tell themselves apart.
            let first =
                record.all().into_iter().find(|item| item.children.is_empty()).and_then(|first| first.values.first());
            let code = first.filter(|code| records.len() > 1 && when.is_empty() && code.starts_with(['"', '\'']));
            let brackets = if when.is_empty() {
                code.cloned().unwrap_or_default()
            } else {
                format!("when {}", when.join(" and "))
            };
            (flat.view, flat.record) = (
                view,
                DraftRecord {
                    depth: 2,
                    role: role(named, settings),
                    name: named.name.clone(),
                    brackets,
                    ..DraftRecord::default()
                },
            );
            flat.placed.clear();
            let size = flat.place(record, 0, &Context::default())?;
            draft.length = draft.length.max(Some(size));
            draft.records.push(std::mem::take(&mut flat.record));
        }
    }
    if draft.records.iter().filter(|record| record.brackets.is_empty() && record.role == Role::Data).count() > 1 {
        return Err(say::copybook_setting(say::needs_when(list(draft.records.iter().map(|record| &record.name)))));
    }
    // A rule or a role that reaches no record would check nothing, unseen.
    let is_record = |name: &&String| draft.records.iter().any(|record| record.name.eq_ignore_ascii_case(name));
    let roleless = roles().find(|name| !is_record(name));
    if let Some(why) = roleless.map(say::not_a_record).or(unused.first().map(say::not_read)) {
        return Err(say::copybook_setting(why));
    }
    unread.retain(|name| !draft.records.iter().any(|record| record.name == *name));
    if settings.header.is_none() && settings.trailer.is_none() {
        take_roles_from_names(&mut draft.records);
    }
    draft.records.sort_by_key(|record| record.role as u8);
    Ok((draft, (!unread.is_empty()).then(|| say::views_unread(list(unread)))))
}

/// `TRAILER-REC` closes the file, and `HEADER-REC` beside it opens it. `ORDER-HEADER` or `BATCH-TRAILER` may repeat.
fn take_roles_from_names(records: &mut [DraftRecord]) {
    let [header, trailer] = ["header hdr", words::TRAILER].map(|role| {
        let plain = format!("{role} rec record file ws in input");
        let is_named =
            |at: &usize| words::has_any(&records[*at].name, role) && words::has_only(&records[*at].name, &plain);
        let named: Vec<usize> = (0..records.len()).filter(is_named).collect();
        named.first().copied().filter(|&at| named.len() == 1 && !records[at].brackets.is_empty())
    });
    if let Some(trailer) = trailer.filter(|_| records.len() > 1 + usize::from(header.is_some())) {
        records[trailer].role = Role::Trailer;
        header.into_iter().for_each(|header| records[header].role = Role::Header);
    }
}

fn role(item: &Item, settings: &CopybookSettings) -> Role {
    let roles = [(&settings.header, Role::Header), (&settings.trailer, Role::Trailer)];
    roles
        .into_iter()
        .find(|(name, _)| name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&item.name)))
        .map_or(Role::Data, |(_, role)| role)
}

/// What an item takes from the groups around it.
#[derive(Clone, Default)]
struct Context {
    /// The groups' names, the outermost first.
    groups: Vec<String>,
    usage: Option<String>,
    sign: Option<String>,
    /// The occurrence, such as `_2_1`.
    suffix: String,
    when: Vec<String>,
    /// It is only measured: its view is not read.
    hidden: bool,
}

/// Where a field of the record came from.
struct Placed {
    name: String,
    groups: Vec<String>,
    suffix: String,
}

struct Flattener<'a, 's> {
    settings: &'s CopybookSettings,
    all: &'a [&'a Item],
    uses: &'a HashMap<&'a str, usize>,
    view: Option<&'a Item>,
    record: DraftRecord,
    placed: Vec<Placed>,
    unread: &'a mut BTreeSet<String>,
    /// The profile's checks that no field has taken.
    unused: &'a mut BTreeSet<&'s String>,
}

impl Flattener<'_, '_> {
    /// The profile's condition for an item. The name of a level 88 stands for its field and values.
    fn when(&self, item: &Item) -> Option<String> {
        let text = self.settings.when.as_ref()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(&item.name))?.1;
        let named = |owner: &&Item| {
            owner
                .conditions
                .iter()
                .find(|known| known.name.eq_ignore_ascii_case(text.trim()))
                .map(|known| format!("{} in ({})", owner.name, known.values.join(", ")))
        };
        Some(self.all.iter().find_map(named).unwrap_or_else(|| text.clone()))
    }

    /// The field of that name, within those groups, in this occurrence or in the nearest one around it.
    fn nearest(&self, name: &str, groups: &[String], suffix: &str) -> Result<usize, Text> {
        let fits = |placed: &Placed, suffix: &str| {
            placed.name.eq_ignore_ascii_case(name)
                && placed.suffix == suffix
                && groups.iter().all(|group| placed.groups.contains(group))
        };
        for suffix in std::iter::successors(Some(suffix), |suffix| suffix.rfind('_').map(|end| &suffix[..end])) {
            let mut found = (0..self.placed.len()).filter(|&at| fits(&self.placed[at], suffix));
            if let Some(field) = found.next() {
                return found.next().map_or(Ok(field), |_| Err(say::needs_group(name)));
            }
        }
        Err(say::no_such_field(name))
    }

    /// Places every occurrence of an item, and gives their size.
    fn place(&mut self, item: &Item, start: u32, context: &Context) -> Result<u32, Finding> {
        let Some(occurs) = &item.occurs else { return self.place_one(item, start, context) };
        let counter = occurs.counter.split_first().filter(|_| !context.hidden).map(|(name, groups)| {
            self.nearest(name, groups, &context.suffix).map_err(|why| say::copybook(item.line, why))
        });
        let (counter, mut size) = (counter.transpose()?, 0);
        if let Some(counter) = counter {
            self.record.fields[counter].check += &format!("; in {}..{}", occurs.least, occurs.most);
        }
        for index in 0..occurs.most {
            let repeat = self.record.repeats.len();
            self.record.repeats.extend(counter.map(|counter| Repeat {
                start: start + size,
                length: 0,
                counter,
                index,
            }));
            let length = self.place_one(
                item,
                start + size,
                &Context { suffix: format!("{}_{}", context.suffix, index + 1), ..context.clone() },
            )?;
            counter.inspect(|_| self.record.repeats[repeat].length = length);
            size += length;
        }
        Ok(size)
    }

    fn place_one(&mut self, item: &Item, start: u32, outer: &Context) -> Result<u32, Finding> {
        let mut context = Context {
            usage: item.usage.clone().or(outer.usage.clone()),
            sign: item.sign.clone().or(outer.sign.clone()),
            ..outer.clone()
        };
        if item.children.is_empty() {
            return self.field(item, start, &context);
        }
        context.groups.push(item.name.clone());
        let mut size = 0;
        for set in item.sets() {
            let stray = set.iter().enumerate().find_map(|(at, view)| {
                Some((
                    view,
                    view.redefines.as_ref().filter(|name| !set[..at].iter().any(|known| known.name == **name))?,
                ))
            });
            if let Some((view, name)) = stray {
                return Err(say::copybook(view.line, say::redefines_elsewhere(name)));
            }
            let mut longest = 0;
            for at in 0..set.len() {
                let context = self.view_context(set, at, context.clone());
                longest = longest.max(self.place(&set[at], start + size, &context)?);
            }
            size += longest;
        }
        Ok(size)
    }

    /// Decides whether one of the items that share bytes is read, and when.
    fn view_context(&mut self, set: &[Item], at: usize, mut context: Context) -> Context {
        let localise = |text: String, negate: bool| {
            let (name, rest) = text.split_at(text.find([' ', '=', '!', '<', '>']).unwrap_or(text.len()));
            let name = self.nearest(name, &[], &context.suffix).map_or(name, |field| &self.record.fields[field].name);
            match rest.trim_start().strip_prefix("not ") {
                Some(rest) if negate => format!("{name} {rest}"),
                _ => format!("{name} {}{rest}", if negate { "not " } else { "" }),
            }
        };
        let others: Vec<String> = set[1..].iter().filter_map(|view| self.when(view)).collect();
        let (shown, when) =
            match (self.view.filter(|view| set.iter().any(|item| std::ptr::eq(item, *view))), self.when(&set[at])) {
                (Some(view), _) => (std::ptr::eq(view, &set[at]), Vec::new()),
                (None, Some(when)) => (true, vec![localise(when, false)]),
                // The first view is read where no other is chosen.
                (None, None) => (
                    at == 0 && !others.iter().any(|when| when.contains(" and ")),
                    others.into_iter().map(|when| localise(when, true)).collect(),
                ),
            };
        self.unread.extend((!shown && !context.hidden).then(|| set[at].name.clone()));
        context.hidden |= !shown;
        context.when.extend(when);
        context
    }

    fn field(&mut self, item: &Item, start: u32, context: &Context) -> Result<u32, Finding> {
        // A group's SIGN clause is for its signed display numbers.
        let is_signed = item.sign.is_some()
            || (item.picture.as_ref().is_some_and(|picture| picture.starts_with('S'))
                && context.usage.as_ref().is_none_or(|usage| usage == "DISPLAY"));
        let picture = item.picture.as_ref().map(|picture| format!("PIC {picture}"));
        let clauses = [
            picture,
            context.usage.clone(),
            context.sign.clone().filter(|_| is_signed),
            item.right.then(|| "RIGHT".to_owned()),
        ];
        let kind = clauses.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let typed = picture::read(&item.name, &kind, None, None, picture::Machine::default());
        let length =
            typed.map_err(|_| say::copybook(item.line, say::unsupported(format!("{} {kind}", item.name))))?.length;
        if start as usize + length as usize > limits::RECORD_BYTES {
            return Err(drop::limit_record(limits::RECORD_BYTES));
        } else if self.record.fields.len() >= limits::FIELDS {
            return Err(drop::limit_fields(limits::FIELDS));
        } else if context.hidden {
            return Ok(length);
        }
        let own = format!("{}{}", item.name, context.suffix);
        let name = match () {
            _ if words::is_filler(&item.name) => item.name.clone(),
            _ if self.uses[item.name.as_str()] > 1 && self.record.fields.iter().any(|field| field.name == own) => {
                format!("{}-OF-{}{}", item.name, context.groups.last().map_or("", |name| name), context.suffix)
            }
            _ => own,
        };
        let is_ours = |key: &String| {
            [item.name.clone(), format!("{}.{}", self.record.name, item.name)]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(key))
        };
        let checks: Vec<_> = self.settings.checks.iter().flatten().filter(|(key, _)| is_ours(key)).collect();
        self.unused.retain(|key| !is_ours(key));
        let check = checks.iter().map(|(_, rule)| rule.as_str()).collect::<Vec<_>>().join("; ");
        let Context { groups, suffix, .. } = context.clone();
        self.placed.push(Placed { name: item.name.clone(), groups, suffix });
        let kind = kind.strip_prefix("PIC ").filter(|rest| rest.len() > 1).unwrap_or(&kind).to_owned();
        self.record.fields.push(DraftField {
            name,
            start: Some(start + 1),
            length: Some(length),
            kind,
            check,
            when: context.when.join(" and "),
            description: String::new(),
        });
        Ok(length)
    }
}
