//! One poll: finish what was left, look, take what is ready, and raise what is wrong.

use super::{
    Alarm, Folder, JournalEntry, Time, WatchStatus, Watcher,
    alarms::{State, words},
    finding,
    journal::Journal,
    limits,
    pending::Pending,
    queue::{self, Judge, Setback},
    settings::Settings,
    survey::{Member, Survey, Surveyor},
    take::{Take, Taken},
};
use crate::{
    findings::{Finding, catalogue::watch as say},
    host::{Attempt, Error, Stop},
};
use chrono::TimeDelta;
use std::rc::Rc;

/// What a poll has come to so far.
#[derive(Default)]
struct Round {
    taken: Vec<JournalEntry>,
    more: bool,
    waiting: Vec<(String, Finding)>,
    /// The lasting alarms whose cause it met.
    alarms: Vec<Alarm>,
    unusable: bool,
}

impl Watcher {
    /// Polls once. Whatever goes wrong is an alarm in the status, and the next poll tries again.
    pub async fn poll(&mut self, folder: &dyn Folder) -> WatchStatus {
        let mut round = Round::default();
        let mut stop = self.work(folder, &mut round).await.err().map(finding);
        let now = folder.now();
        if stop.is_none() {
            self.state.keep_only(&round.alarms);
        }
        let gap = |(from, to): (Time, Time)| Alarm::event(from, say::stopped(from, to), to);
        let gaps: Vec<Alarm> = self.heartbeat.gaps.drain(..).map(gap).collect();
        self.unwritten.extend(self.state.raise(round.alarms.into_iter().chain(gaps)));
        if let Err(unstored) = self.store(folder).await {
            stop.get_or_insert(finding(unstored));
        }
        let refused = stop.as_ref().is_some_and(|stop| stop.rule == "watch-taken");
        if let Some(stop) = stop {
            // One alarm stands for a whole outage, whichever step each poll gets to.
            let alarm = Alarm::lasting("folder", stop, now);
            let standing = self.state.alarms.iter_mut().filter(|it| it.key == alarm.key);
            standing.for_each(|it| it.message = alarm.message.clone());
            self.unwritten.extend(self.state.raise([alarm]).into_iter().filter(|_| !refused));
            round.unusable = true;
        }
        folder.forget();
        let ignored = self.survey.as_ref().map_or(&[][..], |(.., survey)| &survey.ignored);
        WatchStatus {
            time: now,
            delay: self.delay.num_milliseconds() as u32,
            taken: round.taken,
            more: round.more,
            waiting: queue::named(&round.waiting, &self.state, now),
            waiting_count: round.waiting.len(),
            ignored: ignored.iter().take(limits::NAMED_FILES).cloned().collect(),
            ignored_count: ignored.len(),
            alarms: self.state.alarms.clone(),
            unusable: round.unusable,
            refused,
        }
    }

    async fn work(&mut self, folder: &dyn Folder, round: &mut Round) -> Attempt<()> {
        self.resume(folder).await?;
        let mut unfinished = Vec::new();
        for mut pending in Pending::all(folder).await? {
            if let Err(stop) = self.finish(folder, &mut pending, round).await {
                let name = pending.moves.first().map_or(&pending.run, |first| &first.from);
                round.alarms.push(Alarm::lasting(name, self.stuck(name, stop)?, folder.now()));
                unfinished.extend(pending.moves.into_iter().map(|it| it.from));
            }
        }
        let settings = self.inbox.look(folder, &self.saved).await?;
        let now = folder.now();
        unfinished.iter().for_each(|name| self.inbox.remove(name));
        (self.delay, self.heartbeat.pause) = (settings.delay, settings.delay);
        self.setbacks.retain(|name, (stamp, _)| self.inbox.stamp(name) == Some(*stamp));
        let survey = self.survey(folder, &settings, now).await?;
        let present = survey.parties.iter().flatten().filter(|it| it.earlier.is_none()).map(|it| &it.name);
        let since = |name: &String| (name.clone(), self.state.since.get(name).map_or(now, |&since| since.min(now)));
        self.state.since = present.chain(&survey.orphans).map(since).collect();

        let queue = self.judge(&settings, now).queue(&survey);
        round.waiting = queue.waiting;
        let setbacks = self.setbacks.len();
        for (at, party) in queue.ready.iter().enumerate() {
            let left = match at < settings.max_per_poll {
                true => self.take(folder, &settings, &survey, party, round).await?,
                false => Some(say::queued()),
            };
            let present = party.iter().filter(|member| member.earlier.is_none());
            round.waiting.extend(present.filter_map(|member| Some((member.name.clone(), left.clone()?))));
        }
        let got_on = !round.taken.is_empty() || self.setbacks.len() > setbacks;
        round.more |= got_on && queue.ready.len() > settings.max_per_poll;

        // A layout that is still being copied is not yet at fault.
        let is_settled = survey.settings_files.iter().all(|name| self.inbox.is_still(name, &settings, now));
        let problems = survey.problems.iter().filter(|_| is_settled);
        round.unusable = !unfinished.is_empty() || problems.clone().next().is_some();
        round.alarms.extend(problems.chain(&self.journal.damaged).map(|problem| Alarm::of(problem.clone(), now)));
        for (name, (_, setback)) in &self.setbacks {
            if let Setback::Stuck(_, why) = setback {
                round.alarms.push(Alarm::lasting(name, (**why).clone(), now));
            }
        }
        round.alarms.extend(self.state.silences(&round.waiting, &settings, &self.journal, now));
        Ok(())
    }

    /// Holds the folder, and reads what is stored there if another watcher may have written it.
    async fn resume(&mut self, folder: &dyn Folder) -> Attempt<()> {
        if !self.heartbeat.is_held() {
            (self.stored, self.survey, self.inbox) = (None, None, Default::default());
        }
        self.heartbeat.hold(folder).await?;
        if self.stored.is_none() {
            self.journal = Journal::read(folder).await?;
            let stored = State::read(folder).await?;
            self.state = State { began: stored.began.or(Some(folder.now())), ..stored.clone() };
            self.state.raise(self.unwritten.clone());
            self.stored = Some(stored);
        }
        Ok(())
    }

    pub(super) async fn store(&mut self, folder: &dyn Folder) -> Attempt<()> {
        if self.stored.is_none() || !self.heartbeat.is_held() {
            return Ok(());
        }
        self.heartbeat.hold(folder).await?;
        if self.stored.as_ref() != Some(&self.state) {
            folder.save(&State::path(), &self.state).await?;
            self.stored = Some(self.state.clone());
        }
        if !self.unwritten.is_empty() {
            self.journal.add(folder, &[], &self.unwritten).await?;
            self.unwritten.clear();
        }
        Ok(())
    }

    async fn survey(&mut self, folder: &dyn Folder, settings: &Settings, now: Time) -> Attempt<Rc<Survey>> {
        let last = self.survey.take().filter(|(time, _)| (now - *time).abs() < limits::REPLAN);
        let surveyor = Surveyor { folder, inbox: &self.inbox, settings, saved: &self.saved, journal: &self.journal };
        let (time, survey) = match last.and_then(|(time, last)| Some((time, Rc::into_inner(last)?))) {
            Some((time, last)) => (time, surveyor.update(last).await?),
            None => (now, surveyor.all().await?),
        };
        self.inbox.changed = Vec::new();
        Ok(self.survey.insert((time, Rc::new(survey))).1.clone())
    }

    fn judge<'w>(&'w self, settings: &'w Settings, now: Time) -> Judge<'w> {
        Judge { inbox: &self.inbox, settings, state: &self.state, setbacks: &self.setbacks, now }
    }

    /// Takes one party, or says why it is still in the inbox.
    async fn take(
        &mut self,
        folder: &dyn Folder,
        settings: &Settings,
        survey: &Survey,
        party: &[Member],
        round: &mut Round,
    ) -> Attempt<Option<Finding>> {
        folder.forget();
        // Nothing beats while a file is checked, so the heartbeat allows a second for each megabyte.
        let size = |it: &Member| it.earlier.as_ref().map(|it| it.size).or(self.inbox.stamp(&it.name).map(|it| it.size));
        let megabytes = party.iter().filter_map(size).map(|size| (size >> 20) as i64).sum();
        self.heartbeat.pause = self.delay + TimeDelta::seconds(megabytes);
        self.heartbeat.hold(folder).await?;
        let (now, first) = (folder.now(), party.iter().flat_map(Member::names).next().cloned().unwrap_or_default());
        let take = Take {
            folder,
            inbox: &self.inbox,
            settings,
            settings_files: &survey.settings_files,
            saved: &self.saved,
            kinds: &self.kinds,
            journal: &self.journal,
            state: &self.state,
            party,
            now,
        };
        let stop = match take.prepare(|name| self.judge(settings, now).is_patient(name)).await {
            Ok(Taken::Ready(mut pending, blobs)) => {
                let written = pending.write(folder, &mut self.heartbeat, &blobs).await;
                if !self.heartbeat.is_held() {
                    return written.map(|()| None);
                }
                match self.finish(folder, &mut pending, round).await {
                    Ok(true) => return Ok(None),
                    Ok(false) => written.err().unwrap_or(Error::Changed.into()),
                    Err(stop) => stop,
                }
            }
            Ok(Taken::Changed) | Err(Stop::Host(Error::Changed)) => return Ok(Some(say::still_changing(first))),
            Ok(Taken::Cut(names)) => {
                names.into_iter().for_each(|name| self.set_back(name, Setback::Cut));
                round.more = true;
                return Ok(Some(say::queued()));
            }
            Err(stop) => stop,
        };
        let why = self.stuck(&first, stop)?;
        self.set_back(first, Setback::Stuck(now, Box::new(why.clone())));
        Ok(Some(why))
    }

    fn set_back(&mut self, name: String, setback: Setback) {
        self.setbacks.extend(self.inbox.stamp(&name).map(|stamp| (name, (stamp, setback))));
    }

    /// One file's trouble holds up no other, but losing the folder ends the poll.
    fn stuck(&self, name: &str, stop: Stop) -> Attempt<Finding> {
        match stop {
            stop if !self.heartbeat.is_held() => Err(stop),
            Stop::Host(Error::Host(why) | Error::Unreadable(why)) => Ok(say::stuck(name, why)),
            stop => Ok(say::stuck(name, words(&finding(stop)))),
        }
    }

    /// Brings a noted run to its end. False means that it was undone.
    async fn finish(&mut self, folder: &dyn Folder, pending: &mut Pending, round: &mut Round) -> Attempt<bool> {
        let is_of_run = |entry: &JournalEntry| {
            pending.files.first().is_some_and(|first| (&entry.run, entry.time) == (&first.run, first.time))
        };
        if !self.journal.recent.iter().rev().any(is_of_run) {
            if !pending.settle(folder, &mut self.heartbeat).await? {
                return Ok(false);
            }
            for moved in &pending.moves {
                self.inbox.remove(&moved.from);
                self.state.since.remove(&moved.from);
                self.setbacks.remove(&moved.from);
            }
            if !pending.alarms.is_empty() {
                self.state.raise(pending.alarms.clone());
                self.store(folder).await?;
            }
            self.heartbeat.hold(folder).await?;
            self.journal.add(folder, &pending.files, &pending.alarms).await?;

            round.taken.extend(pending.files.iter().cloned());
        }
        folder.remove(&Pending::path(&pending.run)).await?;
        Ok(true)
    }
}
