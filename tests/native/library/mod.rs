//! The step API, and the typed outputs as this crate's own reader sees them. `tests/tables` reads them with others.

use crate::support::{Files, seeded, today};
use proptest::prelude::*;
use tallyline::{
    Date, OutputKind,
    host::{Error, Memory},
    report::Verdict,
    step::{Checked, Step, Value},
};

const TYPED: [OutputKind; 2] = [OutputKind::Parquet, OutputKind::Xlsx];

fn checked(files: &Files, chunk: usize) -> Checked {
    let mut step = Step::new(today());
    for (name, bytes) in &files.0 {
        step.add(name, []);
        bytes.chunks(chunk).for_each(|chunk| _ = step.append(name, chunk));
    }
    step.run().unwrap()
}

#[test]
fn a_step_gives_the_same_result_as_any_host() {
    for (folder, accepted) in [("good", true), ("broken", false), ("x12", true)] {
        let files = Files::fixture(folder);
        let (mut checked, ran) = (checked(&files, 7), files.run());
        assert_eq!((checked.report(), checked.is_accepted()), (&ran.report, accepted));
        assert_eq!(checked.findings().map(|(_, finding)| finding.rule.as_str()).collect::<Vec<_>>(), ran.rules());
        assert_eq!(checked.outputs(&OutputKind::DEFAULT).unwrap(), ran.tree);
    }
}

#[test]
fn rows_are_typed_and_linked() {
    let checked = checked(&Files::fixture("x12"), 100);
    let tables = checked.tables("REMIT_20260914.835");
    let counts: Vec<_> = tables.iter().map(|table| (table.name(), table.count())).collect();
    assert_eq!(
        counts,
        [("payments", 1), ("claims", 4), ("services", 4), ("adjustments", 8), ("provider_adjustments", 2)]
    );
    let row = tables[2].rows().nth(2).unwrap().unwrap();
    let value = |name| &row.values[tables[2].columns().iter().position(|column| *column == name).unwrap()];
    assert_eq!((row.number, row.record, row.parent), (3, 33, Some(2)));
    assert_eq!(value("procedure_code"), &Value::Text("29881".into()));
    assert_eq!(value("payment_amount"), &Value::Number("1230.00".into()));
    assert_eq!(value("service_date"), &Value::Date(Date::new(2026, 9, 3).unwrap()));
    assert_eq!(value("allowed_amount"), &Value::Null);
}

#[test]
fn a_failed_file_gives_no_table() {
    let mut checked = checked(&Files::default().with("a.csv", "id,n\n1,2\n3\n4,5\n"), 100);
    assert_eq!((checked.verdict("a.csv"), checked.verdict("b.csv")), (Some(Verdict::Failed), None));
    assert!(checked.tables("a.csv").is_empty());
    assert!(matches!(checked.output("files/a.csv/rows.parquet"), Err(Error::Unknown(_))));
    assert!(!checked.outputs(&TYPED).unwrap().keys().any(|path| path.contains("rows")));
}

#[test]
fn an_empty_step_is_not_accepted() {
    assert!(!Step::new(today()).run().unwrap().is_accepted());
}

#[test]
fn typed_outputs_have_the_same_bytes_however_the_file_is_read() {
    for files in [Files::fixture("good"), Files::fixture("x12")] {
        let whole = files.run_on(&Memory::default(), &TYPED);
        assert!([".parquet", ".xlsx"].iter().all(|end| whole.tree.keys().any(|path| path.ends_with(end))));
        assert!(whole == files.run_on(&Memory::splitting(13, 100), &TYPED));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_text_comes_back_from_a_workbook(text in "a[ -~\t\n\u{1}é한\u{FFFF}😀]{0,30}(_x0041_)?z") {
        let csv = format!("id,note\n1,\"{}\"\n2,b\n", text.replace('"', "\"\""));
        let workbook = checked(&Files::default().with("a.csv", csv), 100).output("files/a.csv/rows.xlsx").unwrap();
        let again = checked(&Files::default().with("a.xlsx", workbook), 1 << 20);
        prop_assert_eq!(&again.tables("a.xlsx")[0].rows().next().unwrap().unwrap().values[3], &Value::Text(text));
    }

    #[test]
    fn arbitrary_bytes_are_a_result_and_never_an_error(
        bytes in prop::collection::vec(any::<u8>(), 0..300),
        name in prop::sample::select(&["a.csv", "a.json", "a.xml", "a.xlsx", "a.835", "a.dat.gz"][..]),
    ) {
        let mut checked = checked(&Files::default().with(name, bytes), 100);
        prop_assert_ne!(checked.verdict(name), Some(Verdict::Passed));
        prop_assert!(checked.outputs(&TYPED).unwrap().contains_key("report.json"));
    }
}
