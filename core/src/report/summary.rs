//! From findings to verdicts, from verdicts to the outcome, and each in a line.

use super::{Agreement, FileReport, Match, Outcome, Report, Verdict};
use crate::findings::{
    Finding, Severity, Text,
    catalogue::{drop, summary as say},
    list, printable,
};

/// Findings that keep a cleanly read file from passing.
const DOUBTS: [&str; 2] = ["trailer-unchecked", "control-unchecked"];

impl Verdict {
    /// As the report spells it.
    pub fn word(self) -> &'static str {
        ["failed", "waiting", "unverified", "passed"][self as usize]
    }

    /// Whether the file's outputs are written.
    pub fn is_handed_on(self) -> bool {
        matches!(self, Verdict::Passed | Verdict::Unverified)
    }
}

impl Finding {
    fn text(&self) -> Text {
        let message = Text { en: self.message.clone(), ko: self.message_ko.clone() };
        self.record.map_or(message.clone(), |record| say::in_record(record, message))
    }
}

impl FileReport {
    /// Gives a checked file its verdict. `vouched` says that a trailer or control file agrees with it.
    pub(crate) fn judge(&mut self, vouched: bool) {
        let doubted = self.findings.iter().any(|finding| DOUBTS.contains(&finding.rule.as_str()));
        self.verdict = match () {
            _ if self.findings.iter().any(Finding::is_error) => Verdict::Failed,
            _ if vouched && !doubted => Verdict::Passed,
            _ => Verdict::Unverified,
        };
        self.findings.extend((self.verdict == Verdict::Unverified && !doubted).then(drop::not_verified));
    }

    pub(crate) fn is_ng(&self) -> bool {
        self.reconciliation.as_ref().is_some_and(|reconciliation| reconciliation.result == Match::Ng)
    }

    fn summarise(&mut self) {
        self.findings.sort_by_key(|finding| finding.severity);
        let first = |rules: &[&str]| {
            self.findings.iter().find(|finding| rules.is_empty() || rules.contains(&finding.rule.as_str()))
        };
        let (records, reason) =
            (self.records.unwrap_or(0), |finding: Option<&Finding>| finding.map(Finding::text).unwrap_or_default());
        let agreed = self.figures.iter().filter(|figure| figure.result == Agreement::Agrees);
        let (own, inner): (Vec<_>, Vec<_>) =
            agreed.partition(|figure| figure.group == "file" || figure.record.is_none());
        let figures = own.iter().map(|figure| {
            format!(
                "{} {}",
                figure.field,
                figure.declared.iter().flat_map(|text| text.chars()).take(40).collect::<String>()
            )
        });
        self.summary = match self.verdict {
            Verdict::Failed | Verdict::Waiting => reason(first(&[])),
            Verdict::Unverified => say::unverified(records, reason(first(&DOUBTS).or(first(&["not-verified"])))),
            Verdict::Passed if (1..=3).contains(&own.len()) => say::passed(records, list(figures)),
            Verdict::Passed => say::passed_many(records, (own.len() + inner.len()) as u64 + self.figures_omitted),
        };
        if let Some(reconciliation) = &self.reconciliation {
            let ours = |finding: &&Finding| {
                finding.severity == Severity::Warning && crate::findings::catalogue::is_of_reconciliation(&finding.rule)
            };
            self.summary = match self.findings.iter().find(ours).filter(|_| self.is_ng()) {
                Some(finding) => say::ng(finding.text(), self.summary.clone()),
                None => say::reconciled(self.summary.clone(), reconciliation.target.as_deref().unwrap_or_default()),
            };
        }
    }

    /// The verdict, the name and the deciding numbers.
    pub fn line(&self) -> String {
        let rule =
            self.findings.first().filter(|finding| finding.is_error()).map(|finding| format!(" [{}]", finding.rule));
        let word = if self.is_ng() { format!("{}, NG", self.verdict.word()) } else { self.verdict.word().to_owned() };
        printable(&format!("{word:<10}  {}  {}{}", self.name, self.summary.en, rule.unwrap_or_default()))
    }
}

impl Report {
    pub(crate) fn new(findings: Vec<Finding>, files: Vec<FileReport>, ignored: Vec<String>) -> Report {
        let mut report = Report {
            version: 1,
            outcome: Outcome::NothingProcessed,
            summary: Text::default(),
            findings,
            files,
            ignored,
        };
        let idle = report.files.iter().all(|file| file.verdict == Verdict::Waiting)
            && !report.findings.iter().any(Finding::is_error);
        let nothing =
            || if report.files.is_empty() { drop::no_data() } else { drop::nothing_ready(report.files.len()) };
        report.findings.splice(..0, idle.then(nothing));
        report.conclude();
        report
    }

    /// Works out the outcome and the summaries from the verdicts.
    pub(crate) fn conclude(&mut self) {
        self.files.iter_mut().for_each(FileReport::summarise);
        self.findings.sort_by_key(|finding| finding.severity);
        let count = |verdict| self.files.iter().filter(|file| file.verdict == verdict).count();
        let [failed, waiting, unverified, passed] =
            [Verdict::Failed, Verdict::Waiting, Verdict::Unverified, Verdict::Passed].map(count);
        let ng = self.files.iter().filter(|file| file.is_ng()).count()
            + self.findings.iter().filter(|finding| finding.rule == "target-missing").count();
        let mut sources = self.files.iter().filter(|file| file.source.is_none() && file.verdict != Verdict::Waiting);
        self.outcome = match () {
            _ if self.findings.iter().any(Finding::is_error) => Outcome::Unusable,
            _ if waiting == self.files.len() => Outcome::NothingProcessed,
            _ if failed + ng > 0 => Outcome::Failed,
            _ if passed > 0 && sources.all(|file| file.verdict == Verdict::Passed) => Outcome::Passed,
            _ => Outcome::Unverified,
        };
        let counts = [
            (failed, say::count_failed(failed)),
            (ng, say::count_ng(ng)),
            (waiting, say::count_waiting(waiting)),
            (unverified, say::count_unverified(unverified)),
            (passed, say::count_passed(passed)),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).reduce(say::and);
        let reason =
            self.findings.first().filter(|_| matches!(self.outcome, Outcome::Unusable | Outcome::NothingProcessed));
        self.summary = reason.map(Finding::text).or(counts).unwrap_or_default();
    }

    /// The files, those that need attention first.
    pub fn by_urgency(&self) -> Vec<&FileReport> {
        let mut files: Vec<&FileReport> = self.files.iter().collect();
        files.sort_by_key(|file| (file.verdict != Verdict::Failed, !file.is_ng(), file.verdict as u8));
        files
    }

    /// A line for each file and for each finding on the drop. The first line of a run that went wrong is the reason.
    pub fn lines(&self) -> Vec<String> {
        let stops = |finding: &&Finding| {
            finding.is_error() || ["nothing-processed", "target-missing"].contains(&finding.rule.as_str())
        };
        let (first, last): (Vec<&Finding>, Vec<&Finding>) = self.findings.iter().partition(stops);
        let ignored = self.ignored.iter().map(|name| printable(&format!("{:<10}  {name}", "ignored")));
        let files = self.by_urgency().into_iter().map(FileReport::line);
        first
            .into_iter()
            .map(Finding::describe)
            .chain(files)
            .chain(last.into_iter().map(Finding::describe))
            .chain(ignored)
            .collect()
    }
}
