//! Decides which columns are compared with which, as what type, and which are the key and the amount.

use super::{Party, buckets::Side};
use crate::{
    findings::{Finding, catalogue::reconcile as say, list},
    frame::dialect::Header,
    frame::scan,
    plan::{profile::ReconcileSettings, words},
    report::{ComparedColumn, Reconciliation},
    table::{
        Column, ColumnType, Origin, Table,
        speller::{END, Speller, UNREADABLE},
    },
};
use serde::{Deserialize, Serialize};

pub struct Pairing {
    /// The source's column, the target's, and the type. The key's columns come first.
    pairs: Vec<(usize, usize, ColumnType)>,
    keys: usize,
    amount: Option<usize>,
    ignored: Vec<usize>,
}

/// How a spelled record is made up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Form {
    pub columns: Vec<Column>,
    /// How many of the first columns are the key.
    pub keys: usize,
    pub amount: Option<usize>,
}

impl Form {
    pub fn values(record: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut rest = record;
        std::iter::from_fn(move || {
            let (value, after) = rest.split_at(scan::find(rest, END)?);
            rest = &after[1..];
            Some(value)
        })
    }

    /// The bytes of a record's key. With no key, the record is its own.
    pub fn key<'r>(&self, record: &'r [u8]) -> &'r [u8] {
        let end = self
            .keys
            .checked_sub(1)
            .and_then(|last| record.iter().enumerate().filter(|(_, byte)| **byte == END).nth(last));
        end.map_or(record, |(end, _)| &record[..end])
    }

    pub fn amount_scale(&self) -> u8 {
        self.amount.map_or(0, |amount| self.scale(amount))
    }

    fn scale(&self, column: usize) -> u8 {
        if let ColumnType::Number { scale } = self.columns[column].kind { scale } else { 0 }
    }

    /// A value for people: a number has the source's decimals again, and what could not be read is as it was written.
    pub fn show<'v>(&self, column: usize, value: &'v [u8]) -> std::borrow::Cow<'v, [u8]> {
        match value {
            [first, rest @ ..] if UNREADABLE.contains(first) => rest.into(),
            _ if self.scale(column) == 0 => value.into(),
            _ => crate::fields::decimal::Decimal::parse(value)
                .map_or(value.into(), |number| number.shown_at(self.scale(column)).to_string().into_bytes().into()),
        }
    }
}

fn has_header(table: &Table, header: Header) -> bool {
    matches!(&table.rows.origin, Origin::Delimited(dialect) if dialect.header == header)
}

/// A first row that may be a record is left out of the comparison, so something must show that nothing is lost by that:
/// the profile uses its names, they are those of a sure header, or both files have the very same row.
fn hidden_rows(
    parties: [&Party; 2],
    pairs: &[(usize, usize, ColumnType)],
    settings: &ReconcileSettings,
) -> Vec<Finding> {
    let [own, other] = parties.map(|party| party.table);
    let is_sure = |table| !has_header(table, Header::Doubtful) && !has_header(table, Header::Absent);
    let same_row = pairs.iter().all(|pair| own.columns()[pair.0].name == other.columns()[pair.1].name);
    let renamed = || settings.columns.iter().flatten();
    let lists = settings.key.iter().chain(&settings.ignore).flatten().chain(&settings.amount);
    let names: Vec<&String> = lists
        .chain(settings.types.iter().flatten().map(|(name, _)| name))
        .chain(renamed().flat_map(|(own, theirs)| [own, theirs]))
        .collect();
    let hides = |party: &&Party| {
        let is_named = names.iter().any(|name| party.table.column(name).is_some());
        has_header(party.table, Header::Doubtful) && !is_named && !is_sure(own) && !is_sure(other) && !same_row
    };
    parties.into_iter().filter(hides).map(|party| say::header_unclear(party.file)).collect()
}

impl Pairing {
    pub fn new(source: &Party, target: &Party, settings: &ReconcileSettings) -> (Pairing, Vec<Finding>) {
        let (own, other, mut findings) = (source.table.columns(), target.table.columns(), Vec::new());
        let mut named = |key: &str, name: &String| {
            findings.extend(source.table.column(name).is_none().then(|| say::column_unknown(name, key)));
            source.table.column(name)
        };
        let keys: Vec<usize> = settings.key.iter().flatten().filter_map(|name| named("key", name)).collect();
        let stated_amount = settings.amount.as_ref().map(|name| named("amount", name));
        let renamed: Vec<_> = settings
            .columns
            .iter()
            .flatten()
            .filter_map(|(name, theirs)| Some((named("columns", name)?, theirs)))
            .collect();
        let typed: Vec<_> = settings
            .types
            .iter()
            .flatten()
            .filter_map(|(name, kind)| Some((named("types", name)?, ColumnType::named(kind)?)))
            .collect();
        // Ignoring a column that only the target has is harmless.
        let mut ignored: Vec<usize> =
            settings.ignore.iter().flatten().filter_map(|name| source.table.column(name)).collect();
        ignored.retain(|column| !keys.contains(column) && stated_amount != Some(Some(*column)));
        let amount = stated_amount
            .unwrap_or(source.table.amount.or_else(|| usual_amount(source.table)))
            .filter(|amount| !ignored.contains(amount));
        let by_place =
            [source, target].iter().any(|party| has_header(party.table, Header::Absent)) && own.len() == other.len();
        let mut pairs: Vec<(usize, usize, ColumnType)> = Vec::new();
        let mut order: Vec<usize> = (0..own.len()).filter(|column| !ignored.contains(column)).collect();
        order.sort_by_key(|column| keys.iter().position(|key| key == column).unwrap_or(usize::MAX));
        for column in order {
            let name = &own[column].name;
            let wanted = renamed.iter().find(|(renamed, _)| *renamed == column).map(|(_, theirs)| *theirs);
            let found = words::find_all(other.iter().map(|column| column.name.as_str()), wanted.unwrap_or(name));
            let namesakes: Vec<usize> = (0..own.len()).filter(|&at| own[at].name == *name).collect();
            let theirs = match found[..] {
                _ if by_place && wanted.is_none() => column,
                [only] => only,
                [] if wanted.is_none() && !keys.contains(&column) && source.table.is_unused(column) => continue,
                // Columns of one name pair in their order, when both sides have as many.
                [_, ..] if found.len() == namesakes.len() => found[namesakes.partition_point(|&at| at < column)],
                _ => {
                    findings.push(if found.is_empty() {
                        say::column_missing(name, target.file)
                    } else {
                        say::column_repeated(name, target.file)
                    });
                    continue;
                }
            };
            let kind = typed.iter().find(|(typed, _)| *typed == column).map_or(&own[column].kind, |(_, kind)| kind);
            let is_number = amount == Some(column) && !matches!(kind, ColumnType::Number { .. });
            pairs.push((column, theirs, if is_number { ColumnType::NUMBER } else { kind.clone() }));
        }
        if pairs.is_empty() && findings.is_empty() {
            findings.push(say::no_table(source.file));
        }
        findings.extend(hidden_rows([source, target], &pairs, settings));
        let unused: Vec<_> =
            (0..other.len()).filter(|&at| !pairs.iter().any(|pair| pair.1 == at)).map(|at| &other[at].name).collect();
        findings.extend((!unused.is_empty()).then(|| say::column_extra(list(unused))));
        for party in [source, target] {
            if let Origin::Records { beside, .. } = &party.table.rows.origin {
                findings.extend(
                    (!beside.is_empty()).then(|| say::table_extra(&party.table.name, party.file, list(beside))),
                );
            }
        }
        let (keys, amount) = (
            pairs.iter().filter(|pair| keys.contains(&pair.0)).count(),
            pairs.iter().position(|pair| Some(pair.0) == amount),
        );
        (Pairing { pairs, keys, amount, ignored }, findings)
    }

    pub fn sides<'t>(&self, source: &Party<'t>, target: &Party<'t>) -> [Side<'t>; 2] {
        let trim = source.table.rows.is_padded() || target.table.rows.is_padded();
        let own = self.pairs.iter().map(|(column, _, kind)| (*column, kind.clone())).collect();
        let other = self.pairs.iter().map(|(_, column, kind)| (*column, kind.clone())).collect();
        [
            Side {
                table: source.table,
                speller: Speller::new(source.table, own, &source.csv, trim),
                amount: self.amount,
            },
            Side {
                table: target.table,
                speller: Speller::new(target.table, other, &target.csv, trim).for_target(),
                amount: self.amount,
            },
        ]
    }

    /// `seen_scale` is the most decimals of any amount, which is the scale of a source without types.
    pub fn form(&self, source: &Party, seen_scale: u8) -> Form {
        let column = |(at, (column, _, kind)): (usize, &(usize, usize, ColumnType))| {
            let kind = match kind {
                ColumnType::Number { scale } if self.amount == Some(at) => {
                    ColumnType::Number { scale: seen_scale.max(*scale) }
                }
                kind => kind.clone(),
            };
            Column { name: source.table.columns()[*column].name.clone(), kind }
        };
        Form { columns: self.pairs.iter().enumerate().map(column).collect(), keys: self.keys, amount: self.amount }
    }

    /// What was compared and what was not.
    pub fn describe(&self, source: &Party, target: &Party, changed: &[u64]) -> Reconciliation {
        let [own, other] = [source, target]
            .map(|party| party.table.columns().iter().map(|column| column.name.clone()).collect::<Vec<_>>());
        let compared = self.pairs.iter().zip(changed).map(|((column, theirs, kind), &changed)| ComparedColumn {
            source: own[*column].clone(),
            target: other[*theirs].clone(),
            kind: kind.name().to_owned(),
            changed,
        });
        Reconciliation {
            target: Some(target.file.to_owned()),
            table: Some(source.table.name.clone()),
            key: self.pairs[..self.keys].iter().map(|pair| own[pair.0].clone()).collect(),
            amount: self.amount.map(|amount| own[self.pairs[amount].0].clone()),
            compared: compared.collect(),
            ignored: self.ignored.iter().map(|&column| own[column].clone()).collect(),
            source_columns: own.clone(),
            target_columns: other.clone(),
            ..Reconciliation::default()
        }
    }
}

/// A layout with no trailer totals nothing, but may have one number that is named as an amount.
fn usual_amount(table: &Table) -> Option<usize> {
    let is_amount = |at: &usize| {
        matches!(table.columns()[*at].kind, ColumnType::Number { .. }) && words::is_amount(&table.columns()[*at].name)
    };
    match (0..table.columns().len()).filter(is_amount).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}
