//! Alarms, and the rest of what a watcher carries from one start to the next.

use super::{Folder, Time, folder::OWN, journal::Journal, limits, settings::Settings};
use crate::{
    findings::{Finding, Text, catalogue::watch as say, printable},
    host::{Result, Stop},
    plan::names,
    report::data,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

data! {
    /// Something that a person should know of.
    pub struct Alarm {
        /// The same for as long as the cause is.
        pub key: String,
        /// When it was raised.
        pub time: Time,
        /// The rule's name.
        pub rule: String,
        /// What is wrong.
        pub message: Text,
        /// It goes when its cause does. Any other goes when it is acknowledged.
        pub lasting: bool,
        /// A person has seen it.
        pub acknowledged: bool,
    }
}

pub(super) fn words(finding: &Finding) -> Text {
    Text { en: finding.message.clone(), ko: finding.message_ko.clone() }
}

impl Alarm {
    /// Something that happened to `subject`.
    pub(super) fn event(subject: impl std::fmt::Display, finding: Finding, time: Time) -> Alarm {
        let (key, message) = (format!("{} {subject}", finding.rule), words(&finding));
        Alarm { key, time, rule: finding.rule, message, lasting: false, acknowledged: false }
    }

    /// Something that is so of `subject` now.
    pub(super) fn lasting(subject: impl std::fmt::Display, finding: Finding, time: Time) -> Alarm {
        Alarm { lasting: true, ..Alarm::event(subject, finding, time) }
    }

    pub(super) fn of(finding: Finding, time: Time) -> Alarm {
        Alarm::lasting(finding.message.clone(), finding, time)
    }

    /// For a log.
    pub fn line(&self) -> String {
        printable(&format!("{:<10}  {} [{}]", "ALARM", self.message.en, self.rule))
    }
}

/// `.tallyline/state.json`. Losing it loses no file: waits start again, and lasting alarms are raised again.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// When the folder was first watched.
    pub began: Option<Time>,
    /// When each file that is still to be taken was first seen.
    pub since: BTreeMap<String, Time>,
    pub alarms: Vec<Alarm>,
}

impl State {
    pub fn path() -> String {
        format!("{OWN}/state.json")
    }

    pub async fn read(folder: &dyn Folder) -> Result<State> {
        match folder.load(&State::path()).await {
            Ok(state) => Ok(state.unwrap_or_default()),
            Err(Stop::Host(error)) => Err(error),
            Err(Stop::Refused(damaged)) => {
                Ok(State { alarms: vec![Alarm::event("state", damaged, folder.now())], ..State::default() })
            }
        }
    }

    /// Adds the alarms that do not stand yet, and gives those.
    pub fn raise(&mut self, alarms: impl IntoIterator<Item = Alarm>) -> Vec<Alarm> {
        let mut keys: HashSet<String> = self.alarms.iter().map(|alarm| alarm.key.clone()).collect();
        let new: Vec<Alarm> = alarms.into_iter().filter(|alarm| keys.insert(alarm.key.clone())).collect();
        self.alarms.extend(new.iter().cloned());
        let mut excess =
            self.alarms.iter().filter(|alarm| !alarm.lasting).count().saturating_sub(limits::STANDING_ALARMS);
        self.alarms.retain(|alarm| alarm.lasting || excess.checked_sub(1).map(|left| excess = left).is_none());
        new
    }

    /// Drops the lasting alarms whose cause is not among these.
    pub fn keep_only(&mut self, current: &[Alarm]) {
        let keys: HashSet<&str> = current.iter().map(|alarm| alarm.key.as_str()).collect();
        self.alarms.retain(|alarm| !alarm.lasting || keys.contains(alarm.key.as_str()));
    }

    /// What has not happened: files that have not left the inbox, and files that have not come.
    pub fn silences(
        &self,
        waiting: &[(String, Finding)],
        settings: &Settings,
        journal: &Journal,
        now: Time,
    ) -> Vec<Alarm> {
        let is_overdue = |since: Time| now - since >= settings.flag_timeout;
        let since = waiting.iter().filter_map(|(name, why)| Some((*self.since.get(name)?, name, why)));
        let mut overdue: Vec<_> = since.filter(|(since, ..)| is_overdue(*since)).collect();
        overdue.sort_by_key(|(since, ..)| std::cmp::Reverse(*since));
        let more = overdue.split_off(overdue.len().min(limits::NAMED_FILES)).len();
        let alarm = |(since, name, why)| Alarm::lasting(name, say::overdue(name, since, words(why)), now);
        let mut alarms: Vec<Alarm> = overdue.into_iter().map(alarm).collect();
        alarms.extend((more > 0).then(|| Alarm::of(say::more_overdue(more), now)));

        // A missing target stands for a day, so that one which never comes does not sound for ever.
        let stands = |time: Time| is_overdue(time) && now - time < settings.flag_timeout + chrono::TimeDelta::days(1);
        let sources = journal.recent.iter().enumerate().rev().filter(|(_, it)| it.awaits_target && stands(it.time));
        let alone = sources.filter(|(at, _)| journal.compared(*at).is_none()).take(limits::NAMED_FILES);
        alarms.extend(alone.map(|(_, entry)| Alarm::of(say::target_not_come(&entry.name, entry.time), now)));

        for expected in &settings.expect {
            let watched = |(due, _): &(Time, Time)| self.began.is_some_and(|began| began.date() <= due.date());
            let Some((due, from)) = expected.last_due(now).filter(watched) else { continue };
            // A flag that came alone is not the file.
            let present = waiting.iter().filter(|(_, why)| why.rule != "flag-orphan");
            let present = present.filter_map(|(name, _)| Some((name, *self.since.get(name)?)));
            let mut arrivals = journal.recent.iter().rev().map(|entry| (&entry.name, entry.arrived)).chain(present);
            if !arrivals.any(|(name, arrived)| arrived >= from && names::matches(&expected.pattern, name)) {
                alarms.push(Alarm::of(say::not_come(&expected.pattern, due), now));
            }
        }
        alarms
    }
}
