//! The layout to edit, its preview, and a file's settings.

use super::{Bench, ORDERS};
use crate::support::Files;
use pollster::block_on;
use tallyline::{
    layout::Draft,
    report::{Outcome, Verdict},
    view::{EditedLayout, profile_text},
};

fn to_edit(bench: &Bench, file: &str) -> EditedLayout {
    block_on(bench.run.layout_to_edit(&bench.host, file, &bench.request.files)).unwrap()
}

#[test]
fn a_layout_taken_from_the_editor_reads_a_file_as_it_did() {
    for sample in ["good", "nacha", "aba", "zengin", "cnab240"] {
        let files = Files::fixture(sample);
        let bench = Bench::new(&files);
        let before = bench.run.report().files.last().unwrap();
        let layout = to_edit(&bench, &before.name);
        assert!(layout.editable && !layout.proposed);
        let again =
            files.with("layout.md", layout.draft.to_markdown()).with(&format!("{}.ok", before.name), "").check();
        let after = again.file(&before.name);
        assert_eq!((after.verdict, &after.figures), (Verdict::Passed, &before.figures), "{sample}");
    }
}

#[test]
fn a_layout_that_cannot_be_used_opens_for_mending() {
    let table = "| field | start | length |\n|---|---|---|\n| A | 1 | 10 |\n| B | 8 | 57 |\n";
    let bench = Bench::new(&Files::fixture("good").with("layout.md", table));
    assert_eq!(bench.run.report().outcome, Outcome::Unusable);
    let layout = to_edit(&bench, ORDERS);
    assert!(!layout.proposed);
    assert_eq!(layout.draft.records[0].fields.iter().map(|field| &field.name).collect::<Vec<_>>(), ["A", "B"]);
    let preview = block_on(bench.run.preview(&bench.host, ORDERS, &layout.draft)).unwrap();
    assert_eq!(preview.findings[0].rule, "layout-overlap");
    assert_eq!(preview.records.unwrap()[0][1].values[0].1, "DA00000104");
}

#[test]
fn a_preview_shows_each_kind_of_record_and_marks_values_that_break_their_type() {
    let bench = Bench::new(&super::orders(40_000));
    let mut draft = to_edit(&bench, ORDERS).draft;
    draft.records[1].fields[4].kind = "NUM".into();
    let records = block_on(bench.run.preview(&bench.host, ORDERS, &draft)).unwrap().records.unwrap();
    let value = |record: usize, name: &str| {
        records[record][0].values.iter().find(|value| value.0 == name).map(|(_, text, valid)| (text.as_str(), *valid))
    };
    assert_eq!(value(0, "ORIGIN"), Some(("SEOUL", true)));
    assert_eq!(value(1, "ITEM"), Some(("IT-0    ", false)));
    assert_eq!(value(2, "ORDER_COUNT"), Some(("40000", true)));
}

#[test]
fn a_pasted_table_gets_its_positions() {
    let draft = Draft::from_pasted("Name\tLength\tType\nID\t6\tCHAR\nAMT\t9\tNUM\n").unwrap();
    let places: Vec<_> = draft.records[0].fields.iter().map(|field| (field.start, field.length)).collect();
    assert_eq!(places, [(Some(1), Some(6)), (Some(7), Some(9))]);
    assert!(Draft::from_pasted("no table here").is_err());
}

#[test]
fn the_settings_of_a_file_fit_its_like_on_other_days_and_must_fit_it() {
    let mut profile = Bench::new(&Files::fixture("good")).run.setup_of(ORDERS).unwrap().profile;
    assert_eq!(
        profile_text("orders", &profile, Some(ORDERS)).unwrap(),
        "version = 1\nmatch = \"ORDERS_????????.dat\"\n"
    );
    profile.pattern = Some("SALES_*".into());
    assert!(profile_text("orders", &profile, Some(ORDERS)).unwrap_err().message.contains(ORDERS));
}
