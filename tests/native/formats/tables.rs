//! The output kinds `csv` and `jsonl`.

use super::*;
use serde_json::{Value, json};

fn rows(ran: &Ran, path: &str) -> Vec<Value> {
    ran.text(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_child_row_carries_its_parents_number() {
    let ran = assert_passes(&Files::fixture("nacha"));
    let column = |table: &str, name: &str| -> Value {
        rows(&ran, &format!("files/PAYMENTS_20260914.ach/{table}.jsonl")).iter().map(|row| row[name].clone()).collect()
    };
    assert_eq!(column("ENTRY", "_parent"), json!([1, 1, 1, 2, 2, 2]));
    assert_eq!(column("ENTRY", "_record"), json!([3, 4, 5, 9, 11, 13]));
    assert_eq!(column("ENTRY", "AMOUNT"), json!(["1842.50", "2100.75", "1679.00", "920.40", "455.00", "128.25"]));
    assert_eq!(column("ADDENDA", "_parent"), json!([3, 4, 5]));
    assert_eq!(column("BATCH_CONTROL", "_parent"), json!([1, 2]));
}

#[test]
fn values_are_exact_and_blank_is_not_zero() {
    let layout = "## Data\n|field|type|\n|-|-|\n|TEXT|X(5)|\n|AMT|9(20)V99|\n";
    let data = format!("a,\"b\\{}\n=1+1 {:22}\n", "9".repeat(22), "");
    let (ran, big) = (with_tables(&laid_out("layout.md", layout, data)), "9".repeat(20) + ".99");
    assert_eq!(
        ran.text("files/x.dat/data.csv"),
        format!("_row,_record,TEXT,AMT\n1,1,\"a,\"\"b\\\",{big}\n2,2,=1+1,\n")
    );
    let expected = [
        json!({ "_row": 1, "_record": 1, "TEXT": "a,\"b\\", "AMT": big }),
        json!({ "_row": 2, "_record": 2, "TEXT": "=1+1", "AMT": null }),
    ];
    assert_eq!(rows(&ran, "files/x.dat/data.jsonl"), expected);
}

#[test]
fn kinds_that_share_a_table_keep_their_codes() {
    let record = |code| format!("## Data MOVE ({code})\n|field|type|\n|-|-|\n|SIDE|X(1)|\n|AMT|9(1)|\n\n");
    let ran = with_tables(&laid_out("layout.md", &(record("C") + &record("D")), "C5\nD5\n"));
    assert_eq!(ran.text("files/x.dat/MOVE.csv"), "_row,_record,SIDE,AMT\n1,1,C,5\n2,2,D,5\n");
}

#[test]
fn columns_of_one_name_each_keep_their_value() {
    let ran = with_tables(&Files::default().with("x.csv", "_row,a,a\n7,8,9\n"));
    assert_eq!(
        rows(&ran, "files/x.csv/rows.jsonl"),
        [json!({ "_row": 1, "_record": 2, "_row_2": "7", "a": "8", "a_2": "9" })]
    );
}
