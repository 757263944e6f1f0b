//! DFSORT statements: `read` turns them into a program, `recipe` fits it to a file, and `jobs` runs the `engine` over it.

mod engine;
mod intake;
mod jobs;
mod preview;
mod program;
mod read;
mod recipe;
mod sort;
mod source;
mod suggest;

pub use crate::write::{HeaderField, builtin_formats};
pub use preview::{PreviewFault, PreviewOutput, StatementsPreview};
pub use read::Spot;

use crate::{
    fields::encoding::Encoding,
    findings::{Finding, catalogue::reformat as say},
    frame::{content::Content, fixed::Framing},
    host::{Attempt, Host, Result, Stage},
    limits,
    plan::{
        Format, names,
        profile::{self, Profile},
    },
    report::{FileReport, Reading},
    run::{Checked, Run},
    verify::{Body, Verified, ranges::Leap},
    write::conclude,
};
use intake::Intake;
use program::Program;
use read::{Fault, Read};
use recipe::Length;
use source::Source;
use std::sync::Arc;

/// The text of statements. Their constants take their bytes from each file's encoding.
pub(crate) struct Statements {
    pub text: String,
}

impl Statements {
    /// A fault here makes the drop unusable.
    pub fn fault(&self, profile: &Profile) -> Option<Finding> {
        check_alone(&self.text, profile).err().map(Finding::from)
    }
}

/// Finds the faults that would show with any file.
fn check_alone(text: &str, profile: &Profile) -> Read<Program> {
    let encoding = profile.encoding().unwrap_or(Encoding::UTF_8);
    if !encoding.can_be_cut() {
        return Err(Fault { spot: Spot::START, finding: Box::new(say::not_by_bytes(encoding)) });
    }
    let program = read::program(text, encoding)?;
    let settled = |input| {
        let mut built =
            program.outputs.iter().zip(program.lengths(input)?).filter(|(output, _)| program.builds(output));
        built.try_for_each(|(output, length)| program.settle(output, length, profile).map(drop))
    };
    let described = matches!(profile.framing, Some(profile::Framing::Rdw | profile::Framing::Bdw));
    match (settled(Length::Variable), settled(Length::Padded(0))) {
        (Err(fault), _) if program.variable => Err(fault),
        (Err(fault), Err(_)) if described => Err(fault),
        // Only the file can show that it has descriptors, but it must for these statements to be right.
        (Ok(()), Err(fault)) if described || program.variable || fault.finding.rule != "lrecl-mismatch" => Ok(()),
        (_, result) => result,
    }
    .map(|()| program)
}

/// Verifies a file that only the statements read.
pub(crate) async fn verify_alone(
    host: &dyn Host,
    content: &mut Content,
    statements: &Statements,
    profile: &Profile,
) -> Attempt<Verified> {
    let (program, mut findings) = (check_alone(&statements.text, profile).map_err(Finding::from)?, Vec::new());
    let encoding = source::plain_encoding(content, profile, content.sample(host)).await?;
    let source = Source::plain(host, content, encoding, &program, profile, &mut findings).await?;
    host.begin(Stage::Verify, &content.name, content.blob.size);
    let (survey, parts) = source.survey(host).await?;
    findings.splice(..0, survey.findings.into_list());
    let Source::Records(shape) = &source else { return Err(say::not_records().into()) };
    let reading = Reading {
        format: "records".to_owned(),
        layout: None,
        encoding: Some(content.converted.unwrap_or(shape.encoding).into()),
        encoding_guessed: profile.encoding.is_none() && profile.csv().encoding.is_none(),
        ..Reading::fixed(shape)
    };
    Ok(Verified {
        findings,
        reading,
        records: survey.cursor.records,
        all_records: survey.cursor.records,
        counted: say::counted_records(),
        open_end: matches!(shape.framing, Framing::Lines(_)) && !shape.final_line_end,
        extents: parts.iter().map(|part| part.extent).collect(),
        body: Body::Plain(shape.clone(), parts, survey.longest),
        ..Verified::default()
    })
}

/// Reformats each file that has statements and is handed on, into its `products`.
pub(crate) async fn apply(host: &dyn Host, files: &mut [Checked], reports: &mut [FileReport]) -> Result<()> {
    for at in 0..files.len() {
        let plan = &files[at].plan;
        // A target is only there to be compared with.
        let wanted = reports[at].verdict.is_handed_on() && plan.source.is_none();
        let Some(statements) = plan.statements.clone().filter(|_| wanted) else { continue };
        let findings = match reformat(host, &mut files[at], &statements.text).await {
            Ok(findings) => findings,
            Err(stop) => vec![stop.finding()?],
        };
        conclude(host, at, findings, files, reports);
    }
    Ok(())
}

impl Run {
    /// The paths of what was reformatted or written from a file.
    pub fn products(&self, file: &str) -> Result<Vec<String>> {
        let products = &self.files[self.index(file)?].products;
        let is_product =
            |path: &String| products.iter().any(|(name, _)| names::split_folder(path).1 == names::contained(name));
        let own = self.downloads().into_iter().filter(|it| it.kind.is_none() && it.file.as_deref() == Some(file));
        Ok(own.map(|download| download.path).filter(is_product).collect())
    }
}

/// The profile, with the settings that the file's layout adds.
fn profile_of(file: &Checked) -> &Profile {
    if let Format::Fixed(_, merged) = &file.plan.format { merged } else { &file.plan.settings.profile }
}

/// The profile as an editor wants it. The encoding and framing of a file with a layout stay, since it was read by them.
fn profile_with(file: &Checked, wanted: Profile) -> Profile {
    let profile = Profile { reformat: wanted.reformat, ..profile_of(file).clone() };
    match file.plan.format {
        Format::Fixed(..) => profile,
        _ => Profile { encoding: wanted.encoding, framing: wanted.framing, ..profile },
    }
}

async fn reformat(host: &dyn Host, file: &mut Checked, text: &str) -> Attempt<Vec<Finding>> {
    let profile = profile_of(file);
    let intake = Intake::of(file)?;
    let name = profile.reformat.as_ref().and_then(|reformat| reformat.statements.clone()).unwrap_or_default();
    let (recipe, program) = intake.recipe(host, text, profile).await?.map_err(|fault| fault.finding.within(&name))?;
    if least_sorted(&program, file.verified.all_records) > limits::SORT_BYTES {
        return Err(say::sort_limit(limits::SORT_BYTES).into());
    }
    let (recipe, size) = (Arc::new(recipe), intake.parts.iter().map(|part| part.extent.len()).sum::<u64>());
    host.begin(Stage::Write, &file.plan.entry.name, size * if program.keys.is_empty() { 1 } else { 2 });
    let (outputs, losses) = jobs::run(host, &recipe, &program, &intake.source, &intake.parts).await?;
    let mut findings = losses.into_list(&program.columns);
    findings.extend(program.warnings.iter().map(|(_, warning)| warning.clone().within(&name)));
    for (output, (blob, count)) in program.outputs.iter().zip(outputs) {
        file.products.extend(output.files.iter().map(|name| (name.clone(), blob)));
        findings.extend(output.files.iter().map(|name| say::reformatted(name, count, recipe.encoding)));
    }
    Ok(findings)
}

/// The bytes that a sort is sure to take, so that one past the limit is refused before it starts.
fn least_sorted(program: &Program, records: u64) -> u64 {
    let records = records.saturating_sub(program.skip).min(program.stop.unwrap_or(u64::MAX));
    let each = sort::entry_bytes(program, program.inrec.as_ref().map_or(0, |inrec| inrec.length));
    if program.keys.is_empty() || program.filter.is_some() { 0 } else { records.saturating_mul(each as u64) }
}

/// Does a job of this module, if `name` is one.
pub(crate) async fn work(host: &dyn Host, name: &str, job: &[u8]) -> Option<Result<Vec<u8>>> {
    crate::host::dispatch!(
        host,
        name,
        job,
        Leap<Source>,
        jobs::Measuring,
        jobs::Feeding,
        sort::Merging,
        suggest::Sizing
    )
}
