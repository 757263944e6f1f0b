//! Control figures that no rule names are recognised, or keep the file from passing.

use crate::{cycle::sample::*, support::Files};

fn wrong_total() -> Files {
    edited(|lines| lines[7][17] ^= 1)
}

#[test]
fn a_total_is_checked_whatever_the_types_are_called() {
    let layouts = [
        LAYOUT.replace("| type |", "| Type/Format |"),
        LAYOUT.replace("| type |", "| kind |"),
        LAYOUT.replace("| type |", "| 데이터형 |"),
        LAYOUT.replace("| type |", "| sort of value |"),
        LAYOUT
            .replace("| AMT | 9 | NUM |", "| AMT | 9 | CHAR |")
            .replace("| ID | 4 | CHAR |", "| ID | 1 | CHAR |\n| QTY | 3 | NUM |"),
    ];
    for layout in &layouts {
        expect([
            (layout, clean().with("layout.md", layout), "passed"),
            (layout, wrong_total().with("layout.md", layout), "failed trailer-total"),
        ]);
    }
    let unread = |layout| clean().with("layout.md", layout).check().rules().contains(&"layout-column");
    assert_eq!(layouts.each_ref().map(unread), [false, false, false, true, false]);
}

#[test]
fn text_that_cannot_be_added_leaves_its_figure_unchecked() {
    let text = LAYOUT.replace("| AMT | 9 | NUM |", "| AMT | 9 | CHAR |");
    let trailer = |row: &str| clean().with("layout.md", LAYOUT.replace("TOT_AMT | 12 | NUM", row));
    expect([
        ("a point", edited(|lines| lines[1][19] = b'.').with("layout.md", text), "unverified trailer-unchecked"),
        ("a hash", trailer("HASH_TOTAL | 12 | X(12)"), "unverified trailer-unchecked"),
        ("no figure", trailer("TOTAL_SIGN | 12 | CHAR"), "passed"),
    ]);
}

#[test]
fn a_header_that_counts_the_records_is_held_to_it() {
    let headed = |name: &str, count: &str| {
        let layout = LAYOUT.replace("| FILLER | 31 |", &format!("| {name} | 3 | NUM |\n| FILLER | 28 |"));
        edited(|lines| lines[0][9..12].copy_from_slice(count.as_bytes())).with("layout.md", layout)
    };
    expect(["006", "000", "   "].map(|count| (count, headed("REC_CNT", count), "passed")));
    expect([
        ("wrong", headed("REC_CNT", "009"), "failed trailer-count"),
        ("pages", headed("PAGE_CNT", "009"), "passed"),
    ]);
}

#[test]
fn a_copybooks_trailer_is_never_just_data() {
    let drop = |name: &str, data: &str| {
        let copybook = format!(
            "01 SALE.\n 05 K PIC X VALUE 'D'.\n 05 AMT PIC 99.\n01 {name}.\n 05 K PIC X VALUE 'T'.\n 05 REC-COUNT PIC 99.\n"
        );
        one("a.dat", data).with("a.ok", "").with("a.cpy", copybook)
    };
    let (batches, as_data) = ("D17\nT01\nD18\nT01\n", "copybook.trailer = ''\ncopybook.checks.REC-COUNT = 'none'");
    expect([
        ("right", drop("TRAILER-REC", "D17\nT01\n"), "passed"),
        ("wrong", drop("TRAILER-REC", "D17\nT02\n"), "failed trailer-count"),
        ("of a batch", drop("BATCH-TRAILER", batches), "unverified trailer-unchecked"),
        ("said to be data", drop("TRAILER-REC", batches).profile(as_data), "unverified"),
    ]);
}
