//! Finds the profile of each file: an edit in the page, else one in the drop, else a saved one.

use super::{Entry, Listing, Request, Settings, Setup, names, profile::Profile};
use crate::{
    findings::{Finding, catalogue::drop as say},
    host::{Attempt, Host, Result, read_all},
    limits,
};
use std::sync::Arc;

pub struct Profiles {
    edits: Vec<Arc<Settings>>,
    pub dropped: Vec<Arc<Settings>>,
    saved: Vec<Arc<Settings>>,
    none: Arc<Settings>,
}

/// The bytes of a layout, a profile or another file of settings.
pub async fn read_small(host: &dyn Host, entry: &Entry) -> Attempt<Vec<u8>> {
    if entry.blob.size > limits::SETTINGS_BYTES {
        return Err(say::limit_size(&entry.name, limits::SETTINGS_BYTES).into());
    }
    Ok(read_all(host, entry.blob).await?)
}

impl Profiles {
    pub async fn read(
        host: &dyn Host,
        listing: &mut Listing,
        request: &Request,
        findings: &mut Vec<Finding>,
    ) -> Result<Profiles> {
        let mut dropped = Vec::new();
        for (entry, used) in listing.entries.iter().zip(&mut listing.used) {
            let (folder, name) = names::split_folder(&entry.name);
            if !names::strip_suffix(name, "tallyline.toml").is_some_and(|stem| stem.is_empty() || stem.ends_with('.'))
                || name.starts_with("._")
            {
                continue;
            }
            *used = true;
            let profile = async {
                Ok(Profile::parse(
                    &entry.name,
                    &crate::layout::read::text(&read_small(host, entry).await?)
                        .map_err(|finding| finding.within(&entry.name))?,
                )?)
            };
            match profile.await.map_err(crate::host::Stop::finding) {
                Ok(profile) => dropped.push(Arc::new(Settings {
                    profile,
                    name: Some(entry.name.clone()),
                    folder: folder.to_owned(),
                    ..Settings::default()
                })),
                Err(finding) => findings.push(finding?),
            }
        }
        let mut setups = |setups: &[Setup], is_edit: bool| {
            let read = |setup: &Setup| match Profile::parse(&setup.name, &setup.profile)? {
                // A saved profile with no pattern would claim every file of every day.
                Profile { pattern: None, .. } if !is_edit => {
                    Err(say::profile_value(&setup.name, "match", "\"\"", say::a_pattern()))
                }
                profile => Ok(Arc::new(Settings {
                    profile,
                    name: Some(setup.name.clone()),
                    folder: String::new(),
                    files: setup.files.clone(),
                    is_edit,
                })),
            };
            setups.iter().map(read).filter_map(|read| read.map_err(|finding| findings.push(finding)).ok()).collect()
        };
        Ok(Profiles {
            edits: setups(&request.edits, true),
            saved: setups(&request.saved, false),
            dropped,
            none: Arc::default(),
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Settings>> {
        self.edits.iter().chain(&self.dropped).chain(&self.saved)
    }

    /// The file's settings. When two profiles claim it, the first and the reason why that will not do.
    pub fn of(&self, file: &str) -> std::result::Result<Arc<Settings>, (Arc<Settings>, Finding)> {
        let claims = |settings: &&Arc<Settings>| {
            let fits = |inside| settings.profile.pattern.as_ref().is_none_or(|pattern| names::matches(pattern, inside));
            file.strip_prefix(&settings.folder).is_some_and(fits)
        };
        let edit = self.edits.iter().find(claims).map(|edit| vec![edit]);
        let mut ranks =
            edit.into_iter().chain([&self.dropped, &self.saved].map(|rank| rank.iter().filter(claims).collect()));
        let name = |settings: &Settings| settings.name.clone().unwrap_or_default();
        match ranks.find(|rank| !rank.is_empty()).unwrap_or_default()[..] {
            [] => Ok(self.none.clone()),
            [only] => Ok(only.clone()),
            [first, second, ..] => Err((first.clone(), say::profile_conflict(name(first), name(second), file))),
        }
    }
}
