//! From a listing to the files that travel together, and what each still waits for.

use super::{Folder, JournalEntry, earlier, inbox::Inbox, journal::Journal, settings::Settings};
use crate::{
    findings::{
        Finding,
        catalogue::{drop, watch as say},
    },
    frame::content::Content,
    host::{Host, Result},
    layout::{Layout, Role},
    plan::{self, Format, Plan, Planned, Request, Setup, names},
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A data file of a party.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub flags: Vec<String>,
    /// It has left the inbox, and only takes part in a reconciliation.
    pub earlier: Option<Box<JournalEntry>>,
    /// Why it cannot be taken.
    pub wait: Option<Box<Finding>>,
    /// Why it is only taken once it has been still for `flagTimeout`.
    pub doubt: Option<Box<Finding>>,
    /// It has no trailer, and no flag came after it, as with most targets.
    pub may_be_cut: bool,
}

#[derive(Default)]
pub struct Survey {
    /// Files that are checked in one run, because they are reconciled or share a flag.
    pub parties: Vec<Vec<Member>>,
    /// Layouts, profiles and statements.
    pub settings_files: Vec<String>,
    /// Flags and control files with no data.
    pub orphans: Vec<String>,
    /// Files that have no role, or that `include` and `exclude` leave out.
    pub ignored: Vec<String>,
    /// Why nothing can be checked.
    pub problems: Vec<Finding>,
}

impl Member {
    /// Its names in the inbox.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.flags).filter(|_| self.earlier.is_none())
    }
}

/// What a survey is made from.
pub struct Surveyor<'w> {
    pub folder: &'w dyn Folder,
    pub inbox: &'w Inbox,
    pub settings: &'w Settings,
    pub saved: &'w [Setup],
    pub journal: &'w Journal,
}

/// What the names of a file, its flags and its target have in common.
fn family(name: &str) -> String {
    names::split_folder(name).1.split('.').next().unwrap_or_default().to_lowercase()
}

impl Surveyor<'_> {
    pub async fn all(&self) -> Result<Survey> {
        survey(self, &self.inbox.names().collect::<Vec<_>>()).await
    }

    /// Plans only the files that have changed and their namesakes, since telling a format means reading the file.
    pub async fn update(&self, mut last: Survey) -> Result<Survey> {
        if self.inbox.changed.is_empty() {
            return Ok(last);
        }
        let changed: HashSet<String> = self.inbox.changed.iter().map(|name| family(name)).collect();
        let is_changed = |name: &String| changed.contains(&family(name));
        if self.settings.pairs_by_stem && last.problems.is_empty() && !last.settings_files.iter().any(is_changed) {
            let names = self.inbox.names().filter(|name| is_changed(name) || last.settings_files.contains(name));
            let part = survey(self, &names.collect::<Vec<_>>()).await?;
            if part.problems.is_empty() && part.settings_files == last.settings_files {
                last.parties.retain(|party| !is_changed(&party[0].name));
                last.parties.extend(part.parties);
                for (kept, new) in [(&mut last.orphans, part.orphans), (&mut last.ignored, part.ignored)] {
                    kept.retain(|name| !is_changed(name));
                    kept.extend(new);
                }
                return Ok(last);
            }
        }
        self.all().await
    }
}

async fn survey(surveyor: &Surveyor<'_>, listed: &[&String]) -> Result<Survey> {
    let &Surveyor { folder, inbox, settings, saved, journal } = surveyor;
    let (host, now) = (folder.host(), folder.now());
    let mut request = Request { saved: saved.to_vec(), ..Request::new(Vec::new(), now.date()) };
    let mut recalled = HashMap::new();
    for entry in earlier::candidates(journal, listed, settings, now) {
        if earlier::recall(folder, entry, false, &mut request).await? {
            recalled.insert(entry.name.as_str(), entry);
        }
    }
    for name in listed {
        request.files.extend(inbox.open(folder, name).await?);
    }
    let plan = plan::plan(&*host, &request).await?;

    let (mut survey, mut members) = (Survey::default(), Vec::new());
    let is_left_out = |file: &Planned| settings.excludes(&file.entry.name) || file.entry.name.contains('/');
    for file in &plan.files {
        let mut member = member(&*host, inbox, &plan, file).await;
        member.earlier = recalled.get(member.name.as_str()).map(|&entry| Box::new(entry.clone()));
        members.push(Some(member).filter(|_| !is_left_out(file)));
    }
    for party in parties(&plan, members) {
        if party.iter().any(|it| it.earlier.is_none()) && party.iter().any(|it| settings.includes(&it.name)) {
            survey.parties.push(party);
        }
    }

    let flags_of = |earlier: bool| -> HashSet<&String> {
        let files = plan.files.iter().filter(|file| recalled.contains_key(file.entry.name.as_str()) == earlier);
        files.flat_map(|file| &file.companions).map(|flag| &flag.entry.name).collect()
    };
    let (spent, flags) = (flags_of(true), flags_of(false));
    let data: HashSet<&String> = plan.files.iter().map(|file| &file.entry.name).chain(&plan.ignored).collect();
    let travelling: HashSet<&String> = survey.parties.iter().flatten().flat_map(Member::names).collect();
    let said: HashSet<&String> = plan.findings.iter().map(|finding| &finding.message).collect();
    for name in listed.iter().copied().filter(|name| !travelling.contains(name)) {
        let announced = [name.clone(), names::stem(name).to_owned(), format!("{}.dat", names::stem(name))];
        let is_ours =
            || announced.iter().any(|it| settings.includes(it)) && !announced.iter().any(|it| settings.excludes(it));
        let is_orphan =
            !flags.contains(name) && (spent.contains(name) || said.contains(&drop::flag_orphan(name).message));
        match () {
            _ if is_orphan && is_ours() => survey.orphans.push(name.clone()),
            _ if is_orphan || data.contains(name) || flags.contains(name) => survey.ignored.push(name.clone()),
            _ => survey.settings_files.push(name.clone()),
        }
    }
    // A file that lacks a layout waits by itself, and holds up no other.
    let stops_all = plan.files.iter().all(|file| file.wait.as_ref().is_some_and(|why| why.rule == "not-verified"));
    let problems = plan.findings.iter().filter(|it| it.is_error() && (stops_all || it.rule != "layout-missing"));
    survey.problems = problems.cloned().collect();
    Ok(survey)
}

async fn member(host: &dyn Host, inbox: &Inbox, plan: &Plan, file: &Planned) -> Member {
    let (name, flag) = (&file.entry.name, file.settings.profile.flag());
    let flags: Vec<String> = file.companions.iter().map(|flag| flag.entry.name.clone()).collect();
    let has_trailer = match &file.format {
        Format::Fixed(layout, _) => layout.kinds.iter().any(|kind| kind.role == Role::Trailer && !kind.set_aside),
        format => matches!(format, Format::X12),
    };
    let is_bare = flags.is_empty() && !has_trailer;
    let suffix = flag.suffix.unwrap_or("ok".to_owned());
    let suffix = if suffix.starts_with(char::is_alphanumeric) { format!(".{suffix}") } else { suffix };
    let unflagged = (is_bare && file.source.is_none() && flag.required != Some(false))
        .then(|| drop::flag_missing(format!("{name}{suffix}")));
    let mut doubt = (flags.is_empty() && file.source.is_none() && file.entry.blob.size == 0).then(say::still_empty);
    // `NAME.csv` and `NAME.ok` may both have overtaken `NAME.dat`.
    let by_stem = |flag: &String| names::stem(flag).eq_ignore_ascii_case(names::stem(name));
    let is_alone = file.source.is_none() && !matches!(file.target, Some(Ok(_))) && file.write_as.is_none();
    if let Some((layout, flag)) = plan.layout.as_ref().filter(|layout| !layout.builtin).zip(flags.first())
        && file.format.is_table()
        && is_alone
        && flags.iter().all(by_stem)
        && has_columns_of(host, file, layout).await
    {
        doubt = Some(say::looks_like_target(flag, format!("{name}{suffix}")));
    }
    let modified = |name: &String| inbox.stamp(name).map(|stamp| stamp.modified);
    let is_overtaken = !flags.is_empty() && flags.iter().all(|flag| modified(flag) < modified(name));
    let may_be_cut =
        (is_bare && file.source.is_some()) || (is_overtaken && !has_trailer && !matches!(file.target, Some(Ok(_))));
    let wait = file.wait.clone().or(unflagged);
    Member {
        name: name.clone(),
        flags,
        earlier: None,
        wait: wait.map(Box::new),
        doubt: doubt.map(Box::new),
        may_be_cut,
    }
}

/// Whether the start of a table names most of the layout's fields.
async fn has_columns_of(host: &dyn Host, file: &Planned, layout: &Layout) -> bool {
    let Ok(start) = Content::peek(host, &file.entry).await else { return false };
    let start = String::from_utf8_lossy(&start.head[..start.head.len().min(4096)]).to_lowercase();
    let fields = || layout.kinds[layout.main_kind()].fields.iter().filter(|field| !field.filler && !field.code);
    2 * fields().filter(|field| start.contains(&field.name.to_lowercase())).count() > fields().count()
}

/// Joins files through their targets and their flags.
fn parties(plan: &Plan, members: Vec<Option<Member>>) -> Vec<Vec<Member>> {
    let date = |at: usize| names::date(&plan.files[at].entry.name);
    let targets =
        plan.files.iter().enumerate().filter_map(|(at, file)| Some((at, *file.target.as_ref()?.as_ref().ok()?)));
    let sources = plan.files.iter().enumerate().filter_map(|(at, file)| Some((file.source?, at)));
    let mut links: Vec<(usize, usize)> = targets.chain(sources).collect();
    // A target that has a source of its own date is not also that of another night's.
    let same_date = |&(source, target): &(usize, usize)| date(target).is_some() && date(source) == date(target);
    let matched: HashSet<usize> = links.iter().filter(|link| same_date(link)).map(|(_, target)| *target).collect();
    links.retain(|link| same_date(link) || !matched.contains(&link.1));
    let mut owners = HashMap::new();
    for (at, member) in members.iter().enumerate() {
        links.extend(member.iter().flat_map(Member::names).map(|name| (*owners.entry(name).or_insert(at), at)));
    }
    let mut leaders: Vec<usize> = (0..members.len()).collect();
    let leader = |leaders: &[usize], mut at: usize| {
        while leaders[at] != at {
            at = leaders[at];
        }
        at
    };
    for (a, b) in links.into_iter().filter(|&(a, b)| members[a].is_some() && members[b].is_some()) {
        let (a, b) = (leader(&leaders, a), leader(&leaders, b));
        leaders[a.max(b)] = a.min(b);
    }
    let mut parties: BTreeMap<usize, Vec<Member>> = BTreeMap::new();
    for (at, member) in members.into_iter().enumerate() {
        if let Some(member) = member {
            parties.entry(leader(&leaders, at)).or_default().push(member);
        }
    }
    parties.into_values().collect()
}
