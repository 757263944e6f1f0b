//! Names the likely cause of differences. A named cause is still NG.

use super::{compare::Tally, pairing::Form};
use crate::{
    fields::{
        decimal::{Decimal, power_of_ten},
        spelling::{self, DecimalMark},
    },
    findings::{Finding, catalogue::reconcile as say, quoted},
    table::ColumnType,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Unpaired records kept from each side, to look for pairs that damage has parted.
const SAMPLE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Damage {
    LostZeros,
    Rounded,
    Cut,
    Sign,
    /// The target is the source times ten to this power.
    Scale(i8),
    Other,
}

/// How often a column has one kind of damage, and its first example.
#[derive(Clone, Serialize, Deserialize)]
struct Evidence {
    damage: Damage,
    count: u64,
    first: (u64, [Vec<u8>; 2]),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Causes {
    by_column: Vec<Vec<Evidence>>,
    /// Extra records that equal a matched one.
    pub doubled: u64,
    first_missing_row: Option<u64>,
    /// By side: a likeness that damage does not change, the place, and the record.
    /// Both sides keep their lowest likenesses, so a pair is kept or left out together.
    alone: [BTreeSet<(u64, u64, Vec<u8>)>; 2],
}

fn damage(old: &[u8], new: &[u8], kind: &ColumnType) -> Damage {
    let digits = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    let number = || {
        Decimal::parse(old)
            .zip(spelling::number(new, DecimalMark::Point).or_else(|_| spelling::number(new, DecimalMark::Comma)).ok())
    };
    let is_text = *kind == ColumnType::Text;
    if is_text
        && digits(old)
        && digits(new)
        && old.ends_with(new)
        && old[..old.len() - new.len()].iter().all(|&digit| digit == b'0')
    {
        return Damage::LostZeros;
    }
    // A spreadsheet shows six digits of a long number and keeps fifteen.
    let is_rounded = |(old, new): (Decimal, Decimal)| {
        let close = old
            .minus(new)
            .and_then(|gap| gap.at_scale(0))
            .is_some_and(|gap| gap.units.abs() <= old.units.abs() / 100_000);
        old.scale == 0 && old.units.abs() >= 100_000_000_000 && close && new.units % 10 == 0
    };
    match number() {
        Some(pair)
            if is_rounded(pair)
                || (is_text && digits(old) && new.to_ascii_uppercase().windows(2).any(|pair| pair == b"E+")) =>
        {
            Damage::Rounded
        }
        _ if is_text => {
            if !new.is_empty() && old.starts_with(new) {
                Damage::Cut
            } else {
                Damage::Other
            }
        }
        Some((old, new)) if old == new.negated() => Damage::Sign,
        Some((old, new)) => {
            // Only the power that gives both as many digits before the point can fit.
            let size =
                |value: Decimal| Some(value.units.unsigned_abs().checked_ilog10()? as i16 - i16::from(value.scale));
            let power = size(new).zip(size(old)).map(|(new, old)| new - old).filter(|power| power.abs() <= 6);
            power
                .map(|power| power as i8)
                .filter(|&power| scaled(old, power) == Some(new))
                .map_or(Damage::Other, Damage::Scale)
        }
        None => Damage::Other,
    }
}

fn scaled(value: Decimal, power: i8) -> Option<Decimal> {
    match u32::try_from(power) {
        Ok(up) => Some(Decimal { units: value.units.checked_mul(power_of_ten(up)?)?, ..value }),
        Err(_) => Some(Decimal { scale: value.scale + power.unsigned_abs(), ..value }),
    }
}

/// A hash of each value's first two significant characters.
fn likeness(record: &[u8]) -> u64 {
    Form::values(record).fold(0, |hash, value| {
        let mut significant = value.iter().copied().filter(|byte| !b"0-.,".contains(byte));
        xxh3_64_with_seed(
            &[significant.next().unwrap_or(0), significant.next().filter(|byte| *byte != b'E').unwrap_or(0)],
            hash,
        )
    })
}

impl Causes {
    pub fn new(form: &Form) -> Self {
        Causes { by_column: vec![Vec::new(); form.columns.len()], ..Causes::default() }
    }

    fn changes<'r>(
        form: &Form,
        [source, target]: [&'r [u8]; 2],
    ) -> impl Iterator<Item = (usize, Damage, [&'r [u8]; 2])> {
        let values = Form::values(source).zip(Form::values(target)).zip(&form.columns).enumerate();
        values
            .filter(|(_, ((old, new), _))| old != new)
            .map(|(at, ((old, new), column))| (at, damage(old, new, &column.kind), [old, new]))
    }

    pub fn changed(&mut self, form: &Form, place: u64, records: [&[u8]; 2]) {
        for (column, damage, values) in Self::changes(form, records) {
            self.add(column, damage, 1, place, values);
        }
    }

    fn add(&mut self, column: usize, damage: Damage, count: u64, place: u64, values: [&[u8]; 2]) {
        let first = || (place, values.map(<[u8]>::to_vec));
        match self.by_column[column].iter_mut().find(|evidence| evidence.damage == damage) {
            Some(known) if place < known.first.0 => (known.count, known.first) = (known.count + count, first()),
            Some(known) => known.count += count,
            None => self.by_column[column].push(Evidence { damage, count, first: first() }),
        }
    }

    pub fn alone(&mut self, side: usize, place: u64, row: u64, record: &[u8]) {
        if side == 0 {
            self.first_missing_row = Some(self.first_missing_row.map_or(row, |first| first.min(row)));
        }
        self.keep(side, likeness(record), place, record);
    }

    fn keep(&mut self, side: usize, likeness: u64, place: u64, record: &[u8]) {
        let kept = &mut self.alone[side];
        if kept.len() < SAMPLE || kept.last().is_some_and(|last| (likeness, place) < (last.0, last.1)) {
            kept.insert((likeness, place, record.to_vec()));
        }
        if kept.len() > SAMPLE {
            kept.pop_last();
        }
    }

    pub fn merge(&mut self, other: Causes) {
        self.doubled += other.doubled;
        self.first_missing_row = self.first_missing_row.into_iter().chain(other.first_missing_row).min();
        for (column, evidence) in other.by_column.into_iter().enumerate() {
            for Evidence { damage, count, first: (place, [old, new]) } in evidence {
                self.add(column, damage, count, place, [&old, &new]);
            }
        }
        for (side, kept) in other.alone.into_iter().enumerate() {
            kept.into_iter().for_each(|(likeness, place, record)| self.keep(side, likeness, place, &record));
        }
    }

    pub fn name(&self, form: &Form, tally: &Tally, source_rows: u64, totals: (Decimal, Decimal)) -> Vec<Finding> {
        // With no key, or with damage in the key, a damaged record is one missing and one extra.
        let (mut all, mut extra) = (self.clone(), self.alone[1].iter().collect::<Vec<_>>());
        for (likeness, place, source) in &self.alone[0] {
            let explained = |target: &&(u64, u64, Vec<u8>)| {
                target.0 == *likeness
                    && Self::changes(form, [source, &target.2]).all(|(_, damage, _)| damage != Damage::Other)
            };
            if let Some(at) = extra.iter().position(explained) {
                all.changed(form, *place, [source, &extra.remove(at).2]);
            }
        }
        let sampled = tally.missing.max(tally.extra) > SAMPLE as u64;
        let mut findings = Vec::new();
        for (at, (column, evidence)) in form.columns.iter().zip(&mut all.by_column).enumerate() {
            evidence.sort_by_key(|evidence| evidence.damage);
            let only = evidence.len() == 1;
            for Evidence { damage, count, first: (place, values) } in evidence.iter() {
                let [old, new] = values.each_ref().map(|value| quoted(&String::from_utf8_lossy(value)));
                let count = format!("{count}{}", if sampled { "+" } else { "" });
                let every = |power| form.amount == Some(at) && only && scaled(totals.0, power) == Some(totals.1);
                let factor = |power: i8| 10u64.pow(power.unsigned_abs().into());
                let finding = match *damage {
                    Damage::LostZeros => say::lost_zeros(&column.name, count, old, new),
                    Damage::Rounded => say::rounded_code(&column.name, count, old, new),
                    Damage::Cut => say::text_cut(&column.name, count, old, new),
                    Damage::Sign if only => say::amount_sign(&column.name, count),
                    Damage::Scale(power @ 1..) if every(power) => say::amounts_larger(&column.name, factor(power)),
                    Damage::Scale(power) if every(power) => say::amounts_smaller(&column.name, factor(power)),
                    _ => continue,
                };
                findings.push(finding.in_record(*place));
            }
        }
        let stops_early =
            tally.extra + tally.changed == 0 && self.first_missing_row == Some(source_rows - tally.missing + 1);
        findings.extend(stops_early.then(|| say::target_short(tally.missing)));
        findings.extend((self.doubled > 0).then(|| say::loaded_twice(self.doubled)));
        findings
    }
}
