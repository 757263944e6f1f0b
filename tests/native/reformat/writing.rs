//! Writing interface files from tables.

use super::{OUTPUT, error, job_with, refunds};
use crate::support::{Files, Ran};
use tallyline::{OutputKind, host::Memory, report::Verdict};

const WRITTEN: &str = "files/REFUNDS.csv/REFUNDS.dat";

#[test]
fn a_csv_becomes_a_file_that_passes_with_its_flag_and_control_file() {
    let files = Files::fixture("reformat-write");
    let profile = String::from_utf8(files.0["tallyline.toml"].clone()).unwrap() + "control = true\n";
    let ran = files.clone().with("tallyline.toml", profile).check();
    let wanted = "H20260930SEOUL                \nD20260914한빛상사    000125050\nD20260915Reyes, A    -00002000
D20260928Nordvik AS  000000007\nT00000300000123057            \n";
    assert_eq!(ran.tree[WRITTEN], *encoding_rs::EUC_KR.encode(wanted).0);
    let back = ["dat", "ok", "ctl"].iter().fold(files.without("REFUNDS.csv").without("tallyline.toml"), |back, end| {
        back.with(&format!("REFUNDS.{end}"), &ran.tree[&format!("files/REFUNDS.csv/REFUNDS.{end}")])
    });
    let ran = back.check();
    assert_eq!((ran.file("REFUNDS.dat").verdict, ran.file("REFUNDS.dat").figures.len()), (Verdict::Passed, 5));
}

#[test]
fn tables_are_taken_as_people_save_them() {
    let wanted = Files::fixture("reformat-write").check().tree[WRITTEN].clone();
    for csv in [
        "Refunds\n\namt;Paid Dt;payee\r\n1.250,50;14.09.2026;한빛상사\r\n-20;15.09.2026; Reyes, A \r\n0,07;28.09.2026;Nordvik AS",
        "D,9/14/2026,한빛상사,\"1,250.5\"\nD,9/15/2026,\"Reyes, A\",(20.00)\nD,9/28/2026,Nordvik AS,.07\n",
    ] {
        let ran = refunds(csv).check();
        assert_eq!(ran.tree.get(WRITTEN), Some(&wanted), "{:?}", ran.report.lines());
    }
}

#[test]
fn a_value_that_does_not_fit_fails_with_its_row_and_column() {
    for (row, rule, field) in [
        ("20260914,한빛상사한빛상사,1", "value-cut", "PAYEE"),
        ("20260914,Añil 🙂,1", "bad-encoding", "PAYEE"),
        ("20260914,\"two\nlines\",1", "framing-unfit", "PAYEE"),
        ("20260914,Reyes,10000000", "value-cut", "AMT"),
        ("20260914,Reyes,-1000000", "value-cut", "AMT"),
        ("20260914,Reyes,0.1234", "value-cut", "AMT"),
        ("20260914,Reyes,ten", "bad-number", "AMT"),
        ("20260931,Reyes,1", "bad-date", "PAID_DT"),
    ] {
        let ran = refunds(&format!("PAID_DT,PAYEE,AMT\n20260913,Ito,2\n{row}\n")).check();
        let finding = error(&ran);
        assert_eq!(
            (&finding.rule[..], finding.record, finding.field.as_deref()),
            (rule, Some(3), Some(field)),
            "{row}"
        );
    }
}

#[test]
fn what_is_missing_or_unclear_is_never_guessed() {
    let header = |header: &str| {
        Files::fixture("reformat-write").with("tallyline.toml", format!("[write]\nheader = {{ {header} }}"))
    };
    for (files, says) in [
        (header(""), "Nothing gives RUN_DT"),
        (header("RUN_DT = \"20260930\", BRANSH = \"x\""), "BRANSH"),
        (refunds("PAID_DT,PAYEE,AMT\n03/04/2026,Ito,2\n"), "day or the month"),
        (refunds("PAID_DT,PAYEE,AMT,AMT\n20260914,Ito,2,3\n"), "More than one"),
        (refunds(&format!("PAID_DT,PAYEE,AMT\n{}", "20260914,Ito,9999999\n".repeat(101))), "TOT_AMT"),
    ] {
        let ran = files.check();
        assert!(error(&ran).message.contains(says), "{}", error(&ran).message);
    }
}

/// Two batches: payments with and without a note, and a corporate payment that counts its notes.
fn bank_file() -> String {
    let batch = |class: &str, number: u32| {
        format!("5220{:<36}1470025836{class}{:<16}260915   104400001{number:07}", "HARBOUR FOODS", "PAYMENTS")
    };
    let entry = |cents: u32, name: &str, notes: u32| {
        format!("622123456780{:<17}{cents:010}{:<15}{name:<24}{notes}044000010000001", "5501", "ID7")
    };
    let note = |text: &str| format!("705{text:<80}00010000001");
    let control = |count: u32, hash: u32, cents: u32, number: u32| {
        format!("8220{count:06}{hash:010}{:012}{cents:012}1470025836{:25}04400001{number:07}", 0, "")
    };
    let records = [
        format!("101 123456780 0440000152609140830A094101{:<23}{:<31}", "FIRST BANK", "HARBOUR FOODS"),
        batch("PPD", 1),
        entry(1050, "R ITO", 1),
        note("SEPTEMBER"),
        entry(200, "A REYES", 0),
        control(3, 24_691_356, 1250, 1),
        batch("CTX", 2),
        entry(99, "0002NORDVIK", 1),
        note("INVOICE 1"),
        note("INVOICE 2"),
        control(3, 12_345_678, 99, 2),
        format!("{:<94}", format!("9000002000002000000060037037034{:012}{:012}", 0, 1349)),
    ];
    records.into_iter().chain(std::iter::repeat_n("9".repeat(94), 8)).map(|record| record + "\n").collect()
}

/// The tables that a run gives of a file, as a drop that writes them.
fn tables_of(files: &Files, name: &str, profile: &str) -> Files {
    let ran = files.run_on(&Memory::default(), &[OutputKind::Csv]);
    assert_eq!(ran.file(name).verdict, Verdict::Passed, "{:?}", ran.report.lines());
    let tables =
        ran.tree.iter().filter_map(|(path, bytes)| Some((path.strip_prefix(&format!("files/{name}/"))?, bytes)));
    tables
        .fold(files.clone().without(name), |drop, (table, bytes)| drop.with(table, bytes))
        .with("tallyline.toml", format!("{profile}\n[write]"))
}

fn bank_tables_with(table: &str, from: &str, to: &str) -> Ran {
    let tables = tables_of(&Files::default().with("pay.ach", bank_file()), "pay.ach", "layout = \"nacha\"");
    let text = String::from_utf8(tables.0[table].clone()).unwrap();
    assert!(text.contains(from), "{text}");
    tables.with(table, text.replacen(from, to, 1)).check()
}

#[test]
fn the_tables_of_a_bank_file_are_written_back_to_an_equal_file() {
    assert_eq!(bank_tables_with("ENTRY.csv", "", "").text("files/ENTRY.csv/ENTRY.dat"), bank_file());
}

#[test]
fn edited_tables_get_new_figures_and_keep_the_layouts_rules() {
    let ran = bank_tables_with("ENTRY.csv", "10.50", "11.50");
    assert_eq!(
        ran.text("files/ENTRY.csv/ENTRY.dat"),
        bank_file().replace("1050", "1150").replace("1250", "1350").replace("1349", "1449")
    );
    assert!(ran.file("BATCH_CONTROL.csv").findings.iter().any(|finding| finding.rule == "written-otherwise"));
    for (from, to, rule, record) in
        [("2,5,1,22,12345678,0", "2,5,1,22,12345678,4", "check-digit", 3), ("3,8,2,", "3,8,7,", "row-misplaced", 4)]
    {
        let ran = bank_tables_with("ENTRY.csv", from, to);
        error(&ran);
        assert!(
            ran.file("ENTRY.csv").findings.iter().any(|finding| finding.rule == rule && finding.record == Some(record)),
            "{:#?}",
            ran.report
        );
    }
}

#[test]
fn a_header_states_figures_of_megabytes_that_follow_it() {
    let layout = "## Header (H)\n\n|field|length|type|check|\n|-|-|-|-|\n|TYPE|1|CHAR||\n|N|4|NUM|count(D)|\n
## Data (D)\n\n|field|length|type|check|\n|-|-|-|-|\n|TYPE|1|CHAR||\n|NO|3|9(3)|sequence|\n|QTY|1|NUM||\n|FILLER|49995|CHAR||\n";
    let files = Files::default().with("layout.md", layout).with("a.csv", format!("QTY\n{}", "7\n".repeat(90)));
    let ran = files.with("tallyline.toml", "[write]").check();
    let lines: Vec<&str> = ran.text("files/a.csv/a.dat").lines().collect();
    assert_eq!([lines[0], &lines[90][..5]], ["H0090", "D0907"]);
}

#[test]
fn a_copybooks_unused_occurrences_take_no_room() {
    let copybook =
        ["01 BASKET.", "05 N PIC 9.", "05 ITEM PIC X(2) OCCURS 0 TO 3 DEPENDING ON N.", "05 DUE PIC S9(3) COMP-3."];
    let data = b"\0\x0B\0\x002aabb\x12\x3D\0\x07\0\x000\x00\x5C";
    let files = Files::default().with("basket.cpy", copybook.map(|line| format!("       {line}\n")).concat());
    let files = files.with("b.dat", data).with("b.ctl", "records=2").with("tallyline.toml", "framing = \"rdw\"");
    let ran = tables_of(&files, "b.dat", "framing = \"rdw\"").without("b.ctl").check();
    let written = ran.tree.iter().find(|(path, _)| path.ends_with(".dat"));
    assert_eq!(written.map(|(_, bytes)| &bytes[..]), Some(&data[..]), "{:?}", ran.report.lines());
}

#[test]
fn a_mark_that_could_be_either_is_not_guessed() {
    let semicolons = refunds("PAID_DT;PAYEE;AMT\n20260914;Reyes;2.000\n").check();
    assert!(error(&semicolons).message.contains("Set decimal"));
    assert_eq!(error(&refunds("PAID_DT,PAYEE,AMT\n20260914,Reyes,2.000\n").check()).rule, "value-missing");
    let written = |amount: &str| {
        let ran = refunds(&format!("PAID_DT,PAYEE,AMT\n20260914,Reyes,{amount}\n")).check();
        ran.tree["files/REFUNDS.csv/REFUNDS.dat"].clone()
    };
    assert_eq!(written("\"2,000\""), written("2000"));
}

#[test]
fn a_picture_with_a_decimal_comma_is_written_with_one() {
    let files =
        Files::default().with("layout.csv", "field,type\nAMT,\"Z.ZZ9,99\"\n").with("a.csv", "AMT\n2040.75\n3.5\n");
    assert_eq!(files.with("tallyline.toml", "[write]").check().text("files/a.csv/a.dat"), "2.040,75\n    3,50\n");
}

#[test]
fn text_keeps_its_place_in_its_field_through_a_table() {
    let layout = "field,length,type\nLEFT,6,CHAR\nRIGHT,6,CHAR RIGHT\nN,1,NUM\n";
    // Enough records that they are also read a column at a time.
    let data = "  ab     cd 1\nef        gh2\n            3\nij    kl    4\n 가   나  5\n".repeat(100);
    let files = Files::default().with("layout.csv", layout).with("a.dat", &data).with("a.ctl", "records=500");
    let ran = files.run_on(&Memory::default(), &[OutputKind::Parsed, OutputKind::Csv, OutputKind::Xlsx]);
    assert_eq!(ran.text("files/a.dat/parsed.txt"), "ab|cd|1\nef|gh|2\n||3\nij|kl|4\n가|나|5\n".repeat(100));
    assert!(ran.text("files/a.dat/data.csv").starts_with("_row,_record,LEFT,RIGHT,N\n1,1,  ab,cd ,1\n2,2,ef,gh,2\n"));
    for table in ["data.csv", "data.xlsx"] {
        let back = Files::default().with("layout.csv", layout).with("tallyline.toml", "[write]");
        let written = back.with(table, &ran.tree[&format!("files/a.dat/{table}")]).check();
        assert_eq!(written.text(&format!("files/{table}/data.dat")), data);
    }
}

#[test]
fn decomposed_text_is_composed_for_an_encoding_that_needs_it() {
    let jamo = "\u{1112}\u{1161}\u{11AB}\u{1107}\u{1175}\u{11BE}";
    for (profile, apart, whole) in [
        ("encoding = \"euc-kr\"", jamo, "한빛"),
        ("encoding = \"euc-kr\"\nwidths = \"chars\"", jamo, "한빛"),
        ("encoding = \"shift_jis\"", "\u{304B}\u{3099}", "が"),
        ("encoding = \"windows-1252\"", "Rene\u{301}", "René"),
    ] {
        let profile = format!("{profile}\n[write]\nheader = {{ RUN_DT = \"20260930\" }}");
        let written = |name: &str| {
            let files = refunds(&format!("PAID_DT,PAYEE,AMT\n20260914,{name},1\n"));
            files.with("tallyline.toml", &profile).check().tree.remove(WRITTEN).unwrap()
        };
        assert_eq!(written(apart), written(whole), "{profile}");
    }
    let reformatted = job_with(" OPTION COPY\n OUTREC BUILD=(1,5)", format!("{jamo}\n"), "encoding = \"euc-kr\"", "");
    assert_eq!(reformatted.check().tree[OUTPUT], *encoding_rs::EUC_KR.encode("한빛 \n").0);
}

#[test]
fn lines_can_end_in_crlf() {
    let files = Files::fixture("reformat-write");
    let profile = String::from_utf8(files.0["tallyline.toml"].clone()).unwrap() + "line_end = \"crlf\"\n";
    let lines: Vec<Vec<u8>> = files.check().tree[WRITTEN].split(|&byte| byte == b'\n').map(Vec::from).collect();
    assert_eq!(files.with("tallyline.toml", profile).check().tree[WRITTEN], lines.join(&b"\r\n"[..]));
}
