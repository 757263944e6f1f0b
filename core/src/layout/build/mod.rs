//! Checks a draft and resolves its names. Whatever is doubtful makes the layout unusable: it is never guessed.

mod brackets;
pub mod fields;
mod recognise;
mod rules;
mod tokens;
mod tree;

use super::{
    Draft, Kind, Layout, Role, Rule,
    picture::{self, Machine},
};
use crate::{
    findings::{
        Finding,
        catalogue::{drop, layout as say},
        list, quoted,
    },
    limits,
    plan::words,
};
use brackets::Brackets;

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub allow_overlaps: bool,
    /// A copybook's fields share bytes by design, and its records share one slot.
    pub copybook: bool,
    pub machine: Machine,
}

/// The layout, or every reason found why it cannot be used.
pub fn build(name: &str, draft: Draft, mut options: Options) -> Result<Layout, Vec<Finding>> {
    if draft.records.len() > limits::RECORD_KINDS {
        return Err(vec![drop::limit_kinds(limits::RECORD_KINDS)]);
    }
    if draft.records.iter().map(|record| record.fields.len()).sum::<usize>() > limits::FIELDS {
        return Err(vec![drop::limit_fields(limits::FIELDS)]);
    }
    let mut types = draft.records.iter().flat_map(|record| &record.fields).map(|field| &field.kind);
    options.machine.decimal_comma = types.any(|kind| picture::shows_decimal_comma(kind));
    let mut layout = Layout { name: name.to_owned(), ..Layout::default() };
    let heading = |at: usize| quoted(&format!("{} ({})", draft.records[at].role.word(), draft.records[at].brackets));
    let brackets =
        draft.records.iter().enumerate().map(|(at, record)| {
            Brackets::read(&record.brackets).map_err(|why| vec![say::bad_heading(heading(at), why)])
        });
    let brackets = brackets.collect::<Result<Vec<_>, _>>()?;
    let records: Vec<usize> = (0..draft.records.len()).filter(|&at| draft.records[at].role != Role::Group).collect();
    for &at in &records {
        let kind = kind(&draft, at, &brackets[at], options, &mut layout.findings);
        layout.kinds.push(kind);
    }
    if !layout.kinds.iter().any(|kind| kind.role == Role::Data) {
        layout.findings.push(say::no_data_record());
    }
    if layout.findings.iter().any(Finding::is_error) {
        return Err(layout.findings);
    }
    layout.slot = options.copybook.then(|| draft.length.unwrap_or(layout.longest() as u32));
    tree::grow(&mut layout, &draft, &brackets).map_err(|finding| vec![finding])?;
    for (kind, &at) in records.iter().enumerate() {
        if let Some(when) = &brackets[at].when {
            let when =
                rules::conditions(&mut layout, kind, when).map_err(|why| vec![say::bad_heading(heading(at), why)])?;
            layout.kinds[kind].when = when;
        }
    }
    for (kind, &at) in records.iter().enumerate() {
        rules::resolve(&mut layout, kind, &draft.records[at]);
    }
    tell_apart(&mut layout);
    layout.findings.extend((!draft.unused.is_empty()).then(|| say::columns_unused(list(&draft.unused))));
    layout.draft = draft;
    let mut cautious = layout.clone();
    recognise::control_rules(&mut layout, true);
    recognise::control_rules(&mut cautious, false);
    let figures = |layout: &Layout| {
        layout
            .kinds
            .iter()
            .flat_map(|kind| &kind.checks)
            .filter(|check| matches!(check.rule, Rule::Figure { .. }))
            .count()
    };
    layout.cautious = (figures(&cautious) < figures(&layout)).then(|| cautious.into());
    if layout.findings.iter().any(Finding::is_error) { Err(layout.findings) } else { Ok(layout) }
}

fn kind(draft: &Draft, at: usize, brackets: &Brackets, options: Options, findings: &mut Vec<Finding>) -> Kind {
    let record = &draft.records[at];
    let mut kind =
        Kind { name: record.name.clone(), role: record.role, marks: brackets.marks.clone(), ..Kind::default() };
    if kind.name.is_empty() {
        let namesakes = draft.records.iter().filter(|other| other.name.is_empty() && other.role == record.role);
        let own_code = namesakes.count() > 1 && !kind.code().is_empty();
        kind.name = record.role.word().to_owned() + &if own_code { format!("_{}", kind.code()) } else { String::new() };
    }
    let stated = brackets.length.or(record.length).or(draft.length.filter(|_| !options.copybook));
    kind.repeats = record.repeats.clone();
    kind.fields = fields::place(&kind.name, record, stated, options, findings);
    kind.length = kind.fields.iter().map(|field| field.end()).max().unwrap_or(0);
    if let Some(stated) = stated.filter(|&stated| stated != kind.length && !findings.iter().any(Finding::is_error)) {
        let fields = list(kind.fields.iter().map(|field| format!("{} {}", field.name, field.length)));
        findings.push(say::record_sum(&kind.name, fields, kind.length, stated));
    }
    if brackets.all {
        kind.marks[0].text = kind.marks[0].text.chars().cycle().take(kind.length as usize).collect();
    }
    let outside = kind.marks.iter().find(|mark| mark.at as usize + mark.text.chars().count() > kind.length as usize);
    if let Some(mark) = outside.filter(|_| !findings.iter().any(Finding::is_error)) {
        findings.push(say::bad_heading(&kind.name, say::code_outside(quoted(&mark.text))));
    }
    if let Some(code) = kind.marks.first() {
        // A longer field holds more than the code, unless it is the record type with padding.
        let holds = |field: &&mut super::Field| {
            field.start == code.at && (field.length as usize == code.text.len() || words::is_record_type(&field.name))
        };
        kind.fields.iter_mut().filter(holds).for_each(|field| field.code = true);
    }
    kind
}

/// Two kinds with the same marks and conditions would take each other's records.
fn tell_apart(layout: &mut Layout) {
    let sign = |kind: &Kind| {
        let when: Vec<_> = kind.when.iter().map(|&id| &layout.conditions[id]).collect();
        let place = |subject| match subject {
            super::Subject::Field(at) => (kind.fields[at].start, 0),
            super::Subject::Memory(at) => (0, at + 1),
        };
        let when: Vec<_> =
            when.iter().map(|when| (place(when.subject), &when.texts, &when.ranges, when.negated)).collect();
        // With nothing else to go by, the file's first record is its header and its last its trailer.
        let by_place = kind.marks.is_empty() && when.is_empty() && kind.group == 0 && kind.role != Role::Data;
        (kind.marks.clone(), when, by_place.then_some(kind.role))
    };
    let signs: Vec<_> = layout.kinds.iter().map(sign).collect();
    let twins = (0..signs.len()).find_map(|at| Some((signs[..at].iter().position(|other| *other == signs[at])?, at)));
    if let Some((first, second)) = twins {
        layout.findings.push(say::same_code(&layout.kinds[first].name, &layout.kinds[second].name));
    }
}

impl Kind {
    fn has_figure(&self, field: usize) -> bool {
        self.checks.iter().any(|check| check.field == field && !matches!(check.rule, Rule::Unchecked))
    }
}
