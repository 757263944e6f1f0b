//! Reconciliation, record by record.

mod causes;
mod naive;
mod sources;
mod spellings;

use crate::support::{Files, Ran};
use tallyline::report::{Match, Reconciliation};

const LAYOUT: &str = "## Data\n|field|type|\n|-|-|\n|ID|X(5)|\n|NAME|X(4)|\n|DAY|DATE(8)|\n|AMT|NUM(7,2)|\n";
const SOURCE: &str = "00001Ann 202609010123450\n00002Bo  20260914-000030\n00003Cy  202609150002000\n";
const TARGET: &str = "ID,NAME,DAY,AMT\n00001,Ann,20260901,1234.50\n00002,Bo,20260914,-0.30\n00003,Cy,20260915,20.00\n";
const KEY: &str = "key = ['ID']";

/// The typed source against a CSV, with these lines under `[reconcile]`.
fn against(target: &str, settings: &str) -> Files {
    let files = Files::default().with("layout.md", LAYOUT).with("x.dat", SOURCE).with("x.ok", "");
    files.with("x.csv", target).with("tallyline.toml", format!("[reconcile]\n{settings}"))
}

/// Two files that the profile pairs.
fn pair([source, target]: [(&str, &[u8]); 2], settings: &str) -> Files {
    let profile = format!("[reconcile]\nsource = '{}'\ntarget = '{}'\n{settings}", source.0, target.0);
    Files::default().with(source.0, source.1).with(target.0, target.1).with("tallyline.toml", profile)
}

fn two_csvs(source: &str, target: &str, settings: &str) -> Files {
    pair([("a.csv", source.as_bytes()), ("b.csv", target.as_bytes())], settings)
}

fn reconciliation(ran: &Ran) -> &Reconciliation {
    let found = ran.report.files.iter().find_map(|file| file.reconciliation.as_ref());
    found.unwrap_or_else(|| panic!("{:#?}", ran.report.lines()))
}

#[track_caller]
fn assert_ok(files: &Files) -> Ran {
    let ran = files.run();
    assert_eq!((reconciliation(&ran).result, ran.report.exit_status()), (Match::Ok, 0), "{:#?}", ran.report.lines());
    ran
}

/// The result is NG, with this many missing, extra and changed records.
#[track_caller]
fn assert_ng(files: &Files, counts: [u64; 3]) -> Ran {
    let ran = files.run();
    let &Reconciliation { result, missing, extra, changed, .. } = reconciliation(&ran);
    assert_eq!(
        (result, [missing, extra, changed], ran.report.exit_status()),
        (Match::Ng, counts, 1),
        "{:#?}",
        ran.report.lines()
    );
    ran
}

/// A drop that shows each rule of this topic.
pub fn rule_fixtures() -> Vec<(&'static str, Files)> {
    let edited = |old, new| against(&TARGET.replace(old, new), KEY);
    let amounts = |target| two_csvs("ID,AMT\n1,2.50\n2,7\n", target, "key = ['ID']\namount = 'AMT'");
    vec![
        ("records-differ", edited("Ann", "Eve")),
        ("target-missing", against("", "").without("x.csv")),
        ("target-failed", edited("Ann", "Ann,Eve")),
        ("column-missing", edited("NAME", "WHO")),
        ("header-unclear", two_csvs("Ann,\nBo,5\n", "Bo,5\nCy,6\n", "")),
        ("column-extra", amounts("ID,AMT,NOTE\n1,2.50,a\n2,7,b\n")),
        ("table-extra", sources::payroll(sources::PAYROLL)),
        ("value-unreadable", edited("20.00", "n/a")),
        ("spelling-unclear", amounts("ID,AMT\n1,2.500\n2,7\n")),
        ("excel-damage", edited("00002", "2")),
        ("text-cut", edited("Ann", "An")),
        ("target-short", amounts("ID,AMT\n1,2.50\n")),
        ("loaded-twice", amounts("ID,AMT\n1,2.50\n2,7\n2,7\n")),
        ("amount-scale", amounts("ID,AMT\n1,250\n2,700\n")),
        ("amount-sign", amounts("ID,AMT\n1,-2.50\n2,-7\n")),
    ]
}

#[test]
fn each_rule_fixture_shows_its_rule() {
    for (rule, files) in rule_fixtures() {
        assert!(files.check().rules().contains(&rule), "{rule}");
    }
}
