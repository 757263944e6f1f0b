//! DFSORT statements: `read` turns them into a program, `recipe` fits it to a file, and `jobs` runs the `engine` over it.

mod engine;
mod jobs;
mod limits;
mod program;
mod read;
mod recipe;
mod sort;
mod source;

pub use read::Spot;

use crate::{
    fields::encoding::Encoding,
    findings::{Finding, catalogue::reformat as say},
    frame::{
        Part,
        content::Content,
        fixed::{Framing, Shape},
    },
    host::{Attempt, Error, Host, Result, Stage},
    layout,
    plan::{
        Format,
        profile::{self, Profile},
    },
    report::{FileReport, Reading},
    run::Checked,
    verify::{Body, Verified, ranges::Leap},
    write::{conclude, framer::Framer},
};
use program::Program;
use read::{Fault, Read};
use recipe::{Length, Outlet, Recipe};
use source::Source;
use std::sync::Arc;

/// Statements that can be read. Their constants take their bytes from each file's encoding.
pub(crate) struct Statements {
    text: String,
}

/// A fault here makes the drop unusable.
pub(crate) fn parse(bytes: &[u8], profile: &Profile) -> std::result::Result<Statements, Finding> {
    let text = layout::read::text(bytes)?;
    check_alone(&text, profile)?;
    Ok(Statements { text })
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
    let source = Source::plain(host, content, &program, profile, &mut findings).await?;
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

/// A file's records, with what the statements must know of them.
struct Intake {
    source: Source,
    parts: Vec<Part>,
    /// The longest record, where it was measured.
    longest: Option<usize>,
    /// The records have the length that a layout gives them.
    laid_out: bool,
    /// The encoding that the file came in, if it can also be the output's.
    original: Encoding,
}

impl Intake {
    fn new(source: Source, parts: Vec<Part>, content: &Content, laid_out: bool) -> Intake {
        let original = content.converted.filter(|original| original.can_be_cut()).unwrap_or(source.encoding());
        Intake { source, parts, longest: None, laid_out, original }
    }

    async fn of(host: &dyn Host, file: &Checked, text: &str, profile: &Profile) -> Attempt<Intake> {
        let content = file.content.as_ref().ok_or_else(say::not_records)?;
        match (&file.verified.body, &file.plan.format) {
            (Body::Fixed(shape, parts), _) => {
                Ok(Intake::new(Source::Records(shape.clone()), parts.clone(), content, true))
            }
            (Body::Delimited(dialect, parts), _) => {
                Ok(Intake::new(Source::Rows(dialect.clone()), parts.clone(), content, false))
            }
            (_, Format::Reformatted(_)) => {
                let program = check_alone(text, profile).map_err(Finding::from)?;
                let source = Source::plain(host, content, &program, profile, &mut Vec::new()).await?;
                let (survey, parts) = source.survey(host).await?;
                if !parts.iter().map(|part| &part.extent).eq(&file.verified.extents) {
                    return Err(Error::Changed.into());
                }
                Ok(Intake { longest: Some(survey.longest), ..Intake::new(source, parts, content, false) })
            }
            _ => Err(say::not_records().into()),
        }
    }

    fn shape(&self) -> Option<&Shape> {
        if let Source::Records(shape) = &self.source { Some(shape) } else { None }
    }

    /// Reads the statements for these records.
    async fn recipe(&self, host: &dyn Host, text: &str, profile: &Profile) -> Result<Read<(Recipe, Program)>> {
        let (from, shape) = (self.source.encoding(), self.shape());
        let encoding = profile.encoding().unwrap_or(self.original);
        let program = match read::program(text, encoding) {
            Ok(program) => program,
            Err(fault) => return Ok(Err(fault)),
        };
        let described = shape.is_some_and(|shape| matches!(shape.framing, Framing::Descriptors { .. }));
        let mut recipe = Recipe {
            text: text.to_owned(),
            from,
            encoding,
            variable: program.variable || described,
            binary: self.laid_out && shape.is_some_and(|shape| shape.layout.has_binary_fields()),
            allow_cut: profile.reformat.as_ref().and_then(|reformat| reformat.allow_cut).unwrap_or(false),
            decimal: profile.csv().decimal,
            outlets: Vec::new(),
        };
        let is_built = program.outputs.iter().all(|output| program.builds(output));
        let longest = match self.longest.filter(|_| from == encoding) {
            Some(longest) => longest,
            None if recipe.variable || (is_built && !self.laid_out) => 0,
            None => jobs::longest(host, &self.source, &self.parts, encoding).await?,
        };
        let input = match shape {
            _ if recipe.variable => Length::Variable,
            Some(shape) if self.laid_out || matches!(shape.framing, Framing::Fixed(_)) => {
                Length::Fixed(longest.max(shape.layout.longest()))
            }
            _ => Length::Padded(longest.max(program.length.unwrap_or(0))),
        };
        let end_to_end = shape.is_some_and(|shape| shape.layout.has_binary_fields());
        let outlet = |(output, length): (&program::Output, Length)| {
            let length = program.settle(output, length, profile)?;
            let framer = match (Framer::of(profile, encoding, end_to_end), shape.map(|shape| &shape.framing)) {
                (Framer::Descriptors { .. }, _) if output.to_fixed.is_some() => Framer::Bare,
                (_, Some(&Framing::Descriptors { blocked, little_endian, counts_itself }))
                    if length.is_none() && profile.framing.is_none() =>
                {
                    Framer::Descriptors { blocked, little_endian, counts_itself }
                }
                (framer, _) => framer,
            };
            Ok(Outlet { framer, length })
        };
        let outlets =
            program.lengths(input).and_then(|lengths| program.outputs.iter().zip(lengths).map(outlet).collect());
        Ok(outlets.map(|outlets| recipe.outlets = outlets).map(|()| (recipe, program)))
    }
}

/// The profile, with the settings that the file's layout adds.
fn profile_of(file: &Checked) -> &Profile {
    if let Format::Fixed(_, merged) = &file.plan.format { merged } else { &file.plan.settings.profile }
}

async fn reformat(host: &dyn Host, file: &mut Checked, text: &str) -> Attempt<Vec<Finding>> {
    let profile = profile_of(file);
    let intake = Intake::of(host, file, text, profile).await?;
    let name = profile.reformat.as_ref().and_then(|reformat| reformat.statements.clone()).unwrap_or_default();
    let (recipe, program) = intake.recipe(host, text, profile).await?.map_err(|fault| fault.finding.within(&name))?;
    if least_sorted(&program, file.verified.all_records) > limits::SORT_BYTES {
        return Err(say::sort_limit(limits::SORT_BYTES).into());
    }
    let (recipe, size) = (Arc::new(recipe), intake.parts.iter().map(|part| part.extent.len()).sum::<u64>());
    host.begin(Stage::Write, &file.plan.entry.name, size * if program.keys.is_empty() { 1 } else { 2 });
    let (outputs, losses) = jobs::run(host, &recipe, &program, &intake.source, &intake.parts).await?;
    let mut findings = losses.into_list(&program.columns);
    findings.extend(program.warnings.iter().map(|warning| warning.clone().within(&name)));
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
    crate::host::dispatch!(host, name, job, Leap<Source>, jobs::Measuring, jobs::Feeding, sort::Merging)
}
