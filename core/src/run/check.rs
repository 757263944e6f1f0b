//! Takes one file through verification and its control files, and a source through reconciliation.

use super::Checked;
use crate::{
    findings::{
        Finding, Severity, Text,
        catalogue::{drop, reconcile as say},
        list,
    },
    frame::content::Content,
    host::{Attempt, Host, Result, Stop},
    plan::{Format, Planned, names, words},
    reconcile::{Party, Reconciled},
    report::{FileReport, Verdict},
    verify::{self, Verified},
};

pub async fn file(host: &dyn Host, plan: Planned, names: &[String]) -> Result<(Checked, FileReport)> {
    let (mut content, mut verified) = (None, Verified::default());
    match &plan.wait {
        Some(why) => verified.findings.push(why.clone()),
        None => {
            if let Err(stop) = verify(host, &plan, &mut content, &mut verified).await {
                verified.findings.insert(0, stop.finding()?);
            }
        }
    }
    let notes =
        content.as_mut().map(|content| (std::mem::take(&mut content.notes), std::mem::take(&mut content.head)).0);
    let dates = names::date(&plan.entry.name).zip(verified.header_date).filter(|(name, header)| name != header);
    let later =
        dates.map(|(name, header)| drop::header_date(name, header)).into_iter().chain(plan.notes.iter().cloned());
    let was_read = !verified.counted.en.is_empty();
    let mut report = FileReport {
        name: plan.entry.name.clone(),
        verdict: Verdict::Waiting,
        summary: Text::default(),
        size: plan.entry.blob.size,
        records: was_read.then_some(verified.records),
        counted: was_read.then(|| verified.counted.clone()),
        reading: verified.reading.clone(),
        profile: plan.settings.name.clone(),
        flags: plan.companions.iter().map(|companion| companion.entry.name.clone()).collect(),
        source: plan.source.map(|source| names[source].clone()),
        findings: verified.findings.drain(..).chain(later).chain(notes.unwrap_or_default()).collect(),
        figures: std::mem::take(&mut verified.figures),
        figures_omitted: verified.figures_omitted,
        reconciliation: None,
    };
    if plan.wait.is_none() {
        report.judge(verified.vouched);
    }
    Ok((Checked { plan, content, verified, differences: None, products: Vec::new() }, report))
}

async fn verify(
    host: &dyn Host,
    plan: &Planned,
    content: &mut Option<Content>,
    verified: &mut Verified,
) -> Attempt<()> {
    let binary = matches!(&plan.format, Format::Fixed(layout, _) if layout.has_binary_fields());
    let content = content.insert(Content::open_as(host, &plan.entry.name, plan.entry.blob, binary).await?);
    let profile = &plan.settings.profile;
    *verified = match &plan.format {
        _ if content.blob.size == 0 => return Err(drop::empty_file().into()),
        Format::Fixed(layout, merged) => verify::fixed::verify(host, content, layout, merged).await?,
        Format::Delimited => verify::delimited::verify(host, content, profile).await?,
        Format::Workbook => verify::delimited::verify_workbook(host, content, profile).await?,
        Format::Document(document) => verify::documents::verify(host, content, *document, profile).await?,
        Format::X12 => crate::x12::verify(host, content, profile).await?,
        Format::Reformatted(statements) => crate::reformat::verify_alone(host, content, statements, profile).await?,
        Format::Unknown => return Err(crate::findings::catalogue::layout::layout_missing(&plan.entry.name).into()),
    };
    // A reconciliation must not rest on a sheet that was only the first of several.
    let reconciled = plan.source.is_some() || plan.target.is_some();
    verified
        .findings
        .iter_mut()
        .filter(|finding| reconciled && finding.rule == "records-ambiguous")
        .for_each(|doubt| doubt.severity = Severity::Error);
    Ok(verify::control::apply(host, &plan.companions, content, verified, profile).await?)
}

pub async fn reconcile(
    host: &dyn Host,
    source: usize,
    files: &mut [Checked],
    reports: &mut [FileReport],
) -> Result<()> {
    let Some(target) = files[source].plan.target.clone().filter(|_| reports[source].verdict.is_handed_on()) else {
        return Ok(());
    };
    let reconciled = match target.map(|target| (target, reports[target].name.as_str())) {
        Err(why) => Reconciled::impossible(None, why),
        Ok((target, name)) if reports[target].verdict == Verdict::Failed => {
            Reconciled::impossible(Some(name), say::target_failed(name))
        }
        Ok((target, name)) if reports[target].verdict == Verdict::Waiting => {
            Reconciled::impossible(Some(name), say::target_waiting(name))
        }
        Ok((target, name)) => match compare(host, &files[source], &files[target]).await {
            Ok(reconciled) => reconciled,
            Err(Stop::Refused(why)) => Reconciled::impossible(Some(name), why),
            // Either file may be the one that changed, so neither verdict stands.
            Err(stop) => {
                let finding = stop.finding()?;
                [target, source].into_iter().for_each(|at| fail(at, finding.clone(), files, reports));
                return Ok(());
            }
        },
    };
    files[source].differences = reconciled.differences;
    reports[source].findings.extend(reconciled.findings);
    reports[source].reconciliation = Some(reconciled.report);
    Ok(())
}

async fn compare(host: &dyn Host, source: &Checked, target: &Checked) -> Attempt<Reconciled> {
    let settings = source.plan.settings.profile.reconcile.clone().unwrap_or_default();
    let own = party(source, settings.table.as_ref())?;
    // Two files of one layout are compared table for table.
    let namesake = Some(&own.table.name).filter(|name| target.verified.tables.iter().any(|table| table.name == **name));
    let other = party(target, settings.target_table.as_ref().or(namesake))?;
    Ok(crate::reconcile::reconcile(host, &own, &other, &settings).await?)
}

pub fn party<'c>(file: &'c Checked, table: Option<&String>) -> std::result::Result<Party<'c>, Finding> {
    let (name, tables) = (&file.plan.entry.name, &file.verified.tables);
    let names = || tables.iter().map(|table| table.name.as_str());
    let table = match table {
        Some(wanted) => words::find(names(), wanted).ok_or_else(|| say::no_such_table(name, wanted, list(names())))?,
        None => tables.iter().position(|table| table.main).ok_or_else(|| say::no_table(name))?,
    };
    Ok(Party { file: name, table: &tables[table], csv: file.plan.settings.profile.csv() })
}

pub fn fail(at: usize, finding: Finding, files: &mut [Checked], reports: &mut [FileReport]) {
    reports[at].findings.insert(0, finding);
    reports[at].verdict = Verdict::Failed;
    (reports[at].reconciliation, files[at].differences, files[at].verified.csvcheck) = (None, None, None);
    if let Some(source) = files[at].plan.source.filter(|&source| reports[source].verdict.is_handed_on()) {
        let Reconciled { report, findings, differences } =
            Reconciled::impossible(Some(&reports[at].name), say::target_failed(&reports[at].name));
        reports[source].findings.retain(|finding| !crate::findings::catalogue::is_of_reconciliation(&finding.rule));
        reports[source].findings.extend(findings);
        (reports[source].reconciliation, files[source].differences) = (Some(report), differences);
    }
}
