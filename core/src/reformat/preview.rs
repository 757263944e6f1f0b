//! Tries statements on a file's first records, for an editor.

use super::{
    check_alone,
    engine::{Engine, Room},
    intake::{Intake, reopen},
    profile_with,
    program::Program,
    read::{Fault, Spot},
    recipe::{RDW, Recipe},
    source::{self, Source},
};
use crate::{
    fields::codec::Codec,
    findings::{Finding, Place, catalogue::reformat as say},
    frame::{Part, content::Content},
    host::{Attempt, Extent, Host, Result, Window, read},
    plan::{Format, profile::Profile},
    report::data,
    run::{Checked, Run},
    verify::{Body, ranges::Walk},
    view::{RawRecord, draw},
    write::framer::Framer,
};
use serde::{Deserialize, Serialize};

const RECORDS: usize = 100;
/// Long records are fewer, so that an editor can draw them at each key.
const RECORD_BYTES: usize = 8 << 10;
const HEAD: u64 = 256 << 10;
const SHOWN_OUTPUTS: usize = 20;

data! {
    /// What statements make of a file's first records.
    #[derive(Default)]
    pub struct StatementsPreview {
        /// What is wrong or doubtful in the statements themselves.
        pub faults: Vec<PreviewFault>,
        /// What these records would lose, or why there are none.
        pub findings: Vec<Finding>,
        /// The records as they are, without descriptors or line ends.
        pub before: Vec<RawRecord>,
        /// The file has more records than these.
        pub partial: bool,
        /// None if the statements cannot be run.
        pub outputs: Vec<PreviewOutput>,
    }

    /// A finding with its place in the statements.
    pub struct PreviewFault {
        /// What to underline.
        pub spot: Spot,
        /// What is wrong there.
        pub finding: Finding,
    }

    /// One output of the statements.
    pub struct PreviewOutput {
        /// Its files.
        pub names: Vec<String>,
        /// In bytes. Absent for variable-length records.
        pub length: Option<u32>,
        /// In their order, each with the number of the record that it comes from.
        pub records: Vec<RawRecord>,
    }
}

impl Run {
    /// The statements that a file's profile names, even if they cannot be used.
    pub fn statements_of(&self, file: &str) -> Result<Option<String>> {
        Ok(self.files[self.index(file)?].plan.statements.as_ref().map(|statements| statements.text.clone()))
    }

    /// Runs statements over the first records of a file, with the `[reformat]`, encoding and framing of `wanted`.
    pub async fn preview_statements(
        &self,
        host: &dyn Host,
        file: &str,
        text: &str,
        wanted: Profile,
    ) -> Result<StatementsPreview> {
        let file = &self.files[self.index(file)?];
        let (profile, mut preview) = (profile_with(file, wanted), StatementsPreview::default());
        if let Err(stop) = preview.fill(host, file, text, &profile).await {
            preview.findings.push(stop.finding()?);
        }
        Ok(preview)
    }
}

/// A file that was not checked, perhaps because of these very statements, is taken as plain lines or records.
async fn head_of(host: &dyn Host, file: &Checked, program: &Program, profile: &Profile) -> Attempt<Intake> {
    if matches!(file.plan.format, Format::Document(_) | Format::X12) {
        return Err(say::not_records().into());
    }
    let content = match &file.content {
        Some(content) => reopen(host, content).await?,
        None => Content::open(host, &file.plan.entry.name, file.plan.entry.blob).await?,
    };
    let source = match &file.verified.body {
        Body::Fixed(shape, _) => Source::Records(shape.clone()),
        Body::Delimited(dialect, _) => Source::Rows(dialect.clone()),
        _ => {
            let encoding = source::plain_encoding(&content, profile, async { Ok(content.head_sample()) }).await?;
            Source::plain(host, &content, encoding, program, profile, &mut Vec::new()).await?
        }
    };
    let part = Part { extent: Extent::unverified(0..HEAD.min(source.blob().size)), cursor: source.start() };
    Ok(Intake::new(source, vec![part], &content, matches!(file.verified.body, Body::Fixed(..))))
}

/// Statements count a variable-length record's bytes from its descriptor.
fn shown(record: u64, bytes: &[u8], codec: &Codec, variable: bool) -> RawRecord {
    let drawn = draw(codec, bytes, 0, Vec::new(), 0);
    RawRecord { record: Some(record), omitted: (if variable { RDW } else { 0 }, drawn.omitted.1), ..drawn }
}

impl StatementsPreview {
    async fn fill(&mut self, host: &dyn Host, file: &Checked, text: &str, profile: &Profile) -> Attempt<()> {
        let mut refuse = |Fault { spot, finding }| self.faults.push(PreviewFault { spot, finding: *finding });
        let alone = check_alone(text, profile).map_err(&mut refuse).ok();
        let intake = head_of(host, file, alone.as_ref().unwrap_or(&Program::default()), profile).await?;
        let fitted =
            if alone.is_some() { intake.recipe(host, text, profile).await?.map_err(refuse).ok() } else { None };
        let (source, mut records, mut taken) = (&intake.source, Vec::new(), 0);
        let head = read(host, source.blob(), 0..HEAD).await?;
        let mut window = Window { bytes: &head, offset: 0, last: source.blob().size <= HEAD };
        self.partial = !window.last;
        source.records().each(&mut window, &mut source.start(), |bytes, place, _| {
            // The first may be a heading.
            let wanted = records.len() < 2 || (records.len() < RECORDS && taken < RECORD_BYTES);
            taken += bytes.len();
            records.extend(wanted.then(|| (bytes.to_vec(), place)));
            self.partial |= !wanted;
            wanted
        });
        let (codec, variable) =
            (Codec::new(source.encoding()), fitted.as_ref().is_some_and(|(recipe, _)| recipe.variable));
        self.before = records.iter().map(|(bytes, place)| shown(place.record, bytes, &codec, variable)).collect();
        if let Some((recipe, program)) = fitted {
            self.faults.extend(program.warnings.iter().cloned().map(|(spot, finding)| PreviewFault { spot, finding }));
            self.run(&program, &recipe, &records);
        }
        Ok(())
    }

    fn run(&mut self, program: &Program, recipe: &Recipe, records: &[(Vec<u8>, Place)]) {
        let (mut engine, mut room, mut admitted) = (Engine::new(program, recipe), Room::default(), Vec::new());
        for (bytes, place) in records {
            if let Some(record) = (!engine.has_stopped()).then(|| engine.admit(bytes, *place, &mut room)).flatten() {
                let mut key = Vec::new();
                engine.key(record, &mut key);
                admitted.push((key, record.to_vec(), *place));
            }
        }
        admitted.sort_by(|a, b| a.0.cmp(&b.0));
        for (output, outlet) in program.outputs.iter().zip(&recipe.outlets).take(SHOWN_OUTPUTS) {
            let length = outlet.length.map(|length| length as u32);
            self.outputs.push(PreviewOutput { names: output.files.clone(), length, records: Vec::new() });
        }
        let codec = Codec::new(recipe.encoding);
        for (_, record, place) in admitted {
            engine.deliver(&record, place);
            for (at, (bytes, _)) in engine.outputs.iter_mut().enumerate() {
                let data = match recipe.outlets[at].framer {
                    Framer::Lines(_) => bytes.split_last().map(|(_, data)| data),
                    Framer::Bare => Some(&bytes[..]).filter(|data| !data.is_empty()),
                    Framer::Descriptors { blocked, .. } => bytes.get(RDW * (1 + usize::from(blocked))..),
                };
                if let Some((output, data)) = self.outputs.get_mut(at).zip(data) {
                    output.records.push(shown(place.record, data, &codec, output.length.is_none()));
                }
                bytes.clear();
            }
        }
        self.findings = engine.into_losses().into_list(&program.columns);
    }
}
