//! From a listing to a plan: each file's role, profile, format, flags and target.

mod formats;
pub(crate) mod names;
mod pairing;
pub mod profile;
mod profiles;
pub(crate) mod words;

pub(crate) use formats::{Format, Shelf, load};

use crate::{
    fields::date::Date,
    findings::{Finding, catalogue::drop as say},
    host::{Blob, Host, Result},
    layout::Layout,
    reformat::Statements,
};
use profile::Profile;
use profiles::Profiles;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// A file of a drop.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its path in the drop, with `/` between folders.
    pub name: String,
    /// Its bytes.
    pub blob: Blob,
}

/// A profile and its layout that do not come as files of the drop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Setup {
    /// How the report names it.
    pub name: String,
    /// The text of a `tallyline.toml`.
    pub profile: String,
    /// Files that the profile may name, such as its layout, as pairs of name and text.
    pub files: Vec<(String, String)>,
}

/// One drop to check.
#[derive(Clone, Debug)]
pub struct Request {
    /// A later file replaces an earlier one of the same path.
    pub files: Vec<Entry>,
    /// Dates the archive of a file that has no date of its own.
    pub today: Date,
    /// Files to check although their flag has not come. The report records it.
    pub anyway: Vec<String>,
    /// Settings that win over those in the drop. The first that matches a file applies.
    pub edits: Vec<Setup>,
    /// Settings for the files that nothing in the drop claims.
    pub saved: Vec<Setup>,
}

impl Request {
    /// A drop with no settings but its own.
    pub fn new(files: Vec<Entry>, today: Date) -> Self {
        Request { files, today, anyway: Vec::new(), edits: Vec::new(), saved: Vec::new() }
    }
}

/// A flag or control file that belongs to a data file.
#[derive(Clone)]
pub(crate) struct Companion {
    pub entry: Entry,
    pub is_flag: bool,
}

/// The profile that applies to a file, and where it came from.
#[derive(Default)]
pub(crate) struct Settings {
    pub profile: Profile,
    pub name: Option<String>,
    /// The folder that its paths are relative to.
    pub folder: String,
    pub files: Vec<(String, String)>,
    pub is_edit: bool,
}

pub(crate) struct Planned {
    pub entry: Entry,
    pub settings: Arc<Settings>,
    pub format: Format,
    pub statements: Option<Arc<Statements>>,
    /// The layout that it is to be written by, and the profile with that layout's own settings.
    pub write_as: Option<(Arc<Layout>, Arc<Profile>)>,
    pub companions: Vec<Companion>,
    /// Why it is not checked yet.
    pub wait: Option<Finding>,
    pub notes: Vec<Finding>,
    /// The file that it is reconciled against, or why there is none although one is expected.
    pub target: Option<std::result::Result<usize, Finding>>,
    /// The file that it is the target of.
    pub source: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub files: Vec<Planned>,
    pub findings: Vec<Finding>,
    pub ignored: Vec<String>,
    /// The layout that `layout.csv` lists.
    pub layout: Option<Arc<Layout>>,
}

/// The drop's files, found by path in any letter case.
pub(crate) struct Listing {
    entries: Vec<Entry>,
    by_lower: BTreeMap<String, Vec<usize>>,
    /// Whether each has been given a role.
    used: Vec<bool>,
}

impl Listing {
    fn new(files: &[Entry]) -> Self {
        let latest: BTreeMap<&str, &Entry> = files.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        let (entries, mut by_lower): (Vec<Entry>, BTreeMap<_, Vec<_>>) =
            (latest.into_values().cloned().collect(), BTreeMap::new());
        entries
            .iter()
            .enumerate()
            .for_each(|(at, entry)| by_lower.entry(entry.name.to_lowercase()).or_default().push(at));
        Listing { used: vec![false; entries.len()], entries, by_lower }
    }

    fn find(&self, path: &str) -> Option<usize> {
        let alike = self.by_lower.get(&path.to_lowercase())?;
        alike.iter().find(|&&at| self.entries[at].name == path).or(alike.first()).copied()
    }

    /// A file that a profile names: in its folder, or else wherever a file button has put it.
    fn named_by(&self, settings: &Settings, name: &str) -> Option<usize> {
        let name = name.replace('\\', "/");
        let name = name.trim_start_matches("./");
        self.find(&format!("{}{name}", settings.folder)).or_else(|| self.find(names::split_folder(name).1))
    }
}

pub(crate) async fn plan(host: &dyn Host, request: &Request) -> Result<Plan> {
    let (mut listing, mut plan) = (Listing::new(&request.files), Plan::default());
    let profiles = Profiles::read(host, &mut listing, request, &mut plan.findings).await?;
    let mut shelf = Shelf::new(&mut listing, &profiles);
    let suffixes = pairing::suffixes(&profiles);
    for at in 0..listing.entries.len() {
        let entry = listing.entries[at].clone();
        if listing.used[at]
            || suffixes.iter().any(|suffix| names::strip_suffix(&entry.name, suffix).is_some())
            || !formats::may_be_data(&entry.name)
        {
            continue;
        }
        let settings = profiles.of(&entry.name).unwrap_or_else(|(first, conflict)| {
            plan.findings.push(conflict);
            first
        });
        let has_companion = !pairing::companions(&listing, &entry.name, &settings, true).is_empty();
        if let Some(format) = shelf.format(host, &listing, &entry, &settings, has_companion).await? {
            listing.used[at] = true;
            let statements = shelf.statements(host, &listing, &settings).await?;
            let write_as =
                if format.is_table() { shelf.write_as(host, &listing, &entry.name, &settings).await? } else { None };
            plan.files.push(Planned {
                entry,
                settings,
                format,
                statements,
                write_as,
                companions: Vec::new(),
                wait: None,
                notes: Vec::new(),
                target: None,
                source: None,
            });
        }
    }
    plan.layout = shelf.first_layout(host, &listing, &profiles, &plan.files).await?;
    plan.findings.append(&mut shelf.findings);
    let unusable = plan.findings.iter().any(Finding::is_error);
    pairing::pair(&mut plan, &mut listing, &profiles, request);
    for file in plan.files.iter_mut().filter(|_| unusable) {
        file.wait = Some(say::not_checked());
    }
    plan.ignored = listing
        .entries
        .iter()
        .zip(&listing.used)
        .filter(|(_, used)| !**used)
        .map(|(entry, _)| entry.name.clone())
        .collect();
    Ok(plan)
}
