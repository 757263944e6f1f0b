//! Gives each field of a record its place and type, and finds overlaps and gaps.

use super::Options;
use crate::{
    findings::{
        Finding, Severity,
        catalogue::{drop, layout as say},
    },
    layout::{DraftField, DraftRecord, Field, Role, Type, picture},
    limits,
    plan::words,
};
use std::collections::HashSet;

/// The record's fields in the draft's order, then a filler for each gap. A field at fault is left out.
pub fn place(
    name: &str,
    record: &DraftRecord,
    stated: Option<u32>,
    options: Options,
    findings: &mut Vec<Finding>,
) -> Vec<Field> {
    if record.fields.is_empty() {
        findings.extend((record.role != Role::Filler || stated.is_none()).then(|| say::no_fields(name)));
        return stated
            .filter(|&length| length as usize <= limits::RECORD_BYTES)
            .map(|length| filler(0, length))
            .into_iter()
            .collect();
    }
    let (mut fields, mut names) = (Vec::<Field>::new(), HashSet::new());
    for (at, draft) in record.fields.iter().enumerate() {
        let start = draft.start.map_or_else(|| fields.last().map_or(0, Field::end), |start| start.saturating_sub(1));
        let next = record.fields.get(at + 1).map_or(stated, |next| next.start.map(|start| start.saturating_sub(1)));
        match field(draft, start, next.and_then(|next| next.checked_sub(start)), options) {
            _ if draft.name.trim().is_empty() => findings.push(say::unnamed_field(name, at + 1)),
            Ok(field) if !field.filler && !names.insert(field.name.to_lowercase()) => {
                findings.push(say::repeated_field(&field.name, name))
            }
            Ok(field) => fields.push(field),
            Err(finding) => findings.push(finding),
        }
    }
    if fields.len() == record.fields.len() {
        let gaps = survey(name, &fields, options, findings);
        fields.extend(gaps);
    }
    fields
}

fn field(draft: &DraftField, start: u32, room: Option<u32>, options: Options) -> Result<Field, Finding> {
    let name = draft.name.trim();
    let typed = picture::read(name, &draft.kind, draft.length, room, options.machine)?;
    match typed.length {
        0 => Err(say::no_length(name)),
        length if u64::from(start) + u64::from(length) > limits::RECORD_BYTES as u64 => {
            Err(drop::limit_record(limits::RECORD_BYTES))
        }
        length if words::is_filler(name) => {
            Ok(Field { name: name.to_owned(), type_name: typed.name, ..filler(start, length) })
        }
        length => Ok(Field {
            name: name.to_owned(),
            kind: typed.kind,
            type_name: typed.name,
            description: draft.description.clone(),
            filler: false,
            ..filler(start, length)
        }),
    }
}

/// Bytes that the layout does not list. They have no type name.
pub fn filler(start: u32, length: u32) -> Field {
    let (name, type_name) = ("FILLER".to_owned(), String::new());
    Field {
        name,
        start,
        length,
        kind: Type::TEXT,
        type_name,
        description: String::new(),
        filler: true,
        code: false,
        when: Vec::new(),
    }
}

/// Reports overlaps and gaps, and gives fillers for the gaps.
fn survey(record: &str, fields: &[Field], options: Options, findings: &mut Vec<Finding>) -> Vec<Field> {
    let mut by_start: Vec<&Field> = fields.iter().collect();
    by_start.sort_by_key(|field| field.start);
    let (mut gaps, mut furthest) = (Vec::new(), None::<&Field>);
    for field in by_start {
        let reach = furthest.map_or(0, Field::end);
        if field.start > reach {
            findings.extend((!options.copybook).then(|| say::gap(record, reach + 1, field.start, &field.name)));
            gaps.push(filler(reach, field.start - reach));
        }
        if let Some(other) = furthest.filter(|_| field.start < reach && !options.copybook) {
            let overlap = say::overlap(&field.name, field.start + 1, &other.name, reach);
            findings.push(if options.allow_overlaps { overlap.severity(Severity::Warning) } else { overlap });
        }
        furthest = furthest.filter(|_| reach >= field.end()).or(Some(field));
    }
    gaps
}
