//! Takes in a checked file: where its records are, and how long the statements find them.

use super::{
    jobs,
    program::{self, Program},
    read::{self, Read},
    recipe::{Length, Outlet, Recipe},
    source::Source,
};
use crate::{
    fields::encoding::Encoding,
    findings::catalogue::reformat as say,
    frame::{
        Part,
        content::Content,
        fixed::{Framing, Shape},
    },
    host::{Attempt, Host, Result},
    plan::profile::Profile,
    run::Checked,
    verify::Body,
    write::framer::Framer,
};

/// A file's records, with what the statements must know of them.
pub struct Intake {
    pub source: Source,
    pub parts: Vec<Part>,
    /// The longest record, where it was measured.
    longest: Option<usize>,
    /// The records have the length that a layout gives them.
    laid_out: bool,
    /// The encoding that the file came in, if it can also be the output's.
    original: Encoding,
}

impl Intake {
    pub fn new(source: Source, parts: Vec<Part>, content: &Content, laid_out: bool) -> Intake {
        let original = content.converted.filter(|original| original.can_be_cut()).unwrap_or(source.encoding());
        Intake { source, parts, longest: None, laid_out, original }
    }

    pub fn of(file: &Checked) -> Attempt<Intake> {
        let content = file.content.as_ref().ok_or_else(say::not_records)?;
        let intake = |source, parts: &[Part], laid_out| Intake::new(source, parts.to_vec(), content, laid_out);
        Ok(match &file.verified.body {
            Body::Fixed(shape, parts) => intake(Source::Records(shape.clone()), parts, true),
            Body::Delimited(dialect, parts) => intake(Source::Rows(dialect.clone()), parts, false),
            Body::Plain(shape, parts, longest) => {
                Intake { longest: Some(*longest), ..intake(Source::Records(shape.clone()), parts, false) }
            }
            Body::Other => return Err(say::not_records().into()),
        })
    }

    fn shape(&self) -> Option<&Shape> {
        if let Source::Records(shape) = &self.source { Some(shape) } else { None }
    }

    /// Reads the statements for these records.
    pub async fn recipe(&self, host: &dyn Host, text: &str, profile: &Profile) -> Result<Read<(Recipe, Program)>> {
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

/// The content with its head, which a run does not keep once the file is verified.
pub async fn reopen(host: &dyn Host, content: &Content) -> Attempt<Content> {
    Ok(Content { converted: content.converted, ..Content::open(host, "", content.blob).await? })
}
