//! The preview, generated statements and header fields that the page shows.

use super::job;
use crate::support::Files;
use pollster::block_on;
use tallyline::{Run, host::Memory, reformat::Spot, report::Verdict, view::RawRecord};

fn open(files: &Files) -> (Memory, Run) {
    let host = Memory::splitting(7, 16);
    let run = block_on(tallyline::check(&host, &files.request(&host))).unwrap();
    (host, run)
}

#[test]
fn the_preview_shows_what_a_run_writes() {
    let files = Files::fixture("reformat");
    let ((host, run), text) = (open(&files), str::from_utf8(&files.0["stock.sort"]).unwrap());
    let preview = |text: &str| block_on(run.preview_statements(&host, "stock.csv", text, Default::default())).unwrap();
    let drawn = |record: &RawRecord| record.pieces.iter().map(|piece| &piece.text[..]).collect::<String>() + "\n";
    let after: String = preview(text).outputs[0].records.iter().map(drawn).collect();
    assert_eq!(after, files.check().text("files/stock.csv/reformatted.dat").replace(' ', "·"));
    assert_eq!(preview(&text.replace("FIXLEN=16", "FIXLEN=9")).findings[0].record, Some(2));
    let broken = preview(&text.replace("SKIPREC", "SKIPRECS"));
    assert_eq!(broken.faults[0].spot, Spot { line: 2, column: 10, length: 8 });
    assert_eq!((broken.before.len(), broken.outputs.len()), (4, 0));
}

#[test]
fn generated_statements_lose_nothing() {
    let table = "Stock list\nthe item as the catalogue has it\tname (long)\tunits\tprice\nA17\t\"Washer\tflat\"\t1200\t-0.35\nB2\t경첩\t48\t\n";
    for name in ["stock.tsv", "stock.txt"] {
        let files =
            Files::fixture("reformat").without("stock.csv").with(name, table).with("stock.sort", " OPTION COPY");
        let (host, run) = open(&files);
        let text = block_on(run.suggest_statements(&host, name, Default::default())).unwrap().unwrap();
        assert!(text.lines().all(|line| line.chars().count() <= 71), "{text}");
        let ran = files.with("stock.sort", text).check();
        assert_eq!(
            ran.text(&format!("files/{name}/reformatted.dat")),
            "A17Washer\tflat1200-0.35\nB2 경첩     0048     \n"
        );
    }
}

#[test]
fn header_fields_are_those_that_nothing_else_fills() {
    let fields = open(&Files::fixture("reformat-write")).1.header_fields("REFUNDS.csv").unwrap();
    let fields: Vec<_> = fields.iter().map(|field| (&field.key[..], field.required, field.value.as_deref())).collect();
    assert_eq!(fields, [("RUN_DT", true, Some("2026-09-30")), ("BRANCH", false, Some("SEOUL"))]);
}

#[test]
fn a_file_waits_for_statements_that_are_invalid_or_missing() {
    let invalid = job(" OPTION COPPY", "Hinge\n");
    for (files, text) in [(invalid.clone(), Some(" OPTION COPPY")), (invalid.without("job.sort"), None)] {
        let (ran, run) = (files.check(), open(&files).1);
        assert_eq!((ran.report.exit_status(), ran.file("in.txt").verdict), (2, Verdict::Waiting));
        assert_eq!(run.statements_of("in.txt").unwrap().as_deref(), text);
    }
}

#[test]
fn plain_lines_have_no_columns_and_long_ones_are_previewed_fewer() {
    let (host, run) = open(&job(" OPTION COPY", format!("{}\n", "7".repeat(1024)).repeat(50)));
    assert!(block_on(run.suggest_statements(&host, "in.txt", Default::default())).unwrap().is_err());
    let preview = block_on(run.preview_statements(&host, "in.txt", " OPTION COPY", Default::default())).unwrap();
    assert_eq!((preview.before.len(), preview.outputs[0].records.len(), preview.partial), (8, 8, true));
}
