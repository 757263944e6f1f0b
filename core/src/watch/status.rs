//! What a watcher tells its host.

use super::{Alarm, JournalEntry, Time};
use crate::{
    findings::{Text, printable},
    report::{Match, Verdict, data},
};
use serde::{Deserialize, Serialize};

data! {
    /// The inbox after a poll.
    pub struct WatchStatus {
        /// When the poll ended.
        pub time: Time,
        /// Milliseconds until the next one.
        pub delay: u32,
        /// The files that it finished.
        pub taken: Vec<JournalEntry>,
        /// Another poll at once would take more.
        pub more: bool,
        /// The first of the files that are still to be taken.
        pub waiting: Vec<WaitingFile>,
        /// How many there are.
        pub waiting_count: usize,
        /// The first of the files that stay because they have no role, or are left out.
        pub ignored: Vec<String>,
        /// How many there are.
        pub ignored_count: usize,
        /// Every alarm that stands, oldest first.
        pub alarms: Vec<Alarm>,
        /// The folder or its settings cannot be used.
        pub unusable: bool,
        /// Another watcher has the folder, so this one must stop.
        pub refused: bool,
    }

    /// A file that is still in the inbox.
    pub struct WaitingFile {
        /// Its path there.
        pub name: String,
        /// When it was first seen.
        pub since: Time,
        /// What it waits for.
        pub why: Text,
    }

    /// What watching would do, before it starts.
    #[derive(Default)]
    pub struct WatchPreview {
        /// Absent if the settings cannot be used.
        pub rules: Option<WatchRules>,
        /// The first of the files that are ready.
        pub ready: Vec<ReadyFile>,
        /// How many there are.
        pub ready_count: usize,
        /// The first of those that would wait.
        pub waiting: Vec<WaitingFile>,
        /// How many there are.
        pub waiting_count: usize,
        /// The first of those that would stay: layouts, profiles and files with no role.
        pub staying: Vec<String>,
        /// How many there are.
        pub staying_count: usize,
        /// Why watching cannot start, or would take nothing.
        pub problems: Vec<Text>,
        /// Every file that is input, for a pass that only reads.
        pub inputs: Vec<String>,
    }

    /// The settings in force.
    pub struct WatchRules {
        /// `move`, as a whole path.
        pub move_to: String,
        /// `moveFailed`, as a whole path.
        pub move_failed: String,
        /// `delay`, in words.
        pub delay: String,
        /// `flagTimeout`, in words.
        pub flag_timeout: String,
    }

    /// A file that would be taken.
    pub struct ReadyFile {
        /// Its path in the inbox.
        pub name: String,
        /// Its flags and control files.
        pub flags: Vec<String>,
        /// Where it goes unless it fails.
        pub to: String,
    }
}

impl JournalEntry {
    /// For a log: the verdict, the name, the deciding numbers and where it went.
    pub fn line(&self) -> String {
        let ng = if self.reconciliation == Some(Match::Ng) { ", NG" } else { "" };
        let (word, to) = (format!("{}{ng}", self.verdict.word()), self.moved_to.as_deref().unwrap_or("not moved"));
        printable(&format!("{word:<10}  {}  {} -> {to}", self.name, self.summary.en))
    }
}

impl WatchStatus {
    /// For a log: the files that wait, and how many of them are not named.
    pub fn waiting_lines(&self) -> impl Iterator<Item = String> {
        let named = self.waiting.iter().map(|file| format!("{}  {}", file.name, file.why.en));
        let more = Some(self.waiting_count - self.waiting.len()).filter(|&more| more > 0);
        let lines = named.chain(more.map(|more| format!("and {more} more")));
        lines.map(|line| printable(&format!("{:<10}  {line}", Verdict::Waiting.word())))
    }
}

/// The exit status of a pass of several polls, with the meanings that a drop's has. An alarm counts as a failure.
#[derive(Default)]
pub struct Pass {
    failed: bool,
    unchecked: bool,
    took: bool,
}

impl Pass {
    /// Takes in one poll.
    pub fn add(&mut self, status: &WatchStatus) {
        self.failed |= status.alarms.iter().any(|alarm| !alarm.lasting);
        self.unchecked |= status.taken.iter().any(|entry| entry.unchecked);
        self.took |= !status.taken.is_empty();
    }

    /// `last` is the last poll: a lasting alarm that the pass itself cleared does not count.
    pub fn exit_status(&self, last: &WatchStatus) -> u8 {
        match () {
            _ if last.unusable => 2,
            _ if self.failed || !last.alarms.is_empty() => 1,
            _ if !self.took => 3,
            _ if self.unchecked => 4,
            _ => 0,
        }
    }
}
