//! Compares a group's declared control figures with those computed from its records.

use crate::{
    fields::decimal::{Decimal, add_units},
    findings::{
        Findings, Place,
        catalogue::{drop, fixed as say},
    },
    layout::{Formula, Layout, Role, Rule},
    limits,
    report::{Agreement, Figure},
};
use serde::{Deserialize, Serialize};

/// A running count or sum over the whole file. A group's figure is what it gained while the group was open.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub units: i128,
    /// Values that could not be added. Each has a finding, so a figure that spans one is not judged.
    pub unread: u64,
}

/// A figure as a header or trailer states it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Declared {
    pub kind: usize,
    pub check: usize,
    /// `None` is unreadable, and `Some(None)` blank.
    pub value: Option<Option<Decimal>>,
    pub place: Place,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Figures {
    pub list: Vec<Figure>,
    pub omitted: u64,
    /// Some figure agreed: one of the file itself, or one of any group.
    pub file_agrees: bool,
    pub any_agrees: bool,
}

pub enum Trouble {
    Unread,
    Overflow,
}

pub fn compute(formula: &Formula, total: &impl Fn(usize) -> Result<Decimal, Trouble>) -> Result<Decimal, Trouble> {
    let whole = |inner: &Formula, divisor: i128| {
        let value = compute(inner, total)?;
        Ok((value, Decimal::whole(divisor).at_scale(value.scale).ok_or(Trouble::Overflow)?.units))
    };
    match formula {
        Formula::Constant(value) => Ok(*value),
        Formula::Total(id) => total(*id),
        Formula::Abs(inner) => Ok(compute(inner, total)?.abs()),
        Formula::Plus(a, b) => compute(a, total)?.plus(compute(b, total)?).ok_or(Trouble::Overflow),
        Formula::Minus(a, b) => compute(a, total)?.minus(compute(b, total)?).ok_or(Trouble::Overflow),
        Formula::Mod(inner, divisor) => {
            whole(inner, *divisor).map(|(value, units)| Decimal { units: value.units % units, ..value })
        }
        Formula::Blocks(inner, divisor) => {
            whole(inner, *divisor).map(|(value, units)| Decimal::whole(-(-value.units).div_euclid(units)))
        }
    }
}

impl Figures {
    /// Judges one figure. `opening` holds the totals of the group's rules as they stood when it opened.
    pub fn judge(
        &mut self,
        layout: &Layout,
        declared: &Declared,
        totals: &[Tally],
        opening: &[Tally],
        findings: &mut Findings,
    ) {
        let kind = &layout.kinds[declared.kind];
        let (check, group) = (&kind.checks[declared.check], &layout.groups[kind.group]);
        let name = &kind.fields[check.field].name;
        let total = |id: usize| {
            let before = group.totals.iter().position(|&used| used == id).map(|at| opening[at]).unwrap_or_default();
            let units = add_units(totals[id].units, -before.units).ok_or(Trouble::Overflow)?;
            if totals[id].unread > before.unread {
                Err(Trouble::Unread)
            } else {
                Ok(Decimal { units, scale: layout.totals[id] })
            }
        };
        let (computed, counts) = match &check.rule {
            Rule::Figure { formula, counts } => (compute(formula, &total), *counts),
            _ => (Err(Trouble::Unread), false),
        };
        let mut fault = |finding: crate::findings::Finding| {
            findings.push(finding.at(declared.place));
            Agreement::Differs
        };
        let result = match (declared.value, &computed) {
            (_, Err(Trouble::Overflow)) => fault(drop::limit_digits(limits::DIGITS)),
            (Some(Some(value)), Ok(computed)) if value == *computed => Agreement::Agrees,
            (None, _) | (_, Err(Trouble::Unread)) => Agreement::NotChecked,
            (Some(None), _) if check.or_blank => Agreement::NotChecked,
            (Some(Some(value)), _) if check.or_zero && value.units == 0 => Agreement::NotChecked,
            (Some(None), Ok(computed)) => {
                fault(if counts { say::blank_count(name, computed) } else { say::blank_total(name, computed) })
            }
            (Some(Some(value)), Ok(computed)) => {
                let difference = computed
                    .minus(value)
                    .map_or(String::new(), |gap| format!("{}{gap}", if gap.units > 0 { "+" } else { "" }));
                fault(if counts {
                    say::trailer_count(name, value, computed, difference)
                } else {
                    say::trailer_total(name, value, computed, difference)
                })
            }
        };
        self.any_agrees |= result == Agreement::Agrees;
        self.file_agrees |= result == Agreement::Agrees && kind.group == 0;
        // Figures of single records, such as an entry's count of addenda, would crowd out those of the groups.
        if kind.role == Role::Data {
            return;
        }
        if kind.group > 0 && self.list.len() >= limits::FIGURES {
            self.omitted += 1;
            return;
        }
        self.list.push(Figure {
            group: group.name.clone(),
            record: Some(declared.place.record),
            field: name.clone(),
            rule: check.text.clone(),
            declared: declared.value.flatten().map(|value| value.to_string()),
            computed: computed.ok().map(|value| value.to_string()),
            result,
        });
    }

    pub fn append(&mut self, later: Figures, records_before: u64) {
        let room = limits::FIGURES.saturating_sub(self.list.len());
        self.omitted += later.omitted + later.list.len().saturating_sub(room) as u64;
        let shift = |figure: Figure| Figure { record: figure.record.map(|record| record + records_before), ..figure };
        self.list.extend(later.list.into_iter().take(room).map(shift));
        self.any_agrees |= later.any_agrees;
    }
}
