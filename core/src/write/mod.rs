//! Writes interface files from tables and a layout, and reads each back with the ordinary reader before it is offered.

pub mod digits;
pub mod encoder;
mod feed;
mod file;
mod form;
pub mod framer;
mod header;
mod order;
mod record;
mod sink;
mod totals;
mod value;

pub use header::{HeaderField, builtin_formats};

use crate::{
    fields::encoding::Encoding,
    findings::{Finding, Findings, Severity, catalogue::reformat as say, list},
    frame::{
        content::Content,
        fixed::{Framing, Reader, Shape},
    },
    host::{Attempt, Blob, Host, Result, Stage, Stop},
    layout::{Layout, Role},
    plan::{
        names,
        profile::{self, Counts, LineEnd, Occurs, Profile, RecordSettings, Widths},
        words,
    },
    report::FileReport,
    run::{Checked, check::fail},
    verify::{self, Verified, control::digest::Algorithm},
};
use feed::Sheet;
use file::{Manner, Written};
use form::Given;
use framer::Framer;
use std::sync::Arc;

/// The tables of one file to be written: each with its place in the drop and its record's name. The first names the file.
type Members = Vec<(usize, String)>;

/// Writes each table that has `plan.write_as` and is handed on, into its `products`.
pub(crate) async fn apply(host: &dyn Host, files: &mut [Checked], reports: &mut [FileReport]) -> Result<()> {
    for members in gather(files) {
        let (main, name) = (members[0].0, |at: usize| reports[at].name.clone());
        if !reports[main].verdict.is_handed_on() {
            continue;
        }
        let twins =
            members.iter().flat_map(|a| members.iter().map(move |b| (a, b))).find(|(a, b)| a.0 < b.0 && a.1 == b.1);
        let written = match (members.iter().find(|(at, _)| !reports[*at].verdict.is_handed_on()), twins) {
            (Some((unfit, _)), _) => Err(say::table_unfit(name(*unfit)).into()),
            (_, Some((first, second))) => Err(say::two_tables(name(first.0), name(second.0)).into()),
            _ => write(host, files, &members).await,
        };
        let (products, mut findings) =
            written.or_else(|stop: Stop| stop.finding().map(|finding| (Vec::new(), vec![vec![finding]])))?;
        if let Some(at) = findings.iter().position(|own| own.iter().any(Finding::is_error)).filter(|&at| at > 0) {
            findings[0].push(say::table_unfit(name(members[at].0)));
        }
        files[main].products.extend(products);
        members.iter().zip(findings).for_each(|((at, _), findings)| conclude(host, *at, findings, files, reports));
    }
    Ok(())
}

/// Adds the findings of making a file's products. With an error among them, the file fails and has none.
pub(crate) fn conclude(
    host: &dyn Host,
    at: usize,
    mut findings: Vec<Finding>,
    files: &mut [Checked],
    reports: &mut [FileReport],
) {
    if let Some(first) = findings.iter().position(Finding::is_error) {
        let csvcheck = files[at].verified.csvcheck.take().filter(|_| !findings[first].rule.starts_with("input-"));
        fail(at, findings.remove(first), files, reports);
        files[at].verified.csvcheck = csvcheck;
        files[at].products.drain(..).for_each(|(_, blob)| host.discard(blob));
    }
    reports[at].findings.append(&mut findings);
    if !reports[at].verdict.is_handed_on() {
        reports[at].findings.retain(|finding| !["not-verified", "written"].contains(&finding.rule.as_str()));
    }
}

/// Tables in one folder that are named after a layout's records make one file. Any other is a file's data records.
fn gather(files: &[Checked]) -> Vec<Members> {
    let (mut all, mut sets) = (Vec::<Members>::new(), Vec::new());
    for (at, file) in files.iter().enumerate() {
        let Some((layout, _)) = &file.plan.write_as else { continue };
        let (folder, stem) = names::split_folder(names::stem(&file.plan.entry.name));
        let records = || layout.kinds.iter().map(|kind| kind.name.as_str());
        let Some(kind) = words::find(records(), stem).or_else(|| words::find(records(), stem.strip_suffix("_table")?))
        else {
            all.push(vec![(at, layout.kinds[layout.main_kind()].name.clone())]);
            continue;
        };
        let key = (folder, Arc::as_ptr(layout));
        let set = sets.iter().find(|(known, _)| *known == key).map(|&(_, set)| set).unwrap_or_else(|| {
            all.push(Vec::new());
            sets.push((key, all.len() - 1));
            all.len() - 1
        });
        all[set].push((at, layout.kinds[kind].name.clone()));
        all[set].sort_by_key(|(at, name)| {
            let kind = records().position(|known| known == name).unwrap_or(0);
            (layout.kinds[kind].role != Role::Data, files[*at].verified.records == 0, kind)
        });
    }
    all
}

/// The products, and the findings of each member.
async fn write(
    host: &dyn Host,
    files: &[Checked],
    members: &Members,
) -> Attempt<(Vec<(String, Blob)>, Vec<Vec<Finding>>)> {
    let main = &files[members[0].0];
    let (layout, profile) = main.plan.write_as.as_ref().ok_or_else(say::not_records)?;
    let (settings, encoding) =
        (profile.write.clone().unwrap_or_default(), profile.encoding().unwrap_or(Encoding::UTF_8));
    if !encoding.can_be_cut() {
        return Err(say::not_by_bytes(encoding).into());
    }
    let given = Given(settings.header.as_ref());
    given.check(layout)?;
    let mut sheets = Vec::new();
    for (at, record) in members {
        let table = files[*at].verified.tables.first().ok_or_else(say::not_records)?;
        sheets.push(Sheet::new(table, record, layout, &files[*at].plan.settings.profile.csv())?);
    }
    let (shape, manner) = plan(layout, profile, encoding);
    let reader = Reader::new(&shape);
    host.begin(Stage::Write, &main.plan.entry.name, sheets.iter().map(|sheet| sheet.table.rows.blob().size).sum());
    let mut written = file::write(host, &reader, manner, &sheets, &given, &[]).await?;
    if sheets
        .iter_mut()
        .zip(&written.spellings)
        .fold(false, |changed, (sheet, spelling)| sheet.settle(spelling) | changed)
    {
        host.discard(written.blob);
        written = file::write(host, &reader, manner, &sheets, &given, &[]).await?;
    }
    let Written { blob, findings, spellings, .. } = written;
    let mut findings: Vec<Vec<Finding>> = findings.into_iter().map(Findings::into_list).collect();
    for ((own, sheet), spelling) in findings.iter_mut().zip(&sheets).zip(&spellings) {
        own.sort_by_key(|finding| finding.record);
        own.splice(..0, sheet.doubts(spelling));
        own.extend((!sheet.unused.is_empty()).then(|| say::unused(list(&sheet.unused))));
    }
    let stem = names::split_folder(names::stem(&main.plan.entry.name)).1;
    let name = format!("{stem}.dat");
    if !findings.iter().flatten().any(Finding::is_error) {
        let verified = read_back(host, &name, blob, layout, profile, encoding, manner.framer).await?;
        let faults: Vec<&Finding> =
            verified.findings.iter().filter(|finding| finding.severity != Severity::Note).collect();
        let places = || faults.iter().flat_map(|&finding| [finding].into_iter().chain(&finding.others));
        let traced: Vec<u64> = places().filter_map(|finding| finding.record).collect();
        let mut sources = Default::default();
        if !traced.is_empty() {
            let again = file::write(host, &reader, manner, &sheets, &given, &traced).await?;
            host.discard(again.blob);
            sources = again.sources;
        }
        let source =
            |finding: &Finding| finding.record.and_then(|record| sources.get(&record).copied()).unwrap_or((0, None));
        let moved =
            |finding: &Finding| Finding { record: source(finding).1, offset: None, length: None, ..finding.clone() };
        // The figure that no rule checks was given, and the table's verdict does not rest on it.
        for &fault in faults.iter().filter(|fault| fault.rule != "trailer-unchecked") {
            let others = fault.others.iter().filter(|other| source(other).0 == source(fault).0).map(moved).collect();
            findings[source(fault).0].push(Finding { others, ..moved(fault) });
        }
        if !findings.iter().flatten().any(Finding::is_error) {
            findings[0].push(say::written(&name, verified.records, encoding));
            return Ok((products(host, stem, blob, &verified, profile).await?, findings));
        }
    }
    host.discard(blob);
    Ok((Vec::new(), findings))
}

/// A shape in which the reader takes one record at full length, and the manner in which the file holds it.
fn plan(layout: &Arc<Layout>, profile: &Profile, encoding: Encoding) -> (Shape, Manner) {
    let binary = layout.has_binary_fields();
    let framer = Framer::of(profile, encoding, binary);
    let even = match profile.framing {
        None | Some(profile::Framing::Lines) => binary,
        stated => stated == Some(profile::Framing::Fixed),
    };
    let compact = profile.copybook().occurs.map_or(!even, |occurs| occurs == Occurs::Used)
        || profile.framing == Some(profile::Framing::Counters);
    let shape = Shape {
        blob: Blob::default(),
        layout: layout.clone(),
        encoding,
        framing: Framing::Fixed(Vec::new()),
        chars: profile.widths == Some(Widths::Chars) && !encoding.is_single_byte() && !binary,
        compact: false,
        start: 0,
        end: u64::MAX,
        final_line_end: false,
    };
    let crlf = matches!(framer, Framer::Lines(_))
        && profile.write.as_ref().is_some_and(|write| write.line_end == Some(LineEnd::Crlf));
    (shape, Manner { framer, crlf, compact, slot: layout.slot.filter(|_| even).map(|slot| slot as usize) })
}

async fn read_back(
    host: &dyn Host,
    name: &str,
    blob: Blob,
    layout: &Arc<Layout>,
    profile: &Profile,
    encoding: Encoding,
    framer: Framer,
) -> Attempt<Verified> {
    let usual = if framer == Framer::Bare { profile::Framing::Fixed } else { profile::Framing::Lines };
    let records = profile.records.clone().map(|records| RecordSettings { skip_start: None, skip_end: None, ..records });
    let profile = Profile {
        encoding: Some(encoding.into()),
        framing: profile.framing.or(Some(usual)),
        records,
        ..profile.clone()
    };
    let mut content = Content::open_as(host, name, blob, layout.has_binary_fields()).await?;
    verify::fixed::verify(host, &mut content, layout, &profile).await
}

/// The file, its control file if one is asked for, and last its flag.
async fn products(
    host: &dyn Host,
    stem: &str,
    blob: Blob,
    verified: &Verified,
    profile: &Profile,
) -> Result<Vec<(String, Blob)>> {
    let named = |suffix: Option<String>, usual: &str| match suffix.as_deref().unwrap_or(usual) {
        suffix if suffix.starts_with(char::is_alphanumeric) => format!("{stem}.{suffix}"),
        suffix => format!("{stem}{suffix}"),
    };
    let mut products = vec![(named(None, ".dat"), blob)];
    if profile.write.as_ref().is_some_and(|write| write.control == Some(true)) {
        let records =
            if profile.control().counts == Some(Counts::All) { verified.all_records } else { verified.records };
        let digest = Algorithm::Sha256.of(host, blob, &verified.extents).await?;
        let text = format!("file={stem}.dat\nrecords={records}\nbytes={}\nsha256={digest}\n", blob.size);
        products.push((named(profile.control().suffix, ".ctl"), host.store(text.as_bytes()).await?));
    }
    products.push((named(profile.flag().suffix, ".ok"), host.join(&[])?));
    Ok(products)
}
