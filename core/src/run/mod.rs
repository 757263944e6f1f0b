//! One drop from listing to report. Outputs are made afterwards, when they are asked for.

pub(crate) mod check;
mod outputs;
mod tree;

pub use outputs::{Download, OutputKind};
pub use tree::Tree;

use crate::{
    fields::date::Date,
    findings::Finding,
    frame::content::Content,
    host::{Blob, Error, Host, Result},
    layout::Layout,
    plan::{self, Planned, Request},
    reconcile::differences::Differences,
    report::{Difference, DifferenceKind, Report},
    verify::Verified,
};
use std::{collections::HashMap, sync::Arc};

/// A checked drop. It reads its files again, through the host that checked them, to make outputs.
pub struct Run {
    report: Report,
    /// In the order of the report's files.
    pub(crate) files: Vec<Checked>,
    layout: Option<Arc<Layout>>,
    today: Date,
    made: HashMap<String, Blob>,
    pub(crate) filtered: crate::view::Filtered,
}

pub(crate) struct Checked {
    pub plan: Planned,
    /// Absent if the file was not opened, or could not be.
    pub content: Option<Content>,
    pub verified: Verified,
    pub differences: Option<Differences>,
    /// Reformatted or written files, by their names in its folder.
    pub products: Vec<(String, Blob)>,
}

/// Checks a drop: picks the files that are ready, verifies them and reconciles them.
///
/// Whatever is wrong with the files is in the report. An error means that the host could not do its part.
pub async fn check(host: &dyn Host, request: &Request) -> Result<Run> {
    let plan = plan::plan(host, request).await?;
    let names: Vec<String> = plan.files.iter().map(|file| file.entry.name.clone()).collect();
    let (mut files, mut reports) = (Vec::new(), Vec::new());
    for planned in plan.files {
        let (checked, report) = check::file(host, planned, &names).await?;
        files.push(checked);
        reports.push(report);
    }
    crate::reformat::apply(host, &mut files, &mut reports).await?;
    crate::write::apply(host, &mut files, &mut reports).await?;
    for source in 0..files.len() {
        check::reconcile(host, source, &mut files, &mut reports).await?;
    }
    let report = Report::new(plan.findings, reports, plan.ignored);
    Ok(Run {
        report,
        files,
        layout: plan.layout,
        today: request.today,
        made: HashMap::new(),
        filtered: Default::default(),
    })
}

impl Run {
    /// The verdicts. They change only if making an output shows that a file has changed.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub(crate) fn index(&self, file: &str) -> Result<usize> {
        self.report
            .files
            .binary_search_by(|report| report.name.as_str().cmp(file))
            .map_err(|_| Error::Unknown(format!("file {file}")))
    }

    /// Up to `count` of a file's differences from number `first` on, and how many there are in all.
    /// `kind` and `column`, an index into the compared columns, filter them.
    pub async fn differences(
        &self,
        host: &dyn Host,
        file: &str,
        kind: Option<DifferenceKind>,
        column: Option<usize>,
        first: u64,
        count: usize,
    ) -> Result<(Vec<Difference>, u64)> {
        match &self.files[self.index(file)?].differences {
            Some(differences) => differences.page(host, kind, column, first, count).await,
            None => Ok((Vec::new(), 0)),
        }
    }

    /// Voids a verdict because of what a later pass found, and any reconciliation that rests on it.
    fn fail(&mut self, at: usize, finding: Finding) {
        check::fail(at, finding, &mut self.files, &mut self.report.files);
        self.report.conclude();
    }
}
