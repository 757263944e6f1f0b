//! Keeps the layout's running totals while a file is written, and works out its formulas.

use crate::{
    fields::decimal::{Decimal, Sum},
    frame::{
        Cursor,
        fixed::{Reader, Record},
    },
    layout::{Add, Formula},
    verify::fixed::{Trouble, compute},
};

#[derive(Clone)]
pub struct Totals(pub Vec<Sum>);

impl Totals {
    /// Makes those of a record's additions that are `wanted`.
    #[inline]
    pub fn add(&mut self, reader: &Reader, record: &Record, cursor: &Cursor, wanted: impl Fn(&Add) -> bool) {
        for add in record.kind.adds.iter().filter(|add| wanted(add) && reader.all_hold(&add.when, record, cursor)) {
            let value = add.field.map_or(Some(Decimal::whole(1)), |field| reader.number(record, field).ok().flatten());
            self.0[add.total]
                .add(value.map_or(Decimal::default(), |value| if add.absolute { value.abs() } else { value }));
        }
    }

    /// A formula over what the totals have gained since `opening`, unless it has too many digits.
    pub fn compute(&self, formula: &Formula, opening: &Totals) -> Option<Decimal> {
        let gained = |id: usize| self.0[id].0?.minus(opening.0[id].0?);
        compute(formula, &|id| gained(id).ok_or(Trouble::Overflow)).ok()
    }
}
