//! Tries statements on a file's first records, for an editor.

use super::{
    check_alone,
    engine::{Engine, Room},
    intake::{Intake, reopen},
    profile_of,
    program::Program,
    read::{Fault, Spot},
    recipe::{RDW, Recipe},
    source::{self, Source},
};
use crate::{
    fields::encoding::Encoding,
    findings::{Finding, Place, catalogue::reformat as say},
    frame::{Part, content::Content},
    host::{Attempt, Extent, Host, Result, Window, read},
    plan::{
        Format,
        profile::{Profile, ReformatSettings},
    },
    report::data,
    run::{Checked, Run},
    verify::{Body, ranges::Walk},
    write::framer::Framer,
};
use serde::{Deserialize, Serialize};

const RECORDS: usize = 200;
const HEAD: u64 = 256 << 10;
const SHOWN_BYTES: usize = 2_000;
const SHOWN_OUTPUTS: usize = 20;

data! {
    /// What statements make of a file's first records.
    #[derive(Default)]
    pub struct Preview {
        /// What is wrong or doubtful in the statements themselves.
        pub faults: Vec<PreviewFault>,
        /// What these records would lose, or why there are none.
        pub findings: Vec<Finding>,
        /// The records as they are.
        pub before: Vec<PreviewRecord>,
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
        /// In their order.
        pub records: Vec<PreviewRecord>,
    }

    /// One record, without its descriptor or line end.
    pub struct PreviewRecord {
        /// The record of the input that it is, or comes from.
        pub record: u64,
        /// A control character, and a byte that is no character, each show as `·`.
        pub text: String,
    }
}

impl Run {
    /// Runs statements over the first records of a file. `settings` stand in for the profile's `[reformat]`.
    pub async fn preview_statements(
        &self,
        host: &dyn Host,
        file: &str,
        text: &str,
        settings: ReformatSettings,
    ) -> Result<Preview> {
        let file = &self.files[self.index(file)?];
        let (profile, mut preview) =
            (Profile { reformat: Some(settings), ..profile_of(file).clone() }, Preview::default());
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

fn shown(record: u64, bytes: &[u8], encoding: Encoding) -> PreviewRecord {
    let (mut bytes, mut text) = (&bytes[..bytes.len().min(SHOWN_BYTES)], String::new());
    while let Err(bad) = encoding.decode(bytes) {
        text += &(encoding.decode(&bytes[..bad.start]).unwrap_or_default() + &"·".repeat(bad.len()));
        bytes = &bytes[bad.end..];
    }
    PreviewRecord { record, text: (text + &encoding.decode(bytes).unwrap_or_default()).replace(char::is_control, "·") }
}

impl Preview {
    async fn fill(&mut self, host: &dyn Host, file: &Checked, text: &str, profile: &Profile) -> Attempt<()> {
        let mut refuse = |Fault { spot, finding }| self.faults.push(PreviewFault { spot, finding: *finding });
        let alone = check_alone(text, profile).map_err(&mut refuse).ok();
        let intake = head_of(host, file, alone.as_ref().unwrap_or(&Program::default()), profile).await?;
        let fitted =
            if alone.is_some() { intake.recipe(host, text, profile).await?.map_err(refuse).ok() } else { None };
        let (source, mut records) = (&intake.source, Vec::new());
        let head = read(host, source.blob(), 0..HEAD).await?;
        let mut window = Window { bytes: &head, offset: 0, last: source.blob().size <= HEAD };
        self.partial = !window.last;
        source.records().each(&mut window, &mut source.start(), |bytes, place, _| {
            let wanted = records.len() < RECORDS;
            records.extend(wanted.then(|| (bytes.to_vec(), place)));
            self.partial |= !wanted;
            wanted
        });
        self.before = records.iter().map(|(bytes, place)| shown(place.record, bytes, source.encoding())).collect();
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
        for (_, record, place) in admitted {
            engine.deliver(&record, place);
            for (at, (bytes, _)) in engine.outputs.iter_mut().enumerate() {
                let data = match recipe.outlets[at].framer {
                    Framer::Lines(_) => bytes.split_last().map(|(_, data)| data),
                    Framer::Bare => Some(&bytes[..]).filter(|data| !data.is_empty()),
                    Framer::Descriptors { blocked, .. } => bytes.get(RDW * (1 + usize::from(blocked))..),
                };
                if let Some((output, data)) = self.outputs.get_mut(at).zip(data) {
                    output.records.push(shown(place.record, data, recipe.encoding));
                }
                bytes.clear();
            }
        }
        self.findings = engine.into_losses().into_list(&program.columns);
    }
}
