//! Reconciles two tables record by record, in flat memory.
//!
//! 1. `buckets` adds each record's hash into a bucket. If every bucket is equal on both sides, so are the tables.
//! 2. `suspects` reads again only the records of buckets that differ, and spills them by key.
//! 3. `compare` cancels equal records and pairs the rest; `causes` names what they have in common.
//! 4. `differences` puts them in file order, and `listing` writes them out.

pub mod buckets;
mod causes;
pub mod compare;
pub mod differences;
pub mod listing;
mod pairing;
mod spill;
pub mod suspects;

use crate::{
    fields::{decimal::Decimal, spelling::DecimalMark},
    findings::{
        Finding, Severity,
        catalogue::{drop, reconcile as say},
        quoted,
    },
    host::{Host, Result, Stage},
    limits,
    plan::profile::{CsvSettings, ReconcileSettings},
    report::{Gap, Match, ReconRow, Reconciliation},
    table::Table,
};
use differences::Differences;
use pairing::Pairing;

/// A table, and what is needed to read and name it.
pub struct Party<'a> {
    pub file: &'a str,
    pub table: &'a Table,
    pub csv: CsvSettings,
}

pub struct Reconciled {
    pub report: Reconciliation,
    pub findings: Vec<Finding>,
    pub differences: Option<Differences>,
}

impl Reconciled {
    /// A reconciliation that could not be done is NG.
    pub fn impossible(target: Option<&str>, why: Finding) -> Self {
        Reconciled {
            report: Reconciliation { target: target.map(str::to_owned), ..Reconciliation::default() },
            findings: vec![why.severity(Severity::Warning)],
            differences: None,
        }
    }
}

pub async fn reconcile(
    host: &dyn Host,
    source: &Party<'_>,
    target: &Party<'_>,
    settings: &ReconcileSettings,
) -> Result<Reconciled> {
    let (pairing, mut findings) = Pairing::new(source, target, settings);
    let complete = !findings.iter().any(|finding| finding.severity == Severity::Warning);
    let bytes = source.table.rows.blob().size + target.table.rows.blob().size;
    host.begin(Stage::Reconcile, source.file, bytes);
    let mut sides = pairing.sides(source, target);
    let hashed = buckets::hash(host, &mut sides).await?;
    let too_large = |finding| Ok(Reconciled::impossible(Some(target.file), finding));
    let Some(totals) = hashed.amounts[0].0.zip(hashed.amounts[1].0) else {
        return too_large(drop::limit_digits(limits::DIGITS));
    };
    let form = pairing.form(source, totals.0.scale);
    if hashed.differs() {
        host.begin(Stage::Reconcile, source.file, bytes);
    }
    let spilled = suspects::gather(host, &sides, &hashed, &form).await?;
    if spilled.largest() > limits::KEY_BYTES {
        spilled.discard(host);
        return too_large(drop::limit_key(limits::KEY_BYTES));
    }
    let (tally, unordered) = compare::compare(host, spilled, &form, hashed.last_records).await?;
    let differences = differences::order(host, unordered, &form).await?;
    if tally.missing + tally.extra + tally.changed > 0 {
        findings.push(say::records_differ(target.file, tally.missing, tally.extra, tally.changed));
    }
    findings.extend(tally.causes.name(&form, &tally, source.table.count, totals));
    for (side, party) in [source, target].into_iter().enumerate() {
        for (at, seen) in hashed.spellings[side].columns.iter().enumerate() {
            let name = &form.columns[at].name;
            findings.extend(
                (seen.unreadable > 0).then(|| say::value_unreadable(name, seen.unreadable, quoted(&seen.example))),
            );
            findings.extend(match sides[side].speller.doubt(at, &hashed.spellings[side]) {
                Ok(mark) => mark.map(|mark| {
                    say::mark_assumed(name, party.file, quoted(if mark == DecimalMark::Point { "." } else { "," }))
                }),
                Err(_) => Some(say::order_unclear(name, party.file)),
            });
        }
    }
    let shown = |amount: Option<Decimal>| amount.map(|amount| amount.shown_at(form.amount_scale()).to_string());
    let row = |item: &str, source: Decimal, target: Decimal, scale: u8| {
        let [left, right, diff] =
            [source, target, source.minus(target)?].map(|figure| figure.shown_at(scale).to_string());
        Some(ReconRow { item: item.to_owned(), source: left, target: right, diff, result: Match::of(source == target) })
    };
    let count = source.table.count;
    let mut rows = vec![row("count", Decimal::whole(count), Decimal::whole(target.table.count), 0)];
    rows.extend(form.amount.map(|_| row("amount", totals.0, totals.1, form.amount_scale())));
    let Some(mut rows) = rows.into_iter().collect::<Option<Vec<_>>>() else {
        return too_large(drop::limit_digits(limits::DIGITS));
    };
    // A record cannot be said to match while one of its columns is missing.
    let matching = if complete { count - tally.missing - tally.changed } else { 0 };
    if rows.iter().all(|row| row.result == Match::Ok) && (matching < count || !complete) {
        rows.extend(
            row("records", Decimal::whole(count), Decimal::whole(matching), 0)
                .map(|row| ReconRow { result: Match::Ng, ..row }),
        );
    }
    let gap = form.amount.and_then(|_| {
        let [missing, extra, changed] = tally.amounts.map(|sum| shown(sum.0));
        Some(Gap { missing: missing?, extra: extra?, changed: changed?, total: shown(totals.0.minus(totals.1))? })
    });
    let result = Match::of(rows.iter().all(|row| row.result == Match::Ok));
    let report = Reconciliation {
        result,
        missing: tally.missing,
        extra: tally.extra,
        changed: tally.changed,
        rows,
        gap,
        ..pairing.describe(source, target, &tally.by_column)
    };
    Ok(Reconciled { report, findings, differences: Some(differences) })
}
