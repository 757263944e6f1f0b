//! After any edits, the differences are those of a naive comparison.

use super::*;
use crate::support::seeded;
use pollster::block_on;
use proptest::{prelude::*, sample::Index};
use std::collections::BTreeMap;
use tallyline::{
    OutputKind,
    host::Memory,
    report::{Difference, DifferenceKind},
};

/// Two codes, a text, and an amount in cents.
type Row = (u8, u8, &'static str, i64);

const KEYS: [&str; 4] = ["", "'A'", "'A', 'B'", "'A', 'B', 'TEXT'"];

/// Few values, so that keys and whole records repeat.
fn row() -> impl Strategy<Value = Row> {
    (
        0..25u8,
        0..2u8,
        prop::sample::select(&["", "x", "xy", "é,\"", "a\nb"][..]),
        prop_oneof![-2..3i64, -99_999..99_999i64],
    )
}

fn money(cents: i64) -> String {
    format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}

fn cents(money: &str) -> i64 {
    (money.parse::<f64>().unwrap() * 100.0).round() as i64
}

fn cells(row: &Row) -> Vec<String> {
    vec![row.0.to_string(), row.1.to_string(), row.2.to_owned(), money(row.3)]
}

fn files(source: &[Row], target: &[Row], keys: usize) -> Files {
    let [source, target] = [source, target].map(|rows| {
        let mut writer = csv::Writer::from_writer(b"A,B,TEXT,AMT\n".to_vec());
        rows.iter().for_each(|row| writer.write_record(cells(row)).unwrap());
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    });
    two_csvs(&source, &target, &format!("amount = 'AMT'\nkey = [{}]\n[csv]\nheader = true", KEYS[keys]))
}

/// The rows that no equal row of the other side cancels.
fn unmatched(own: &[Row], other: &[Row]) -> Vec<Vec<String>> {
    let mut left = own.to_vec();
    for row in other {
        left.iter().position(|own| own == row).map(|at| left.remove(at));
    }
    let mut left: Vec<_> = left.iter().map(cells).collect();
    left.sort();
    left
}

/// The run's report, its differences, and `differences.csv`, once paging and filters have agreed with the whole list.
fn differences(files: &Files, host: &Memory) -> (Reconciliation, Vec<Difference>, Vec<u8>) {
    let mut run = block_on(tallyline::check(host, &files.request(host))).unwrap();
    let page =
        |kind, column, first, count| block_on(run.differences(host, "a.csv", kind, column, first, count)).unwrap();
    let all = page(None, None, 0, usize::MAX).0;
    let kinds = [None, Some(DifferenceKind::Missing), Some(DifferenceKind::Extra), Some(DifferenceKind::Changed)];
    for (kind, column) in kinds.into_iter().flat_map(|kind| [None, Some(3)].map(|column| (kind, column))) {
        let is_wanted = |it: &&Difference| {
            kind.is_none_or(|kind| it.kind == kind) && column.is_none_or(|at| it.changed.contains(&at))
        };
        let wanted: Vec<_> = all.iter().filter(is_wanted).cloned().collect();
        for first in [0, wanted.len() / 2, wanted.len().saturating_sub(2), 2046] {
            let expected = wanted.iter().skip(first).take(5).cloned().collect();
            assert_eq!(page(kind, column, first as u64, 5), (expected, wanted.len() as u64));
        }
    }
    let tree = block_on(run.tree(host, &[OutputKind::Recon], &|_| None)).unwrap();
    let listing = tree.files.into_iter().find(|(path, _)| path.ends_with("differences.csv")).unwrap().1;
    (run.report().files[0].reconciliation.clone().unwrap(), all, host.bytes(listing).unwrap())
}

fn assert_naive(source: &[Row], target: &[Row], keys: usize, host: &Memory) -> Vec<Difference> {
    let (report, all, listing) = differences(&files(source, target, keys), host);
    let left = [unmatched(source, target), unmatched(target, source)];
    for (side, rows) in [source, target].into_iter().enumerate() {
        let of_side = |it: &Difference| {
            Some(([it.source_record, it.target_record][side]?, [&it.source, &it.target][side].clone()))
        };
        let placed: BTreeMap<u64, Vec<String>> = all.iter().filter_map(of_side).collect();
        assert!(placed.iter().all(|(&record, values)| *values == cells(&rows[record as usize - 2])));
        let mut listed: Vec<_> = placed.into_values().collect();
        listed.sort();
        assert_eq!(listed, left[side]);
    }
    let mut by_key = BTreeMap::<_, [u64; 2]>::new();
    (0..2).for_each(|side| left[side].iter().for_each(|row| by_key.entry(&row[..keys]).or_default()[side] += 1));
    let changed: u64 = by_key.values().filter(|_| keys > 0).map(|[own, other]| own.min(other)).sum();
    let counts = [left[0].len() as u64 - changed, left[1].len() as u64 - changed, changed];
    assert_eq!([report.missing, report.extra, report.changed], counts);
    assert_eq!((all.len() as u64, report.result == Match::Ok), (counts.iter().sum(), all.is_empty()));

    let (mut amounts, mut lines) = ([0; 3], csv::Reader::from_reader(&listing[..]).into_records());
    for it in &all {
        let differing: Vec<_> =
            (0..it.source.len().min(it.target.len())).filter(|&at| it.source[at] != it.target[at]).collect();
        assert!(it.changed == differing && differing.iter().all(|&at| at >= keys));
        let amount = |values: &[String]| values.last().map_or(0, |amount| cents(amount));
        amounts[it.kind as usize] += amount(&it.source) - amount(&it.target);
        let names: Vec<_> = differing.iter().map(|&at| ["A", "B", "TEXT", "AMT"][at]).collect();
        let [own, other] =
            [it.source_record, it.target_record].map(|at| at.map(|at| at.to_string()).unwrap_or_default());
        let values =
            (0..4).flat_map(|at| [&it.source, &it.target].map(|side| side.get(at).cloned().unwrap_or_default()));
        let line = [format!("{:?}", it.kind).to_lowercase(), own, other, names.join(" ")].into_iter().chain(values);
        assert_eq!(lines.next().unwrap().unwrap(), line.collect::<Vec<_>>());
    }
    assert!(lines.next().is_none());
    let (gap, total) = (report.gap.unwrap(), |rows: &[Row]| rows.iter().map(|row| row.3).sum::<i64>());
    assert_eq!([&gap.missing, &gap.extra, &gap.changed].map(|amount| cents(amount)), amounts);
    assert_eq!([cents(&gap.total), amounts.iter().sum()], [total(source) - total(target); 2]);
    assert_eq!(gap.total, report.rows[1].diff);
    all
}

fn shuffled() -> impl Strategy<Value = (Vec<Row>, Vec<Row>)> {
    prop::collection::vec(row(), 1..50).prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_table_reconciles_with_its_own_shuffle((source, target) in shuffled(), keys in 0..4usize, job in 20..900u64) {
        let ran = files(&source, &target, keys).run_on(&Memory::splitting(31, job), &[]);
        prop_assert_eq!(reconciliation(&ran).result, Match::Ok);
    }

    #[test]
    fn the_differences_are_those_of_a_naive_comparison(
        (source, mut target) in shuffled(),
        edits in prop::collection::vec((0..5, any::<Index>(), row()), 0..25),
        keys in 0..4usize,
        (chunk, job) in (1..100usize, 10..80u64),
    ) {
        for (edit, at, row) in edits {
            let at = at.index(target.len());
            match edit {
                0 if target.len() > 1 => _ = target.remove(at),
                1 => target.push(target[at]),
                2 => target[at].3 = row.3,
                3 => target[at].2 = row.2,
                _ => target.insert(at, row),
            }
        }
        let whole = assert_naive(&source, &target, keys, &Memory::default());
        prop_assert_eq!(&assert_naive(&source, &target, keys, &Memory::splitting(chunk, job)), &whole);
        // The order of the target never changes which records pair.
        target.reverse();
        let pairs = |all: Vec<Difference>| {
            let mut pairs: Vec<_> = all.into_iter().map(|it| (it.source, it.target)).collect();
            pairs.sort();
            pairs
        };
        prop_assert_eq!(pairs(assert_naive(&source, &target, keys, &Memory::default())), pairs(whole));
    }
}

#[test]
fn pages_cross_from_block_to_block() {
    let rows = |text| (0..2100).map(|at| ((at % 200) as u8, 0, text, at + 1)).collect::<Vec<Row>>();
    assert_eq!(assert_naive(&rows("x"), &rows("xy")[50..], 1, &Memory::default()).len(), 2100);
}
