//! Files that have left the inbox, and may still be the source or the target of one that is in it.

use super::{Folder, JournalEntry, Time, folder::is_inside, journal::Journal, limits, settings::Settings};
use crate::{
    host::Result,
    plan::{Entry, Request, names},
    report::Match,
};
use std::collections::HashSet;

/// Those worth planning with. The plan says which of them pair.
pub fn candidates<'j>(
    journal: &'j Journal,
    inbox: &[&String],
    settings: &Settings,
    now: Time,
) -> Vec<&'j JournalEntry> {
    let stem = |name: &str| names::stem(name).to_lowercase();
    let is_paired = |name: &str| settings.paired.iter().any(|pattern| names::matches(pattern, name));
    let stems: HashSet<String> = inbox.iter().map(|name| stem(name)).collect();
    let paired: Vec<_> = inbox.iter().filter(|name| is_paired(name)).map(|name| names::date(name)).collect();
    // Only the latest file of a name counts, and one in the inbox is later still.
    let mut met: HashSet<String> = inbox.iter().map(|name| name.to_lowercase()).collect();
    let latest = journal.recent.iter().enumerate().rev().filter(|(_, entry)| met.insert(entry.name.to_lowercase()));
    let fits = |(at, entry): &(usize, &JournalEntry)| {
        let (date, is_namesake) = (names::date(&entry.name), stems.contains(&stem(&entry.name)));
        let is_named = !paired.is_empty() && (entry.awaits_target || is_paired(&entry.name));
        let is_near = now - entry.time < limits::PAIRING || (date.is_some() && paired.contains(&date));
        (is_namesake && date.is_some())
            || ((is_namesake || is_named) && is_near && journal.compared(*at) != Some(Match::Ok))
    };
    latest.filter(|(_, entry)| entry.verdict.is_handed_on()).filter(fits).map(|(_, entry)| entry).collect()
}

/// Adds an earlier file under its old name: from where it went, or else from its archive.
/// `prove` also holds it to its hash. False means that neither is there any more.
pub async fn recall(folder: &dyn Folder, entry: &JournalEntry, prove: bool, request: &mut Request) -> Result<bool> {
    let open = async |path: Option<&String>| match path.filter(|path| is_inside(path)) {
        Some(path) => folder.file(path).await,
        None => Ok(None),
    };
    let blob = match open(entry.moved_to.as_ref()).await?.filter(|blob| blob.size == entry.size) {
        Some(blob) if !prove || folder.sha256(blob).await? == entry.sha256 => Some(blob),
        _ => open(entry.archive.as_ref()).await?,
    };
    let Some(blob) = blob else { return Ok(false) };
    let mut files = vec![Entry { name: entry.name.clone(), blob }];
    for (flag, path) in &entry.flags {
        // As `NAME.dat.ok`, a used flag cannot announce a new file of the same stem.
        let name = format!("{}{}{}", names::split_folder(flag).0, entry.name, suffix(flag, &entry.name));
        files.extend(open(Some(path)).await?.map(|blob| Entry { name, blob }));
    }
    request.files.splice(..0, files);
    request.anyway.push(entry.name.clone());
    Ok(true)
}

/// What a flag's name adds to its file's.
pub fn suffix(flag: &str, file: &str) -> String {
    let (flag, file) = (names::split_folder(flag).1.to_lowercase(), file.to_lowercase());
    let bases = [&file, names::without_gz(&file), names::stem(&file)];
    bases.iter().find_map(|base| flag.strip_prefix(base)).unwrap_or(&flag).to_owned()
}
