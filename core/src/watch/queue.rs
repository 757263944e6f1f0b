//! Which parties can be taken now, in what order, and why the others cannot.

use super::{
    Stamp, Time, WaitingFile,
    alarms::{State, words},
    inbox::Inbox,
    limits,
    settings::Settings,
    survey::{Member, Survey},
};
use crate::findings::{
    Finding,
    catalogue::{drop, watch as say},
};
use std::collections::HashMap;

/// Why a file that the plan would take is left for now. It holds until the file changes.
pub enum Setback {
    /// It seems to have stalled. If it is a target, its source goes on without it.
    Cut,
    /// Its run could not be made at this time, for this reason.
    Stuck(Time, Box<Finding>),
}

pub struct Judge<'w> {
    pub inbox: &'w Inbox,
    pub settings: &'w Settings,
    pub state: &'w State,
    pub setbacks: &'w HashMap<String, (Stamp, Setback)>,
    pub now: Time,
}

#[derive(Default)]
pub struct Queue {
    /// Oldest first.
    pub ready: Vec<Vec<Member>>,
    pub waiting: Vec<(String, Finding)>,
}

impl Judge<'_> {
    pub fn queue(&self, survey: &Survey) -> Queue {
        let mut queue = Queue::default();
        let unsettled = self.changing(survey.settings_files.iter());
        for party in &survey.parties {
            let is_cut = |it: &&Member| {
                matches!(self.setbacks.get(&it.name), Some((_, Setback::Cut))) && self.is_patient(&it.name)
            };
            let (cut, party): (Vec<&Member>, Vec<&Member>) = party.iter().partition(is_cut);
            queue.waiting.extend(cut.iter().map(|member| (member.name.clone(), say::looks_cut())));
            let present = party.iter().filter(|member| member.earlier.is_none());
            let whys: Vec<_> = present.map(|it| (&it.name, self.why(it).or_else(|| unsettled.clone()))).collect();
            match whys.iter().find(|(_, why)| why.is_some()).map(|(name, _)| *name) {
                Some(first) => queue.waiting.extend(
                    whys.into_iter().map(|(name, why)| (name.clone(), why.unwrap_or_else(|| say::travels_with(first)))),
                ),
                None if whys.is_empty() => {}
                None => queue.ready.push(party.into_iter().cloned().collect()),
            }
        }
        let modified = |member: &Member| self.inbox.stamp(&member.name).map(|stamp| stamp.modified);
        queue.ready.sort_by_cached_key(|party| party.iter().filter_map(modified).min());
        queue.waiting.extend(survey.orphans.iter().map(|flag| (flag.clone(), drop::flag_orphan(flag))));
        queue
    }

    fn why(&self, member: &Member) -> Option<Finding> {
        let stuck = match self.setbacks.get(&member.name) {
            Some((_, Setback::Stuck(when, why))) if (self.now - *when).abs() < limits::RETRY => Some(&**why),
            _ => None,
        };
        let doubt = member.doubt.as_deref().filter(|_| self.is_patient(&member.name));
        member.wait.as_deref().or(doubt).or(stuck).cloned().or_else(|| self.changing(member.names()))
    }

    fn changing<'n>(&self, mut names: impl Iterator<Item = &'n String>) -> Option<Finding> {
        names.find(|name| !self.inbox.is_still(name, self.settings, self.now)).map(say::still_changing)
    }

    /// Whether a file has come or changed within `flagTimeout`.
    pub fn is_patient(&self, name: &str) -> bool {
        let changed = self.inbox.stamp(name).map(|stamp| self.now.with(stamp.modified)).filter(|&it| it <= self.now);
        let since = self.state.since.get(name).copied().unwrap_or(self.now);
        self.now - changed.map_or(since, |changed| changed.max(since)) < self.settings.flag_timeout
    }
}

/// The first of the waiting files, for a person.
pub fn named(waiting: &[(String, Finding)], state: &State, now: Time) -> Vec<WaitingFile> {
    let file = |(name, why): &(String, Finding)| WaitingFile {
        name: name.clone(),
        since: state.since.get(name).copied().unwrap_or(now),
        why: words(why),
    };
    waiting.iter().take(limits::NAMED_FILES).map(file).collect()
}
