//! The watcher, over a folder in memory that a sender writes to and that fails on request.

mod alarms;
mod faults;
mod journal;
mod pairing;
mod settings;
mod simulation;
mod taking;

/// The rules that only a watched folder can show. `alarms` raises each of them.
pub const RULES_SHOWN: &[&str] = &[
    "inbox-waiting",
    "inbox-overdue",
    "inbox-late",
    "inbox-duplicate",
    "inbox-failed",
    "inbox-changed",
    "watch-stopped",
    "watch-taken",
    "watch-trouble",
];

const LAYOUT: &str = "## Data (D)

| field | length | type |
|---|---|---|
| KIND | 1 | CHAR |
| ITEM | 4 | CHAR |
| AMOUNT | 4 | NUM |

## Trailer (T)

| field | length | type | check |
|---|---|---|---|
| KIND | 1 | CHAR | |
| COUNT | 4 | NUM | count(D) |
| TOTAL | 4 | NUM | sum(D.AMOUNT) |
";

/// A file of the layout. Each amount gives other content.
fn records(amount: u32) -> String {
    format!("Dpear{amount:04}\nDplum0001\nT0002{:04}\n", amount + 1)
}

fn wrong_total(amount: u32) -> String {
    format!("Dpear{amount:04}\nT00019999\n")
}

/// The target that agrees with `records`.
fn table(amount: u32) -> String {
    format!("ITEM,AMOUNT\npear,{amount}\nplum,1\n")
}
