//! Applies the rules of a record's `check` column. Control figures wait until their group closes.

use super::{figures::Declared, groups::Groups};
use crate::{
    fields::decimal::{Decimal, power_of_ten},
    findings::{Findings, Place, catalogue::fixed as say, quoted},
    frame::{
        Cursor,
        fixed::{Reader, Record, Streak},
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

/// Whether `apply` would do nothing for any record of a streak.
#[inline(never)]
pub fn are_met(streak: &Streak, cursor: &Cursor) -> bool {
    let (reader, records) = (streak.reader, 0..streak.count);
    streak.kind.checks.iter().all(|check| match &check.rule {
        Rule::Allowed(condition) => !streak.select(&[*condition], cursor)[records.clone()].contains(&0),
        Rule::CheckDigit { over, weights } => {
            are_weighed(streak, check.field, *over, weights)
                || records.clone().all(|at| is_guarded(reader, &streak.record(at), check.field, *over, weights))
        }
        Rule::Repeats { memory, .. } => {
            streak.bounds.is_constant(streak.span(check.field).range())
                && reader.has_value(&streak.record(0), check.field, reader.recall(*memory, cursor))
        }
        _ => false,
    })
}

/// Whether a field of one digit guards one of eight in every record, as in a routing number.
fn are_weighed(streak: &Streak, field: usize, over: usize, weights: &[u8]) -> bool {
    let (digit, guarded) = (streak.span(field).range(), streak.span(over).range());
    let fits = digit.len() == 1 && guarded.len() == 8 && !weights.is_empty();
    if !fits || !streak.is_digits(digit.clone()) || !streak.is_digits(guarded.clone()) {
        return false;
    }
    // Multiplying by four weights in reverse order leaves the sum of the products in the top 16 bits.
    let weight = |at: usize| u64::from(weights[at % weights.len()]);
    let [even, odd] = [0, 1].map(|first| (0..4).fold(0, |word, at| word << 16 | weight(first + 2 * at)));
    (0..streak.count).all(|record| {
        let word = u64::from_le_bytes(*streak.lane(record, guarded.start));
        let weighed = |digits: u64, weights: u64| (digits & 0x000F_000F_000F_000F).wrapping_mul(weights) >> 48;
        let sum =
            weighed(word, even) + weighed(word >> 8, odd) + u64::from(streak.onward(record, digit.start)[0] & 0xF);
        (sum as u32).is_multiple_of(10)
    })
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
