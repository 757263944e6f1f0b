//! The journal: `journal/YYYYMMDD/NNNN.json`. Its pages are small, since a browser can only rewrite a file whole.

use super::{Alarm, Folder, Time, folder::JOURNAL, limits};
use crate::{
    fields::date::Date,
    findings::{Finding, Text},
    host::{Result, Stop},
    plan::names,
    report::{Figure, Match, Verdict, data},
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

data! {
    /// A file that was taken.
    pub struct JournalEntry {
        /// When it was checked.
        pub time: Time,
        /// When it was first seen.
        pub arrived: Time,
        /// The folder of its run's tree.
        pub run: String,
        /// Its name in the inbox.
        pub name: String,
        /// In bytes.
        pub size: u64,
        /// Of its bytes, in hexadecimal.
        pub sha256: String,
        /// Whether it can be loaded.
        pub verdict: Verdict,
        /// The deciding numbers, in a line.
        pub summary: Text,
        /// Data records, bad ones included.
        pub records: Option<u64>,
        /// Declared against computed: the file's own, and those of its control files.
        pub figures: Vec<Figure>,
        /// A trailer figure went unchecked.
        pub unchecked: bool,
        /// The result of the reconciliation that it took part in.
        pub reconciliation: Option<Match>,
        /// The sources or the target that it was compared with.
        pub compared_with: Vec<String>,
        /// Its profile asks for a target, which had not come.
        pub awaits_target: bool,
        /// Where it went. Absent if it changed before it could be moved.
        pub moved_to: Option<String>,
        /// Its flags and control files, as pairs of name and where it went.
        pub flags: Vec<(String, String)>,
        /// Where its archive is.
        pub archive: Option<String>,
    }

    /// A page of the journal, or all of one day's.
    #[derive(Default)]
    pub struct JournalDay {
        /// Oldest first.
        pub files: Vec<JournalEntry>,
        /// Oldest first.
        pub alarms: Vec<Alarm>,
    }
}

/// The days that the journal has, as `YYYYMMDD`, latest first.
pub async fn journal_days(folder: &dyn Folder) -> Result<Vec<String>> {
    let names = folder.list(JOURNAL).await?.into_iter().map(|(name, _)| name);
    let mut days: Vec<String> = names.filter(|name| Date::parse(name.as_bytes()).is_some()).collect();
    days.sort_by(|a, b| b.cmp(a));
    Ok(days)
}

/// One day of the journal. A page that cannot be read shows as an alarm.
pub async fn journal_day(folder: &dyn Folder, day: &str) -> Result<JournalDay> {
    let mut whole = JournalDay::default();
    for path in folder.stored_in(&format!("{JOURNAL}/{}", names::contained(day))).await? {
        match page(folder, &path).await? {
            Ok(page) => _ = (whole.files.extend(page.files), whole.alarms.extend(page.alarms)),
            Err(damaged) => whole.alarms.push(Alarm::event(path, damaged, folder.now())),
        }
    }
    Ok(whole)
}

async fn page(folder: &dyn Folder, path: &str) -> Result<std::result::Result<JournalDay, Finding>> {
    match folder.load(path).await {
        Ok(page) => Ok(Ok(page.unwrap_or_default())),
        Err(Stop::Refused(damaged)) => Ok(Err(damaged)),
        Err(Stop::Host(error)) => Err(error),
    }
}

/// The latest files, and the page that is being filled.
#[derive(Default)]
pub struct Journal {
    /// Oldest first, without their summaries and figures.
    pub recent: VecDeque<JournalEntry>,
    /// Pages that could not be read, and are left as they are.
    pub damaged: Vec<Finding>,
    open: Option<(Date, u32, JournalDay)>,
}

fn brief(entry: JournalEntry) -> JournalEntry {
    JournalEntry { summary: Text::default(), figures: Vec::new(), ..entry }
}

fn page_path(day: Date, number: u32) -> String {
    format!("{JOURNAL}/{day}/{number:04}.json")
}

impl Journal {
    pub async fn read(folder: &dyn Folder) -> Result<Journal> {
        let mut journal = Journal::default();
        for day in journal_days(folder).await? {
            for path in folder.stored_in(&format!("{JOURNAL}/{day}")).await?.iter().rev() {
                match page(folder, path).await? {
                    Ok(page) => page.files.into_iter().rev().for_each(|entry| journal.recent.push_front(brief(entry))),
                    Err(damaged) => journal.damaged.push(damaged),
                }
                if journal.recent.len() >= limits::REMEMBERED_FILES {
                    return Ok(journal);
                }
            }
        }
        Ok(journal)
    }

    /// Adds to today's last page in one write, leaving out what it already has.
    pub async fn add(&mut self, folder: &dyn Folder, files: &[JournalEntry], alarms: &[Alarm]) -> Result<()> {
        let today = folder.now().date();
        // Whether a write that failed has landed is unknown, so the page is then read again.
        let (mut number, mut page) = match self.open.take().filter(|(day, ..)| *day == today) {
            Some((_, number, page)) => (number, page),
            None => Self::last_page(folder, today).await?,
        };
        let new_files: Vec<_> = files.iter().filter(|entry| !page.files.contains(entry)).cloned().collect();
        let new_alarms: Vec<_> = alarms.iter().filter(|alarm| !page.alarms.contains(alarm)).cloned().collect();
        if page.files.len() + page.alarms.len() >= limits::JOURNAL_PAGE {
            (number, page) = (number + 1, JournalDay::default());
        }
        page.files.extend(new_files);
        page.alarms.extend(new_alarms);
        folder.save(&page_path(today, number), &page).await?;
        self.open = Some((today, number, page));
        self.recent.extend(files.iter().cloned().map(brief));
        self.recent.drain(..self.recent.len().saturating_sub(limits::REMEMBERED_FILES));
        Ok(())
    }

    async fn last_page(folder: &dyn Folder, day: Date) -> Result<(u32, JournalDay)> {
        let paths = folder.stored_in(&format!("{JOURNAL}/{day}")).await?;
        let numbers = paths.iter().filter_map(|path| names::split_folder(names::stem(path)).1.parse::<u16>().ok());
        let number = u32::from(numbers.max().unwrap_or(1));
        Ok(page(folder, &page_path(day, number))
            .await?
            .map_or((number + 1, JournalDay::default()), |page| (number, page)))
    }

    /// Whether a later run has compared the file at this place in `recent`, or it was compared in its own.
    pub fn compared(&self, at: usize) -> Option<Match> {
        let name = &self.recent[at].name;
        let later = self.recent.range(at + 1..).take_while(|entry| entry.name != *name);
        let own = Some(&self.recent[at]).filter(|entry| !entry.compared_with.is_empty());
        later.filter(|entry| entry.compared_with.contains(name)).last().or(own)?.reconciliation
    }
}
