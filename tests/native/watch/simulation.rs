//! A folder in memory with a clock. It fails the test as soon as a watcher overwrites or loses anything.

use super::LAYOUT;
use pollster::block_on;
use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};
use tallyline::{
    OutputKind,
    host::{Blob, Error, Host, Memory, Result, async_trait},
    watch::{self, Folder, JournalEntry, Stamp, Time, WatchStatus, Watcher},
};

/// Thursday 2026-10-01 03:00 in Seoul.
const START: i64 = 1_790_791_200_000;
pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 3600;

/// How much of a step that fails has been done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Nothing,
    /// A new file is there and empty, as a browser leaves it.
    Begun,
    /// A move has made its copy and still has its original.
    Copied,
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub step: usize,
    pub reach: Reach,
    /// Every later step fails too, as when the tab has closed.
    pub fatal: bool,
}

type Hook = Box<dyn Fn(&Inbox, &str) -> Result<()>>;

#[derive(Default)]
pub struct Inbox {
    files: RefCell<BTreeMap<String, (Vec<u8>, i64)>>,
    elapsed: Cell<i64>,
    memory: RefCell<Rc<Memory>>,
    /// Every step so far, such as `write PATH`.
    pub steps: RefCell<Vec<String>>,
    pub fault: Cell<Option<Fault>>,
    /// It cannot move files, as some browsers cannot.
    pub only_copies: Cell<bool>,
    /// Called before each step.
    pub hook: RefCell<Option<Hook>>,
    /// The outputs of runs that have been declared complete.
    complete: RefCell<BTreeSet<String>>,
}

pub fn watcher(name: &str) -> Watcher {
    Watcher::new(name, &OutputKind::DEFAULT, Vec::new())
}

/// An inbox with the layout and this profile, and its watcher.
pub fn watched(profile: &str) -> (Inbox, Watcher) {
    let inbox = Inbox::default();
    inbox.put("layout.md", LAYOUT);
    if !profile.is_empty() {
        inbox.put("tallyline.toml", profile);
    }
    (inbox, watcher("desk"))
}

pub fn rules(status: &WatchStatus) -> Vec<&str> {
    status.alarms.iter().map(|alarm| alarm.rule.as_str()).collect()
}

fn is_own(path: &str) -> bool {
    path.starts_with(".tallyline/") || path.starts_with("journal/")
}

impl Inbox {
    pub fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.files.borrow_mut().insert(path.to_owned(), (bytes.as_ref().to_vec(), START + self.elapsed.get()));
    }

    /// A data file and its flag.
    pub fn send(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.put(name, bytes);
        self.put(&format!("{}.ok", name.rsplit_once('.').unwrap().0), "");
    }

    pub fn delete(&self, path: &str) {
        self.files.borrow_mut().remove(path).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        self.files.borrow().get(path).map(|(bytes, _)| bytes.clone())
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path).unwrap_or_else(|| panic!("no {path} in {:#?}", self.under("")))).unwrap()
    }

    /// The paths that start so, without that start.
    pub fn under(&self, start: &str) -> Vec<String> {
        self.files.borrow().keys().filter_map(|path| path.strip_prefix(start)).map(str::to_owned).collect()
    }

    /// The files directly in the inbox, other than its settings.
    pub fn left(&self) -> Vec<String> {
        let is_input = |path: &String| !path.contains('/') && path != "layout.md" && !path.ends_with(".toml");
        self.under("").into_iter().filter(is_input).collect()
    }

    pub fn sleep(&self, seconds: i64) {
        self.elapsed.set(self.elapsed.get() + seconds * 1000);
    }

    pub fn poll(&self, watcher: &mut Watcher) -> WatchStatus {
        self.sleep(2);
        block_on(watcher.poll(self))
    }

    /// Polls until a file that is whole must have been taken.
    pub fn settle(&self, watcher: &mut Watcher) -> WatchStatus {
        self.poll(watcher);
        self.poll(watcher);
        self.poll(watcher)
    }

    /// Lets time pass, with the watcher stopped on purpose.
    pub fn later(&self, watcher: &mut Watcher, seconds: i64) -> WatchStatus {
        block_on(watcher.stop(self)).unwrap();
        self.sleep(seconds);
        self.settle(watcher)
    }

    pub fn journal(&self) -> Vec<JournalEntry> {
        let days = block_on(watch::journal_days(self)).unwrap();
        days.iter().rev().flat_map(|day| block_on(watch::journal_day(self, day)).unwrap().files).collect()
    }

    pub fn is_dead(&self) -> bool {
        self.fault.get().is_some_and(|fault| fault.fatal && self.steps.borrow().len() > fault.step)
    }

    /// Counts a step, and does as much of it as the fault allows.
    fn step<T>(&self, what: String, act: impl FnOnce(Reach) -> Result<T>) -> Result<T> {
        let failure = || Err(Error::Host("the disk is full".to_owned()));
        if self.is_dead() {
            return failure();
        }
        self.hook.borrow().iter().try_for_each(|hook| hook(self, &what))?;
        self.steps.borrow_mut().push(what);
        match self.fault.get().filter(|fault| fault.step + 1 == self.steps.borrow().len()) {
            Some(Fault { reach: Reach::Nothing, .. }) => failure(),
            Some(fault) => act(fault.reach).and_then(|_| failure()),
            None => act(Reach::All),
        }
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let files = self.files.borrow();
        let inside = format!("{path}/");
        let is_folder = files.range(inside.clone()..).next().is_some_and(|(next, _)| next.starts_with(&inside));
        let file =
            files.get(path).map(|(bytes, modified)| Stamp { size: bytes.len() as u64, modified: *modified, is_folder });
        file.or(is_folder.then_some(Stamp { is_folder, ..Stamp::default() }))
    }
}

#[async_trait(?Send)]
impl Folder for Inbox {
    fn now(&self) -> Time {
        Time::new(START + self.elapsed.get(), 9 * 3600)
    }

    fn host(&self) -> Rc<dyn Host> {
        self.memory.borrow().clone()
    }

    fn forget(&self) {
        self.memory.take();
    }

    async fn list(&self, folder: &str) -> Result<Vec<(String, Stamp)>> {
        self.step(format!("list {folder}"), |_| {
            let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
            let names: BTreeSet<String> =
                self.under(&start).iter().map(|it| it.split('/').next().unwrap().into()).collect();
            Ok(names
                .into_iter()
                .rev()
                .map(|name| (name.clone(), self.stamp(&format!("{start}{name}")).unwrap()))
                .collect())
        })
    }

    async fn look(&self, path: &str) -> Result<Option<Stamp>> {
        self.step(format!("look {path}"), |_| Ok(self.stamp(path)))
    }

    async fn open(&self, path: &str, _: Stamp) -> Result<Option<Blob>> {
        self.step(format!("open {path}"), |_| Ok(self.bytes(path).map(|bytes| self.memory.borrow().add(bytes))))
    }

    async fn write(&self, path: &str, blob: Blob) -> Result<()> {
        self.step(format!("write {path}"), |reach| {
            assert!(
                path.contains('/') && !path.split('/').any(|part| ["", ".."].contains(&part)),
                "{path} is misplaced"
            );
            assert!(is_own(path) || self.stamp(path).is_none(), "{path} is overwritten");
            match reach {
                Reach::All => self.put(path, self.memory.borrow().bytes(blob)?),
                _ if self.stamp(path).is_none() => self.put(path, ""),
                _ => {}
            }
            if let Some(run) = path.strip_suffix("/report.json").filter(|_| reach == Reach::All) {
                self.complete.borrow_mut().extend(self.under(run).iter().map(|rest| format!("{run}{rest}")));
            }
            Ok(())
        })
    }

    async fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.step(format!("rename {from}"), |reach| {
            assert!(self.stamp(to).is_none(), "{to} is overwritten");
            let reports = self.complete.borrow();
            let mut reports =
                reports.iter().filter(|path| path.ends_with("report.json")).filter_map(|it| self.bytes(it));
            let names_it =
                |report: Vec<u8>| String::from_utf8_lossy(&report).contains(&serde_json::to_string(from).unwrap());
            assert!(reports.any(names_it), "{from} moves before its outputs are complete");
            self.put(to, if reach == Reach::Begun { Vec::new() } else { self.bytes(from).unwrap() });
            if reach == Reach::All && !self.only_copies.get() {
                self.delete(from);
            }
            Ok(())
        })
    }

    async fn remove(&self, path: &str) -> Result<()> {
        self.step(format!("remove {path}"), |_| {
            assert!(!self.complete.borrow().contains(path), "{path} is withdrawn after it was handed on");
            let Some((bytes, _)) = self.files.borrow_mut().remove(path) else { return Ok(()) };
            let is_kept = self.files.borrow().values().any(|(other, _)| *other == bytes);
            assert!(path.contains('/') || is_kept, "{path} is lost");
            Ok(())
        })
    }
}
