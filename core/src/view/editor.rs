//! The layout editor's side of the core: the layout to edit, and a preview of a file's ends under a draft.

use super::{RawRecord, bytes::draw_fixed, propose};
use crate::{
    Entry, Finding, Run,
    fields::{encoding::Encoding, guess},
    frame::{
        content::Content,
        fixed::{Framing, Reader, Record, Scratch, Shape},
    },
    host::{Error, Host, Result, Stop, Window, read_all},
    layout::{self, Draft, Layout, Role, Type},
    limits::SETTINGS_BYTES,
    plan::{
        Format,
        profile::{Overlaps, Profile},
    },
    report::data,
    verify::fixed::settled_encoding,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const ROWS: usize = 8;
const TAIL: u64 = 16 << 10;

data! {
    /// A layout for the editor, with every field's start and length filled in.
    pub struct EditedLayout {
        /// Its records and fields.
        pub draft: Draft,
        /// The core made it up from the data. Nothing is checked by it until it is accepted.
        pub proposed: bool,
        /// A copybook with counters or views says more than a table can.
        pub editable: bool,
    }

    /// A file's first and last records under a draft.
    pub struct LayoutPreview {
        /// What is wrong with the draft.
        pub findings: Vec<Finding>,
        /// The encoding that it is read in.
        pub encoding: String,
        /// By record of the draft. Absent while the draft cannot be read at all.
        pub records: Option<Vec<Vec<PreviewRow>>>,
        /// Records that have none of the draft's codes.
        pub strays: Vec<RawRecord>,
    }

    /// A record's bytes, and each field's name, its value and whether that is valid.
    #[allow(missing_docs)]
    pub struct PreviewRow {
        pub raw: RawRecord,
        pub values: Vec<(String, String, bool)>,
    }
}

impl Draft {
    /// Reads a table that was copied from a specification or a spreadsheet, and fills in its positions.
    pub fn from_pasted(text: &str) -> std::result::Result<Draft, Finding> {
        layout::read::pasted(text).map(placed)
    }
}

/// Fills in the positions that a table leaves to be worked out.
fn placed(mut draft: Draft) -> Draft {
    for record in &mut draft.records {
        let options = layout::build::Options { allow_overlaps: true, ..Default::default() };
        let placed = layout::build::fields::place("", record, record.length.or(draft.length), options, &mut Vec::new());
        let whole = placed.iter().filter(|field| !field.type_name.is_empty()).count() == record.fields.len();
        for (field, placed) in record.fields.iter_mut().zip(placed).filter(|_| whole) {
            (field.start, field.length) = (Some(placed.start + 1), Some(placed.length));
        }
    }
    draft
}

/// The layout's draft with its places, and the rules that were recognised, written out.
fn spelled_out(layout: &Layout) -> Draft {
    let mut draft = layout.draft.clone();
    for (record, kind) in draft.records.iter_mut().filter(|record| record.role != Role::Group).zip(&layout.kinds) {
        for (at, (field, placed)) in record.fields.iter_mut().zip(&kind.fields).enumerate() {
            let rules: Vec<_> =
                kind.checks.iter().filter(|check| check.field == at).map(|check| check.text.as_str()).collect();
            (field.start, field.length, field.check) = (Some(placed.start + 1), Some(placed.length), rules.join("; "));
        }
    }
    draft
}

/// Whether a table can say all that a layout does.
fn is_table(layout: &Layout) -> bool {
    layout.slot.is_none()
        || matches!(&layout.kinds[..], [only] if only.repeats.is_empty() && only.fields.iter().all(|field| field.when.is_empty()))
}

impl Run {
    async fn open_again(&self, host: &dyn Host, file: &str) -> Result<(Content, Profile)> {
        let checked = &self.files[self.index(file)?];
        let blob = checked.content.as_ref().map_or(checked.plan.entry.blob, |content| content.blob);
        let name = if checked.content.is_some() { "" } else { file };
        let content = Content::open(host, name, blob).await.map_err(|stop| match stop {
            Stop::Host(error) => error,
            Stop::Refused(finding) => Error::Unreadable(finding.message),
        });
        Ok((content?, checked.plan.settings.profile.clone()))
    }

    /// The layout that a file is read with, else the one that could not be used, else a proposal.
    /// `files` are those of the drop.
    pub async fn layout_to_edit(&self, host: &dyn Host, file: &str, files: &[Entry]) -> Result<EditedLayout> {
        let plan = &self.files[self.index(file)?].plan;
        if let Format::Fixed(layout, _) = &plan.format {
            return Ok(EditedLayout { draft: spelled_out(layout), proposed: false, editable: is_table(layout) });
        }
        let errors = || self.report().findings.iter().filter(|finding| finding.is_error());
        let is_refused = |name: &str| errors().any(|finding| finding.message.starts_with(&format!("{name}: ")));
        let carried = plan.settings.files.iter().filter(|(name, _)| is_refused(name));
        let mut tables: Vec<_> = carried.map(|(name, text)| layout::read::table(name, text.as_bytes())).collect();
        for entry in files.iter().filter(|entry| entry.blob.size <= SETTINGS_BYTES && is_refused(&entry.name)) {
            tables.push(layout::read::table(&entry.name, &read_all(host, entry.blob).await?));
        }
        match tables.into_iter().flatten().next() {
            Some(draft) => Ok(EditedLayout { draft: placed(draft), proposed: false, editable: true }),
            None => self.propose_layout(host, file).await,
        }
    }

    /// A layout made from the file's data alone.
    pub async fn propose_layout(&self, host: &dyn Host, file: &str) -> Result<EditedLayout> {
        let (content, profile) = self.open_again(host, file).await?;
        let draft = propose::layout(host, &content, encoding_of(&content, &profile)).await?;
        Ok(EditedLayout { draft, proposed: true, editable: true })
    }

    /// Reads a file's first and last records by a draft. It gives no verdict.
    pub async fn preview(&self, host: &dyn Host, file: &str, draft: &Draft) -> Result<LayoutPreview> {
        let (content, profile) = self.open_again(host, file).await?;
        let findings = crate::plan::load("layout.md", draft.to_markdown().as_bytes(), &profile)
            .map_or_else(|findings| findings, |(layout, _)| layout.findings);
        // Overlaps, stated lengths and rules are marked, but do not keep the values from showing.
        let mut lenient = Draft { length: None, ..draft.clone() };
        for record in lenient.records.iter_mut().filter(|record| !record.fields.is_empty()) {
            record.length = None;
            record.fields.iter_mut().for_each(|field| field.check.clear());
        }
        lenient
            .records
            .iter_mut()
            .filter(|record| record.fields.is_empty())
            .for_each(|record| record.length = record.length.or(draft.length));
        let loaded = crate::plan::load(
            "layout.md",
            lenient.to_markdown().as_bytes(),
            &Profile { overlaps: Some(Overlaps::Allow), ..profile.clone() },
        )
        .map(|(layout, merged)| (Arc::new(layout), merged));
        let encoding = match &loaded {
            Ok((layout, merged)) => settled_encoding(layout, merged, &content)
                .filter(|encoding| encoding.can_be_cut())
                .unwrap_or_else(|| content.head_sample().guess()),
            Err(_) => encoding_of(&content, &profile),
        };
        let mut preview = LayoutPreview { findings, encoding: encoding.into(), records: None, strays: Vec::new() };
        let tail = content.tail(host, TAIL).await?;
        let shape = loaded.ok().and_then(|(layout, merged)| {
            Shape::probe(&layout, &merged, encoding, &content, &tail, &mut Vec::new()).ok()
        });
        let Some(shape) = shape else { return Ok(preview) };
        let (reader, mut cursor, mut kinds) =
            (Reader::new(&shape), shape.cursor(), vec![Vec::new(); shape.layout.kinds.len()]);
        let tail = Window { bytes: &tail, offset: content.blob.size - tail.len() as u64, last: true };
        let into_tail = match (&shape.framing, shape.stride()) {
            _ if content.is_at_hand() => None,
            (Framing::Lines(end), _) => memchr::memchr(*end, tail.bytes).map(|at| at + 1),
            (_, stride) => stride.map(|stride| {
                ((stride - tail.offset.saturating_sub(shape.start) % stride) as usize).min(tail.bytes.len())
            }),
        };
        for mut window in [Some(content.window()), into_tail.map(|skip| tail.skip(skip))].into_iter().flatten() {
            reader.each(&mut window, &mut cursor, &mut Scratch::default(), |seen, record, _| {
                match record {
                    Some(record) if kinds[record.index].len() < ROWS => kinds[record.index].push(PreviewRow {
                        raw: draw_fixed(&reader, seen, Some(record), 0),
                        values: values(&reader, record),
                    }),
                    None if preview.strays.len() < ROWS => preview.strays.push(draw_fixed(&reader, seen, None, 0)),
                    _ => {}
                }
                true
            });
        }
        let mut kinds = kinds.into_iter();
        let is_kind = |record: &layout::DraftRecord| {
            record.role == Role::Filler || (record.role != Role::Group && !record.fields.is_empty())
        };
        preview.records = Some(
            draft
                .records
                .iter()
                .map(|record| is_kind(record).then(|| kinds.next()).flatten().unwrap_or_default())
                .collect(),
        );
        Ok(preview)
    }
}

fn encoding_of(content: &Content, profile: &Profile) -> Encoding {
    let guess =
        || if guess::looks_ebcdic(&content.head, false) { Encoding::CP037 } else { content.head_sample().guess() };
    profile.encoding().filter(|encoding| encoding.can_be_cut()).unwrap_or_else(guess)
}

fn values(reader: &Reader, record: &Record) -> Vec<(String, String, bool)> {
    let value = |(at, field): (usize, &layout::Field)| {
        let shown = reader.show(record, at);
        let valid = match &field.kind {
            Type::Text { .. } => reader.shape.encoding.decode(record.field(at)).is_ok(),
            Type::Date(form) => form.read(shown.as_bytes()).is_ok(),
            _ => reader.put(record, at, &mut Vec::new()).is_ok(),
        };
        (field.name.clone(), shown, valid)
    };
    record.kind.fields.iter().enumerate().filter(|(_, field)| !field.filler).map(value).collect()
}
