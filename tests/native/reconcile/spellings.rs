//! What is only another spelling, what is a difference, and how differences are written.

use super::*;

/// The target with other days and amounts.
fn spelled(days: [&str; 3], amounts: [&str; 3]) -> String {
    let row = |at: usize| format!("0000{},{},{},\"{}\"\n", at + 1, ["Ann", "Bo", "Cy"][at], days[at], amounts[at]);
    format!("ID,NAME,DAY,AMT\n{}", (0..3).map(row).collect::<String>())
}

const DAYS: [&str; 3] = ["20260901", "20260914", "20260915"];
const AMOUNTS: [&str; 3] = ["1234.50", "-0.30", "20.00"];

#[test]
fn a_column_may_have_any_one_convention() {
    let amounts = [
        ["1,234.50", "(0.30)", "+20"],
        ["1234.5", "-.3", "2E1"],
        ["1.234,50", "0,30-", "20"],
        ["1 234,5", "-0,300", "020"],
    ];
    let days = [
        ["2026-09-01", "2026-09-14", "2026-09-15 00:00:00"],
        ["2026/9/1", "2026/9/14", "2026/9/15"],
        ["01.09.2026", "14.09.2026", "15.09.2026"],
        ["9/1/2026", "9/14/2026", "9/15/2026"],
    ];
    for (days, amounts) in days.into_iter().zip(amounts) {
        assert_ok(&against(&spelled(days, amounts), KEY));
    }
}

#[test]
fn a_value_that_breaks_the_convention_or_is_not_exact_is_a_difference() {
    for amount in ["-0,30", "-0.301", "0.30", "-0.30 EUR", "", "--0.30", "-0.3000000000000000000000000000001"] {
        assert_ng(&against(&spelled(DAYS, ["1234.50", amount, "20.00"]), KEY), [0, 0, 1]);
    }
    for day in ["01/09/2026", "2026-01-09", "2026-09-01 00:00:01", "", "46266"] {
        assert_ng(&against(&spelled([day, "2026-09-14", "2026-09-15"], AMOUNTS), KEY), [0, 0, 1]);
    }
    for name in ["ann", "A nn", "Ann.", "Ａnn", "Ann\u{200B}", ""] {
        assert_ng(&against(&TARGET.replace("Ann", name), KEY), [0, 0, 1]);
    }
}

#[test]
fn a_column_may_keep_the_sources_own_form_of_date() {
    let source = SOURCE.replace("20260901", "01092026").replace("20260914", "14092026").replace("20260915", "15092026");
    let layout = LAYOUT.replace("DATE(8)", "DATE(DDMMYYYY)");
    let files = |days| against(&spelled(days, AMOUNTS), KEY).with("layout.md", &layout).with("x.dat", &source);
    assert_ok(&files(DAYS));
    assert_ok(&files(["01092026", "14092026", "15092026"]));
    for days in
        [["09012026", "14092026", "15092026"], ["01092026", "14092026", "20260915"], ["01092026", DAYS[1], DAYS[2]]]
    {
        assert_ng(&files(days), [0, 0, 1]);
    }
}

#[test]
fn day_and_month_are_never_guessed() {
    let files = |profile| {
        two_csvs("ID,DAY\n1,2026-02-03\n", "ID,DAY\n1,03/02/2026\n", &format!("types.DAY = 'DATE'\n{profile}"))
    };
    assert!(assert_ng(&files(""), [1, 1, 0]).rules().contains(&"spelling-unclear"));
    assert_ok(&files("[csv]\ndates = 'dmy'"));
    assert_ng(&files("[csv]\ndates = 'mdy'"), [1, 1, 0]);
}

#[test]
fn without_types_only_the_amount_and_typed_columns_are_numbers() {
    let files = |target, settings| two_csvs("ID,QTY,AMT\n1,05,0\n", &format!("ID,QTY,AMT\n{target}\n"), settings);
    assert_ok(&files("1,5,0.00", "amount = 'AMT'\ntypes.QTY = 'NUM'"));
    for target in ["1,5,0", "01,05,0", "1,05,", "1,05 ,0", "10,5,0", "1,0,05"] {
        assert_ng(&files(target, "amount = 'AMT'"), [1, 1, 0]);
    }
}

#[test]
fn an_unreadable_amount_equals_nothing_not_even_itself() {
    let table = "ID,AMT\n1,5\n2,n/a\n";
    assert_ng(&two_csvs(table, table, "amount = 'AMT'\nkey = ['ID']"), [0, 0, 1]);
}

#[test]
fn swapped_amounts_show_although_count_and_total_agree() {
    let ran = assert_ng(&against(&spelled(DAYS, ["20", "-0.3", "1234.5"]), KEY), [0, 0, 2]);
    let recon = "item,source,target,diff,result\ncount,3,3,0,OK\namount,1254.20,1254.20,0.00,OK\nrecords,3,1,2,NG\n";
    assert_eq!(ran.text("files/x.dat/recon.csv"), recon);
    let mut lines = ran.text("files/x.dat/differences.csv").lines();
    assert!(
        lines.next().unwrap().starts_with("kind,source_record,target_record,changed_fields,ID (source),ID (target),")
    );
    assert_eq!(lines.next(), Some("changed,1,2,AMT,00001,00001,Ann,Ann,20260901,20260901,1234.50,20.00"));
}

#[test]
fn sums_are_never_rounded() {
    let ran = assert_ng(&against(&spelled(DAYS, ["1234.5001", "-0.30", "20.00"]), KEY), [0, 0, 1]);
    assert!(ran.text("files/x.dat/recon.csv").ends_with("amount,1254.20,1254.2001,-0.0001,NG\n"));
}

#[test]
fn columns_pair_by_name_or_by_the_profile() {
    let target = "amt;Who;id;Note\n20;Cy;00003;x\n-0,3;Bo;00002;y\n1234,5;Ann;00001;z\n";
    let ran = assert_ok(&against(target, "columns.NAME = 'who'\nignore = ['DAY']"));
    assert_eq!((reconciliation(&ran).compared.len(), &reconciliation(&ran).ignored[..]), (3, &["DAY".to_owned()][..]));
    let mistakes = ["columns.NAME = 'Who'", "ignore = ['DAY']", "ignore = ['DAY', 'NAME', 'ID', 'AMT']"];
    for settings in mistakes {
        assert_eq!(reconciliation(&against(target, settings).check()).result, Match::Ng, "{settings}");
    }
    for settings in ["key = ['IDD']", "amount = 'AMOUNT'", "types.QTY = 'NUM'", "table = 'OTHER'"] {
        assert_ng(&against(TARGET, settings), [0, 0, 0]);
    }
}

#[test]
fn no_text_in_the_differences_runs_as_a_formula() {
    let texts = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "＝1", "=HYPERLINK(\"\"x\"\",1)"];
    let rows: String = texts.iter().enumerate().map(|(at, text)| format!("{at},\"{text}\",-2.5\n")).collect();
    let target: String = (0..texts.len()).map(|at| format!("{at},x,-2.5\n")).collect();
    let files =
        two_csvs(&format!("ID,=NAME,AMT\n{rows}"), &format!("ID,=NAME,AMT\n{target}"), "key = ['ID']\namount = 'AMT'");
    let ran = assert_ng(&files, [0, 0, 8]);
    let mut reader = csv::Reader::from_reader(ran.text("files/a.csv/differences.csv").as_bytes());
    assert_eq!(&reader.headers().unwrap()[6], "'=NAME (source)");
    for (row, text) in reader.records().map(Result::unwrap).zip(texts) {
        assert_eq!([&row[3], &row[6], &row[8]], ["'=NAME", &format!("'{}", text.replace("\"\"", "\"")), "-2.5"]);
    }
}

#[test]
fn columns_in_other_units_do_not_pair() {
    assert_ok(&two_csvs("ID,Fee (€)\n1,5\n", "id,fee\n1,5\n", ""));
    assert!(
        assert_ng(&two_csvs("ID,Fee (€)\n1,5\n", "ID,Fee ($)\n1,5\n", ""), [0; 3]).rules().contains(&"column-missing")
    );
}

#[test]
fn a_text_cell_does_not_change_how_a_sheets_numbers_are_read() {
    let against = |source: &str, rows: &str| {
        let sheet = crate::cycle::sample::workbook(&[("Sheet1", rows)]);
        pair([("a.csv", source.as_bytes()), ("b.xlsx", &sheet)], "key = ['ID']\namount = 'AMT'")
    };
    assert_ng(&against("ID,AMT\n1,2125\n2,7.5\n", "ID,AMT\n1,2.125\n2,7&#44;5"), [0, 0, 2]);
    assert_ok(&against("ID,AMT\n1,2\n2,7.5\n", "ID,AMT\n1,2\n2,7&#44;5"));
}

#[test]
fn an_undecided_column_follows_the_others_and_then_the_delimiter() {
    let against = |target| two_csvs("ID,QTY,AMT\n1,3200,7\n", target, "amount = 'AMT'\ntypes.QTY = 'NUM'");
    assert_ok(&against("ID;QTY;AMT\n1;3.200;7\n"));
    assert_ok(&against("ID|QTY|AMT\n1|3.200|7,00\n"));
    assert_ok(&against("ID;QTY;AMT\n1;3,200;7.00\n"));
    assert_ng(&against("ID,QTY,AMT\n1,3.200,7\n"), [1, 1, 0]);
}
