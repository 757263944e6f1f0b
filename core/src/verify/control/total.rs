//! Adds up the field that a control file's total is about.

use crate::{
    fields::decimal::Sum,
    frame::Part,
    host::{Blob, Host, Job, Result, run_jobs},
    plan::{profile::Profile, words},
    table::{
        ColumnType, Lines, Rows, Visit,
        speller::{Speller, Spelling},
    },
    verify::Verified,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The field's name, its total and how many of its values are no numbers. `None` means that no one field is meant.
pub async fn find(
    host: &dyn Host,
    verified: &Verified,
    key: &str,
    profile: &Profile,
) -> Result<Option<(String, Sum, u64)>> {
    let stated = profile.control().amount;
    let pick = |names: Vec<&str>, usual: Option<usize>| {
        let only = |test: &dyn Fn(&str) -> bool| match (0..names.len())
            .filter(|&at| test(names[at]))
            .collect::<Vec<_>>()[..]
        {
            [only] => Some(only),
            _ => None,
        };
        let generic = (words::is_only_total(key) || words::is_amount(key)) && !words::has_any(key, "hash");
        match &stated {
            Some(stated) => words::find(names.iter().copied(), stated),
            None => only(&|name| !words::is_only_total(name) && words::mentions(key, name))
                .or_else(|| usual.or_else(|| only(&words::is_amount)).filter(|_| generic)),
        }
    };
    let Some(table) = verified.tables.iter().find(|table| table.main) else {
        return Ok(pick(verified.amounts.iter().map(|(name, ..)| name.as_str()).collect(), None)
            .map(|at| verified.amounts[at].clone()));
    };
    let reconciled = profile.reconcile.as_ref().and_then(|reconcile| table.column(reconcile.amount.as_ref()?));
    let Some(column) =
        pick(table.columns().iter().map(|column| column.name.as_str()).collect(), table.amount.or(reconciled))
    else {
        return Ok(None);
    };
    let mut speller = Speller::new(table, vec![(column, ColumnType::NUMBER)], &profile.csv(), true);
    loop {
        let jobs = table.parts.iter().map(|part| Summing {
            rows: table.rows.clone(),
            speller: speller.clone(),
            column,
            part: part.clone(),
        });
        let (mut sum, mut spelling) = (Sum::default(), Spelling::new(&speller));
        for (more, seen) in run_jobs(host, jobs).await? {
            sum.merge(more);
            spelling.merge(seen);
        }
        if !speller.settle(&spelling) {
            return Ok(Some((table.columns()[column].name.clone(), sum, spelling.columns[0].unreadable)));
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Summing {
    rows: Arc<Rows>,
    speller: Speller,
    column: usize,
    part: Part,
}

impl Job for Summing {
    const NAME: &'static str = "sum";
    type Done = (Sum, Spelling);

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Self::Done> {
        let (mut sum, mut spelling, mut value) = (Sum::default(), Spelling::new(&self.speller), Vec::new());
        let (mut scan, mut lines) = (self.rows.scan(host, &self.part), Lines::default());
        let mut visit = |found: Visit| match found {
            Visit::Row(row) => {
                value.clear();
                self.speller.spell(row, &mut value, &mut spelling, Some(0)).into_iter().for_each(|it| sum.add(it));
            }
            Visit::Batch(batch) => sum.merge(
                (batch.sum(self.column))
                    .unwrap_or_else(|| self.speller.spell_batch(batch, &mut lines, &mut spelling, Some(0))),
            ),
        };
        while scan.next_batches(&mut visit).await? {}
        Ok((sum, spelling))
    }
}
