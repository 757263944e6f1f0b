//! One look at the inbox: its files, its settings, and which files have stopped changing.

use super::{Folder, Stamp, Time, settings::Settings};
use crate::{
    findings::catalogue::drop,
    host::{Attempt, Result, read_all},
    limits,
    plan::{Entry, Setup, names},
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Inbox {
    /// Each file's stamp, and since when it has had it.
    files: BTreeMap<String, (Stamp, Time)>,
    /// The names that have come, changed or gone since the last survey.
    pub changed: Vec<String>,
}

impl Inbox {
    /// Lists the inbox, reads its profiles, and lists what they name in subfolders.
    pub async fn look(&mut self, folder: &dyn Folder, saved: &[Setup]) -> Attempt<Settings> {
        let mut listed = folder.list("").await?;
        let mut profiles = Vec::new();
        for (name, stamp) in listed.iter().filter(|(name, _)| is_profile(name)) {
            let Some(blob) = folder.file(name).await? else { continue };
            if stamp.size > limits::SETTINGS_BYTES {
                return Err(drop::limit_size(name, limits::SETTINGS_BYTES).into());
            }
            let profile = encoding_rs::UTF_8.decode(&read_all(&*folder.host(), blob).await?).0.into_owned();
            profiles.push(Setup { name: name.clone(), profile, files: Vec::new() });
        }
        profiles.sort_by(|a, b| a.name.cmp(&b.name));
        let settings = Settings::read(profiles, saved)?;
        for apart in &settings.control_folders {
            let found = listed.iter().map(|(name, _)| name).find(|name| name.eq_ignore_ascii_case(apart));
            let apart = found.unwrap_or(apart).clone();
            listed.extend(folder.list(&apart).await?.into_iter().map(|(name, it)| (format!("{apart}/{name}"), it)));
        }
        for path in &settings.named_files {
            listed.extend(folder.look(path).await?.map(|stamp| (path.clone(), stamp)));
        }
        let now = folder.now();
        listed.sort_by(|a, b| a.0.cmp(&b.0));
        listed.dedup_by(|a, b| a.0 == b.0);
        let files = listed.into_iter().filter(|(_, stamp)| !stamp.is_folder).map(|(name, stamp)| {
            let known = self.files.remove(&name).filter(|(known, since)| *known == stamp && *since <= now);
            self.changed.extend(known.is_none().then(|| name.clone()));
            (name, known.unwrap_or((stamp, now)))
        });
        let files: BTreeMap<_, _> = files.collect();
        self.changed.extend(std::mem::replace(&mut self.files, files).into_keys());
        Ok(settings)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        self.files.get(name).map(|(stamp, _)| *stamp)
    }

    /// Whether two looks, about a delay apart, have shown the same size and time.
    pub fn is_still(&self, name: &str, settings: &Settings, looked: Time) -> bool {
        let is_old = |(_, since): &(Stamp, Time)| !settings.read_lock || looked - *since >= settings.delay * 9 / 10;
        self.files.get(name).is_some_and(is_old)
    }

    /// Whatever has this name next is a new arrival.
    pub fn remove(&mut self, name: &str) {
        self.files.remove(name);
        self.changed.push(name.to_owned());
    }

    pub async fn open(&self, folder: &dyn Folder, name: &str) -> Result<Option<Entry>> {
        let Some(stamp) = self.stamp(name) else { return Ok(None) };
        Ok(folder.open(name, stamp).await?.map(|blob| Entry { name: name.to_owned(), blob }))
    }
}

fn is_profile(name: &str) -> bool {
    let stem = names::strip_suffix(name, "tallyline.toml");
    stem.is_some_and(|stem| stem.is_empty() || stem.ends_with('.')) && !name.starts_with("._")
}
