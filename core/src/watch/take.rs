//! Checks one party and works out all that its run will write and move. Nothing here changes the folder.

use super::{
    Alarm, Folder, JournalEntry, Time,
    alarms::State,
    destination::numbered,
    earlier,
    folder::{ARCHIVE, RESULTS},
    inbox::Inbox,
    journal::Journal,
    pending::{Move, Pending},
    settings::Settings,
    survey::Member,
};
use crate::{
    findings::{Finding, catalogue::watch as say},
    host::{Attempt, Blob, Error, Result, read},
    plan::{Request, Setup},
    report::{FileReport, Match, Report, Verdict},
    run::{OutputKind, Run, check},
};
use std::collections::{HashMap, HashSet};

pub struct Take<'w> {
    pub folder: &'w dyn Folder,
    pub inbox: &'w Inbox,
    pub settings: &'w Settings,
    pub settings_files: &'w [String],
    pub saved: &'w [Setup],
    pub kinds: &'w [OutputKind],
    pub journal: &'w Journal,
    pub state: &'w State,
    pub party: &'w [Member],
    pub now: Time,
}

pub enum Taken {
    /// The run, and the bytes of its outputs.
    Ready(Pending, Vec<Blob>),
    /// One of its files changed, so it is looked at again.
    Changed,
    /// These files seem to have stalled.
    Cut(Vec<String>),
}

impl Take<'_> {
    /// `is_patient` says whether a file that seems to have stalled is still waited for.
    pub async fn prepare(&self, is_patient: impl Fn(&str) -> bool) -> Attempt<Taken> {
        let host = self.folder.host();
        let Some(request) = self.request().await? else { return Ok(Taken::Changed) };
        let mut run = check(&*host, &request).await?;
        let mut cut = Vec::new();
        for member in self.present().filter(|member| member.may_be_cut && is_patient(&member.name)) {
            cut.extend(self.looks_cut(&run, &member.name).await?.then(|| member.name.clone()));
        }
        if !cut.is_empty() {
            return Ok(Taken::Cut(cut));
        }
        let mut hashes = HashMap::new();
        for member in self.present() {
            hashes.insert(&member.name, run.sha256(&*host, run.index(&member.name)?).await?.unwrap_or_default());
        }
        let folder = self.run_folder().await?;
        let (mut outputs, archives) = self.outputs(&mut run, &folder).await?;
        for flag in request.files.iter().filter(|file| self.present().any(|it| it.flags.contains(&file.name))) {
            hashes.insert(&flag.name, self.folder.sha256(flag.blob).await?);
        }
        for name in self.party.iter().flat_map(Member::names).chain(self.settings_files) {
            if self.folder.look(name).await? != self.inbox.stamp(name) {
                return Ok(Taken::Changed);
            }
        }
        let report = run.report();
        if let Some(why) = no_verdict(report) {
            return Err(why.clone().into());
        }

        let (moves, beside) = self.moves(report, &hashes).await?;
        let report_at = |extension| outputs.iter().find(|(path, _)| *path == format!("{folder}/report.{extension}"));
        let copies = beside.iter().flat_map(|to| REPORTS.map(|it| Some((report_beside(to, it), report_at(it)?.1))));
        let copies: Vec<_> = copies.flatten().collect();
        outputs.splice(..0, copies);
        let files = report.files.iter().filter(|file| hashes.contains_key(&file.name));
        let files = files.map(|file| self.entry(report, file, &folder, &hashes[&file.name], &archives));
        let files: Vec<JournalEntry> = files.collect();
        let (alarms, blobs) = (self.alarms(report, &files, &folder), outputs.iter().map(|(_, blob)| *blob).collect());
        let outputs = outputs.into_iter().map(|(path, blob)| (path, blob.size)).collect();
        Ok(Taken::Ready(Pending { run: folder, outputs, written: false, moves, files, alarms }, blobs))
    }

    fn present(&self) -> impl Iterator<Item = &Member> {
        self.party.iter().filter(|member| member.earlier.is_none())
    }

    async fn request(&self) -> Result<Option<Request>> {
        // As files, the profiles would make every run miss the sources that they name.
        let (edits, saved) = (self.settings.profiles.clone(), self.saved.to_vec());
        let mut request = Request { edits, saved, ..Request::new(Vec::new(), self.now.date()) };
        for entry in self.party.iter().filter_map(|member| member.earlier.as_ref()) {
            earlier::recall(self.folder, entry, true, &mut request).await?;
        }
        let layouts =
            self.settings_files.iter().filter(|name| self.settings.profiles.iter().all(|it| it.name != **name));
        for name in self.party.iter().flat_map(Member::names).chain(layouts) {
            let Some(entry) = self.inbox.open(self.folder, name).await? else { return Ok(None) };
            request.files.push(entry);
        }
        Ok(Some(request))
    }

    /// Whether a file that nothing shows to be whole also ends where no finished file would.
    async fn looks_cut(&self, run: &Run, name: &str) -> Result<bool> {
        let at = run.index(name)?;
        let (file, report) = (&run.files[at], &run.report().files[at]);
        if report.verdict == Verdict::Passed || comparisons(run.report(), report).any(|(_, result)| result == Match::Ok)
        {
            return Ok(false);
        }
        let blob = file.content.as_ref().map_or(file.plan.entry.blob, |content| content.blob);
        let last = read(&*self.folder.host(), blob, blob.size.saturating_sub(1)..blob.size).await?;
        let is_text = file.plan.format.is_table() && file.verified.text.is_some();
        Ok((is_text || report.verdict == Verdict::Failed) && !matches!(last[..], [b'\n' | b'\r']))
    }

    /// The next number of the day that nothing has.
    async fn run_folder(&self) -> Result<String> {
        let day = format!("{RESULTS}/{}/", self.now.date());
        let last = self.journal.recent.iter().rev().find_map(|entry| entry.run.strip_prefix(&day)?.parse::<u32>().ok());
        let mut number = u64::from(last.unwrap_or(0));
        loop {
            number += 1;
            let run = format!("{day}{number:04}");
            if self.folder.look(&run).await?.is_none() && self.folder.look(&Pending::path(&run)).await?.is_none() {
                return Ok(run);
            }
        }
    }

    /// The outputs at their paths in the inbox, and each file's archive, which may have been there before.
    async fn outputs(&self, run: &mut Run, folder: &str) -> Result<(Vec<(String, Blob)>, HashMap<String, String>)> {
        let (mut existing, mut repeated, mut tried) = (HashMap::new(), HashSet::new(), Vec::new());
        for download in run.downloads() {
            let Some(file) = download.file else { continue };
            if self.present().all(|member| member.name != file) {
                // An earlier file has been handed on once. Only its reconciliation is new.
                repeated.extend((download.kind != Some(OutputKind::Recon)).then_some(download.path));
            } else if download.kind == Some(OutputKind::Archive) && self.kinds.contains(&OutputKind::Archive) {
                let mut paths = vec![download.path.clone()];
                while let Some(blob) = self.folder.file(&paths[paths.len() - 1]).await? {
                    existing.insert(paths[paths.len() - 1].clone(), blob);
                    paths.push(format!("{}.{}.gz", download.path.trim_end_matches(".gz"), paths.len() + 1));
                }
                tried.push((file, paths));
            }
        }
        // The last path that the tree asks about is where the archive is, or goes.
        let asked = std::cell::RefCell::new(HashSet::new());
        let existing = |path: &str| (asked.borrow_mut().insert(path.to_owned()), existing.get(path).copied()).1;
        let tree = run.tree(&*self.folder.host(), self.kinds, &existing).await?;
        let last_asked = |paths: Vec<String>| paths.into_iter().rfind(|path| asked.borrow().contains(path));
        let archives = tried.into_iter().filter_map(|(file, paths)| Some((file, last_asked(paths)?))).collect();
        let placed = |path: String| if path.starts_with(ARCHIVE) { path } else { format!("{folder}/{path}") };
        let outputs = tree.files.into_iter().filter(|(path, _)| !repeated.contains(path));
        Ok((outputs.map(|(path, blob)| (placed(path), blob)).collect(), archives))
    }

    /// The moves, and the places of the failed files. If one name is taken, the whole party gets one number.
    async fn moves(&self, report: &Report, hashes: &HashMap<&String, String>) -> Result<(Vec<Move>, Vec<String>)> {
        let has_failed =
            |name: &String| report.files.iter().any(|it| it.name == *name && it.verdict == Verdict::Failed);
        let goes_aside = |name: &String| {
            let source = report.files.iter().find(|file| file.name == *name).and_then(|file| file.source.as_ref());
            has_failed(name) || source.is_some_and(has_failed)
        };
        let files = self.present().map(|member| (&member.name, member));
        let flags = self.present().flat_map(|member| member.flags.iter().map(move |flag| (flag, member)));
        let mut met = HashSet::new();
        let names: Vec<_> = files.chain(flags).filter(|(name, _)| met.insert(*name)).collect();
        let mut copy = 0;
        'numbers: loop {
            copy += 1;
            let (mut moves, mut beside, mut chosen) = (Vec::new(), Vec::new(), HashSet::new());
            for &(name, member) in &names {
                let stamp = self.inbox.stamp(name).ok_or(Error::Changed)?;
                let setting =
                    if goes_aside(&member.name) { &self.settings.move_failed } else { &self.settings.move_to };
                let wanted = setting.of(name, stamp, self.now);
                // A setting that drops extensions gives a file and its flag one name.
                let to = (copy..).map(|copy| numbered(&wanted, copy)).find(|to| chosen.insert(to.to_lowercase()));
                let to = to.unwrap_or(wanted);
                let reports =
                    REPORTS.iter().filter(|_| has_failed(name)).map(|extension| report_beside(&to, extension));
                for path in reports.chain([to.clone()]) {
                    if self.folder.look(&path).await?.is_some() {
                        continue 'numbers;
                    }
                }
                beside.extend(has_failed(name).then(|| to.clone()));
                let sha256 = hashes.get(name).cloned().unwrap_or_default();
                moves.push(Move { from: name.clone(), stamp, sha256, to });
            }
            return Ok((moves, beside));
        }
    }

    fn entry(
        &self,
        report: &Report,
        file: &FileReport,
        run: &str,
        sha256: &str,
        archives: &HashMap<String, String>,
    ) -> JournalEntry {
        let (compared_with, results): (Vec<String>, Vec<Match>) = comparisons(report, file).unzip();
        let own = file.figures.iter().filter(|figure| figure.group == "file" || figure.record.is_none());
        JournalEntry {
            time: self.now,
            arrived: self.state.since.get(&file.name).copied().unwrap_or(self.now),
            run: run.to_owned(),
            name: file.name.clone(),
            size: file.size,
            sha256: sha256.to_owned(),
            verdict: file.verdict,
            summary: file.summary.clone(),
            records: file.records,
            figures: own.take(crate::limits::PLACES).cloned().collect(),
            unchecked: has(file, "trailer-unchecked"),
            reconciliation: match results.is_empty() {
                true => file.reconciliation.as_ref().map(|reconciliation| reconciliation.result),
                false => Some(Match::of(!results.contains(&Match::Ng))),
            },
            compared_with,
            awaits_target: has(file, "target-missing"),
            moved_to: None,
            flags: file.flags.iter().map(|flag| (flag.clone(), String::new())).collect(),
            archive: archives.get(&file.name).cloned(),
        }
    }

    fn alarms(&self, report: &Report, entries: &[JournalEntry], run: &str) -> Vec<Alarm> {
        let failed = report.files.iter().filter(|file| file.verdict == Verdict::Failed);
        let failed = failed.map(|file| (&file.name, say::failed(&file.name, file.summary.clone())));
        // A target that is only late has until `flagTimeout`.
        let ng = report.files.iter().filter(|file| file.is_ng() && !has(file, "target-missing"));
        let ng = ng.map(|file| (&file.name, say::ng(&file.name, file.summary.clone())));
        // A target may well be a copy of its source.
        let twice = entries.iter().filter(|entry| entry.size > 0).filter_map(|entry| {
            let same = |it: &&JournalEntry| it.sha256 == entry.sha256 && !entry.compared_with.contains(&it.name);
            let first = self.journal.recent.iter().rev().find(same)?;
            Some((&entry.name, say::duplicate(&entry.name, &first.name, first.time)))
        });
        let alarm = |(name, finding)| Alarm::event(format!("{run} {name}"), finding, self.now);
        failed.chain(ng).chain(twice).map(alarm).collect()
    }
}

const REPORTS: [&str; 2] = ["html", "json"];

fn report_beside(path: &str, extension: &str) -> String {
    format!("{path}.report.{extension}")
}

fn has(file: &FileReport, rule: &str) -> bool {
    file.findings.iter().any(|finding| finding.rule == rule)
}

/// Why the run says nothing about a file itself. One that could not be read has not failed, and stays.
fn no_verdict(report: &Report) -> Option<&Finding> {
    let waiting = report.files.iter().filter(|file| file.verdict == Verdict::Waiting).flat_map(|file| &file.findings);
    let unread = report.files.iter().flat_map(|file| &file.findings).filter(|it| it.rule.starts_with("input-"));
    report.findings.iter().filter(|finding| finding.is_error()).chain(unread).chain(waiting).next()
}

/// The files that this one was compared with, as their source or their target, and the results.
fn comparisons<'r>(report: &'r Report, file: &'r FileReport) -> impl Iterator<Item = (String, Match)> + 'r {
    report.files.iter().filter_map(move |source| {
        let reconciliation = source.reconciliation.as_ref()?;
        let target = reconciliation.target.as_ref()?;
        // A target that failed was not compared, so the one that is sent in its place still finds the source.
        let other =
            if source.name == file.name { target } else { Some(&source.name).filter(|_| *target == file.name)? };
        (!has(source, "target-failed")).then(|| (other.clone(), reconciliation.result))
    })
}
