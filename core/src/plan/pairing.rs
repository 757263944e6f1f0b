//! Pairs data files with their flags, control files and targets, and says which must wait.

use super::{Companion, Format, Listing, Plan, Request, Settings, names, profiles::Profiles};
use crate::findings::{
    Severity,
    catalogue::{drop as say, layout, reconcile},
    list,
};
use std::{collections::HashMap, sync::Arc};

const CHECKSUMS: [&str; 4] = [".md5", ".sha1", ".sha256", ".sha512"];

/// The suffix of a flag, and that of a control file.
fn own_suffixes(settings: &Settings) -> [String; 2] {
    let dotted = |suffix: String| if suffix.starts_with(char::is_alphanumeric) { format!(".{suffix}") } else { suffix };
    [(settings.profile.flag().suffix, ".ok"), (settings.profile.control().suffix, ".ctl")]
        .map(|(stated, usual)| stated.map_or(usual.to_owned(), dotted))
}

/// Every suffix that marks a flag or a control file in this drop.
pub fn suffixes(profiles: &Profiles) -> Vec<String> {
    let stated = profiles.all().flat_map(|settings| own_suffixes(settings));
    stated.chain(own_suffixes(&Settings::default())).chain(CHECKSUMS.map(str::to_owned)).collect()
}

/// The file's flags and control files, and whether each is a flag. `by_stem` also takes `NAME.ok` for `NAME.dat`.
pub fn companions(listing: &Listing, file: &str, settings: &Settings, by_stem: bool) -> Vec<(usize, bool)> {
    let (folder, name) = names::split_folder(file);
    let mut folders = vec![folder.to_owned()];
    if let Some(apart) = settings.profile.control().folder {
        let apart = apart.replace('\\', "/");
        let (apart, below) =
            (apart.trim_start_matches("./").trim_matches('/'), folder.strip_prefix(&settings.folder).unwrap_or(folder));
        folders.extend([
            format!("{}{apart}/{below}", settings.folder),
            format!("{}{apart}/", settings.folder),
            format!("{folder}{apart}/"),
        ]);
    }
    let [flag, control] = own_suffixes(settings);
    let bases = [name, names::without_gz(name), if by_stem { names::stem(name) } else { name }];
    let mut found = Vec::new();
    for suffix in [flag.as_str(), &control].into_iter().chain(CHECKSUMS) {
        let paths = folders.iter().flat_map(|folder| bases.map(|base| format!("{folder}{base}{suffix}")));
        found.extend(paths.filter_map(|path| listing.find(&path)).map(|at| (at, suffix == flag)));
    }
    found.sort_unstable();
    found.dedup_by_key(|(at, _)| *at);
    found
}

pub fn pair(plan: &mut Plan, listing: &mut Listing, profiles: &Profiles, request: &Request) {
    let stem = |name: &str| names::stem(name).to_lowercase();
    let mut by_stem: HashMap<String, Vec<usize>> = HashMap::new();
    plan.files.iter().enumerate().for_each(|(at, file)| by_stem.entry(stem(&file.entry.name)).or_default().push(at));
    let has_own_layout = plan.layout.as_ref().is_some_and(|layout| !layout.builtin);
    let layout_is_idle = !plan.files.iter().any(|file| matches!(file.format, Format::Fixed(..)));
    for at in 0..plan.files.len() {
        pair_target(plan, at, &by_stem[&stem(&plan.files[at].entry.name)]);
    }
    for at in 0..plan.files.len() {
        let file = &plan.files[at];
        let is_records = |other: &usize| {
            !plan.files[*other].format.is_table() && !matches!(plan.files[*other].format, Format::Document(_))
        };
        // `NAME.ok` is about `NAME.dat` where there is one, and not about `NAME.csv` beside it.
        let owns_stem = is_records(&at) || !by_stem[&stem(&file.entry.name)].iter().any(is_records);
        let found = companions(listing, &file.entry.name, &file.settings, owns_stem);
        let awaits_records = has_own_layout && file.format.is_table() && file.settings.profile.write.is_none();
        for &(companion, is_flag) in &found {
            // With a layout in the drop, such a flag may announce a `.dat` that never came.
            let doubtful = awaits_records
                && (is_flag || layout_is_idle)
                && stem(&listing.entries[companion].name) == stem(&file.entry.name);
            plan.findings.extend(doubtful.then(|| say::flag_orphan(&listing.entries[companion].name)));
            listing.used[companion] = true;
        }
        plan.files[at].companions =
            found.into_iter().map(|(at, is_flag)| Companion { entry: listing.entries[at].clone(), is_flag }).collect();
        hold(plan, at, request);
    }
    for at in 0..plan.files.len() {
        if let Some(source) = plan.files[at].source.filter(|&source| plan.files[source].wait.is_some()) {
            plan.files[at].wait = Some(say::source_waiting(&plan.files[source].entry.name));
        }
    }
    let suffixes = suffixes(profiles);
    let unclaimed = listing.entries.iter().zip(&listing.used).filter(|(_, used)| !**used).map(|(entry, _)| &entry.name);
    let orphans = unclaimed.filter(|name| {
        suffixes.iter().any(|suffix| names::strip_suffix(name, suffix).is_some())
            && !names::split_folder(name).1.starts_with("._")
    });
    plan.findings.extend(orphans.map(say::flag_orphan));
    for settings in &profiles.dropped {
        let source = settings.profile.reconcile.as_ref().and_then(|reconcile| reconcile.source.as_ref());
        let missing = source.filter(|source| !plan.files.iter().any(|file| names::matches(source, &file.entry.name)));
        // A table that is only there to be written has no partner yet.
        let claimed = plan.files.iter().filter(|file| Arc::ptr_eq(&file.settings, settings) && file.write_as.is_none());
        let is_paired = claimed.map(|file| file.target.is_some() || file.source.is_some()).max();
        let is_idle = settings.profile.reconcile.is_some() && source.is_none() && is_paired == Some(false);
        plan.findings.extend(missing.map(reconcile::source_missing));
        plan.findings.extend(settings.name.as_ref().filter(|_| is_idle).map(reconcile::nothing_paired));
    }
}

/// Makes a file wait if it lacks its flag or its layout.
fn hold(plan: &mut Plan, at: usize, request: &Request) {
    let file = &mut plan.files[at];
    let (profile, [flag, control]) = (&file.settings.profile, own_suffixes(&file.settings));
    let stem = names::split_folder(names::stem(&file.entry.name)).1;
    let wanted = match profile.control().folder {
        Some(folder) if file.source.is_none() => file
            .companions
            .iter()
            .all(|companion| companion.is_flag)
            .then(|| format!("{}/{stem}{control}", folder.trim_end_matches('/'))),
        _ => {
            let required = profile
                .flag()
                .required
                .filter(|_| file.source.is_none() || file.format.needs_flag())
                .unwrap_or(file.format.needs_flag());
            (required && file.companions.is_empty()).then(|| format!("{stem}{flag}"))
        }
    };
    match wanted {
        Some(wanted) if request.anyway.contains(&file.entry.name) => file.notes.push(say::flag_overridden(wanted)),
        wanted => file.wait = wanted.map(say::flag_missing),
    }
    if matches!(file.format, Format::Unknown)
        && !plan.findings.iter().any(|finding| finding.is_error() && finding.rule != "layout-missing")
    {
        let missing = layout::layout_missing(&file.entry.name);
        plan.findings.extend(file.wait.is_none().then(|| missing.clone()));
        file.notes.extend(file.wait.replace(missing.severity(Severity::Warning)));
    }
}

fn pair_target(plan: &mut Plan, at: usize, namesakes: &[usize]) {
    let (files, file) = (&plan.files, &plan.files[at]);
    let stated = file.settings.profile.reconcile.as_ref();
    let (source, target) = stated.map_or((None, None), |stated| (stated.source.as_ref(), stated.target.as_ref()));
    let fits = |pattern: &String, at: usize| {
        files[at].entry.name.strip_prefix(&file.settings.folder).is_some_and(|inside| names::matches(pattern, inside))
    };
    let is_records = !file.format.is_table() && !matches!(file.format, Format::Document(_));
    let is_named = source.map_or(target.map_or(is_records, |target| !fits(target, at)), |source| fits(source, at));
    let mut found: Vec<usize> = match target.filter(|_| is_named) {
        Some(target) => (0..files.len()).filter(|&other| other != at && fits(target, other)).collect(),
        None => namesakes
            .iter()
            .copied()
            .filter(|&other| other != at && (is_records || is_named) && files[other].format.is_table())
            .collect(),
    };
    if found.len() > 1 && names::date(&file.entry.name).is_some() {
        found.retain(|&other| names::date(&files[other].entry.name) == names::date(&file.entry.name));
    }
    let name = || target.cloned().unwrap_or_else(|| format!("{}.csv", names::stem(&file.entry.name)));
    let target = match found[..] {
        [] => (stated.is_some() && is_named).then(|| Err(reconcile::target_missing(name()))),
        [only] => Some(Ok(only)),
        _ => Some(Err(reconcile::two_targets(list(found.iter().map(|&other| &files[other].entry.name))))),
    };
    let settings = file.settings.clone();
    plan.files[at].target = target;
    for other in found {
        let target = &mut plan.files[other];
        target.source = Some(at);
        // The profile that names a target says how to read it.
        if target.settings.name.is_none() || (settings.is_edit && !target.settings.is_edit && target.format.is_table())
        {
            target.settings = settings.clone();
        }
    }
}
