//! Watches an inbox: what to take, where it goes, how to recover, and when to raise an alarm.
//!
//! A host gives a [`Folder`] and calls [`Watcher::poll`] again after each delay. `docs/watching.md` is the manual.

mod alarms;
mod destination;
mod earlier;
mod expect;
mod folder;
mod heartbeat;
mod inbox;
mod journal;
mod limits;
mod pending;
mod poll;
mod preview;
mod queue;
mod settings;
mod status;
mod survey;
mod take;
mod time;

pub use alarms::Alarm;
pub use folder::{Folder, OWN, Stamp, VERSION};
pub use journal::{JournalDay, JournalEntry, journal_day, journal_days};
pub use status::{Pass, ReadyFile, WaitingFile, WatchPreview, WatchRules, WatchStatus};
pub use time::Time;

use crate::{
    findings::{Finding, catalogue::watch as say},
    host::{Error, Stop},
    plan::Setup,
    run::OutputKind,
};
use std::{collections::HashMap, rc::Rc};

/// Watches one folder. All that must outlast it is kept in the folder, so it may be dropped at any moment.
pub struct Watcher {
    kinds: Vec<OutputKind>,
    saved: Vec<Setup>,
    heartbeat: heartbeat::Heartbeat,
    delay: chrono::TimeDelta,
    inbox: inbox::Inbox,
    /// The last survey, and when all of it was last made.
    survey: Option<(Time, Rc<survey::Survey>)>,
    setbacks: HashMap<String, (Stamp, queue::Setback)>,
    journal: journal::Journal,
    state: alarms::State,
    /// The state as the folder has it. Absent until it and the journal have been read.
    stored: Option<alarms::State>,
    /// Alarms that the journal does not have yet.
    unwritten: Vec<Alarm>,
}

impl Watcher {
    /// `name` tells it from other watchers. A host that knows its last watcher to be gone, as a lock can show,
    /// gives the same name again and need not wait for that one's heartbeat to run out.
    /// `saved` profiles apply to the files that no profile in the inbox claims.
    pub fn new(name: &str, kinds: &[OutputKind], saved: Vec<Setup>) -> Watcher {
        Watcher {
            kinds: kinds.to_vec(),
            saved,
            heartbeat: heartbeat::Heartbeat::new(name),
            delay: settings::DELAY,
            inbox: Default::default(),
            survey: None,
            setbacks: HashMap::new(),
            journal: Default::default(),
            state: Default::default(),
            stored: None,
            unwritten: Vec::new(),
        }
    }

    /// Notes that a person has seen the alarms with these keys. The next poll stores it.
    pub fn acknowledge(&mut self, keys: &[String]) {
        self.state.alarms.retain(|alarm| alarm.lasting || !keys.contains(&alarm.key));
        self.state.alarms.iter_mut().for_each(|alarm| alarm.acknowledged |= keys.contains(&alarm.key));
    }

    /// Gives the folder up on purpose, so that the next start raises no alarm and need not wait.
    pub async fn stop(&mut self, folder: &dyn Folder) -> Result<(), Error> {
        // What cannot be stored now is raised again at the next start.
        _ = self.store(folder).await;
        self.heartbeat.release(folder).await
    }
}

fn finding(stop: Stop) -> Finding {
    match stop {
        Stop::Refused(finding) => finding,
        Stop::Host(Error::Host(why) | Error::Unreadable(why)) => say::trouble(why),
        Stop::Host(error) => say::trouble(error),
    }
}
