//! Applies the rules of a record's `check` column. Control figures wait until their group closes.

use super::{figures::Declared, groups::Groups};
use crate::{
    fields::decimal::{Decimal, power_of_ten},
    findings::{Findings, Place, catalogue::fixed as say, quoted},
    frame::{
        Cursor,
        fixed::{Reader, Record},
    },
    layout::{Check, Rule},
};

#[inline]
pub fn apply(
    reader: &Reader,
    record: &Record,
    place: Place,
    cursor: &Cursor,
    groups: &mut Groups,
    findings: &mut Findings,
) {
    for (index, check) in record.kind.checks.iter().enumerate() {
        let (field, place) = (&record.kind.fields[check.field], place.of(record.spans[check.field]));
        let (name, shown) = (Some(field.name.as_str()), || quoted(&reader.show(record, check.field)));
        // A field that its conditions or counters leave out has no value to check.
        if record.field(check.field).is_empty() && (!field.when.is_empty() || !record.kind.repeats.is_empty()) {
            continue;
        }
        match &check.rule {
            Rule::Figure { .. } | Rule::Informs | Rule::Unchecked => {
                let as_text = || Some(Decimal::parse(reader.show(record, check.field).as_bytes()));
                let value = if field.figure().is_some() { reader.number(record, check.field).ok() } else { as_text() };
                groups.declare(record.kind.group, Declared { kind: record.index, check: index, value, place });
            }
            Rule::Allowed(condition) if reader.holds(*condition, record, cursor) => {}
            Rule::CheckDigit { over, weights } if is_guarded(reader, record, check.field, *over, weights) => {}
            _ if is_excused(reader, record, check) => {}
            Rule::Allowed(_) => {
                findings.push_with("bad-value", name, || say::bad_value(&field.name, shown(), &check.text).at(place))
            }
            Rule::CheckDigit { over, weights } => findings.push_with("check-digit", name, || {
                let found = check_digit(reader, record, check.field, *over, weights)
                    .map_or("?".to_owned(), |digit| digit.to_string());
                say::check_digit(&field.name, shown(), &record.kind.fields[*over].name, found).at(place)
            }),
            Rule::Repeats { memory, other } => {
                let earlier = reader.recall(*memory, cursor);
                if !reader.has_value(record, check.field, earlier) {
                    findings.push_with("field-mismatch", name, || {
                        say::field_mismatch(&field.name, shown(), other, quoted(&String::from_utf8_lossy(earlier)))
                            .at(place)
                    });
                }
            }
            Rule::Sequence(run) => {
                let found = reader.number(record, check.field).ok().flatten().map(|number| number.units);
                let wraps_at = power_of_ten(field.number().map_or(field.length, |number| number.digits.into()));
                if let Some(expected) = groups.sequences[*run].follow(found, wraps_at.unwrap_or(i128::MAX)) {
                    findings.push_with("sequence", name, || say::sequence(&field.name, shown(), expected).at(place));
                }
            }
        }
    }
}

/// Whether `or blank` or `or zero` lets the field off its rule, or it already has a finding as a bad number.
#[inline]
fn is_excused(reader: &Reader, record: &Record, check: &Check) -> bool {
    let is_number = record.kind.fields[check.field].figure().is_some();
    if is_number && reader.number(record, check.field).is_err() {
        return !matches!(check.rule, Rule::Sequence(_));
    }
    (check.or_blank || check.or_zero) && {
        let value = reader.show(record, check.field);
        if value.is_empty() { check.or_blank } else { check.or_zero && value.bytes().all(|byte| b"0.".contains(&byte)) }
    }
}

#[inline]
fn is_guarded(reader: &Reader, record: &Record, field: usize, over: usize, weights: &[u8]) -> bool {
    let digit = record.field(field).iter().rfind(|&&byte| byte != reader.shape.encoding.space());
    digit
        .map(|digit| digit.wrapping_sub(reader.shape.encoding.zero()))
        .is_some_and(|digit| Some(digit) == check_digit(reader, record, field, over, weights))
}

/// The digit that `over` calls for. A field that guards itself ends in its check digit.
#[inline]
fn check_digit(reader: &Reader, record: &Record, field: usize, over: usize, weights: &[u8]) -> Option<u8> {
    let (encoding, mut bytes) = (reader.shape.encoding, record.field(over));
    while let [first, rest @ ..] = bytes
        && *first == encoding.space()
    {
        bytes = rest;
    }
    while let [rest @ .., last] = bytes
        && *last == encoding.space()
    {
        bytes = rest;
    }
    let bytes = if field == over { bytes.split_last()?.1 } else { bytes };
    let (mut sum, mut weight) = (0u32, weights.iter().cycle());
    for (at, byte) in bytes.iter().enumerate() {
        let digit = u32::from(Some(byte.wrapping_sub(encoding.zero())).filter(|&digit| digit < 10)?);
        sum += match weight.next() {
            Some(&weight) => digit * u32::from(weight),
            None if (bytes.len() - at) % 2 == 1 => digit * 2 % 10 + digit / 5,
            None => digit,
        };
    }
    Some(((10 - sum % 10) % 10) as u8)
}
