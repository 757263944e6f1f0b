//! Tables of every origin against each other, and a host that runs out of room.

use super::*;
use pollster::block_on;
use std::{cell::Cell, ops::Range};
use tallyline::{
    OutputKind,
    host::{Blob, Error, Host, Memory, Result, Source, Task, async_trait, work},
};

pub const PAYROLL: &str = "Employee,Net pay\nE1003,\"1,679.00\"\nE1001,\"1,842.50\"\nE1002,\"2,100.75\"\nV2001,920.4\nC3001,455\nC3002,128.25\n";

fn nacha() -> Vec<u8> {
    Files::fixture("nacha").0.into_values().next().unwrap()
}

/// The columns of CTX, IAT and ADV entries need no mention, since the file has none.
pub fn payroll(target: &str) -> Files {
    let others =
        "TRANSACTION_CODE RECEIVING_BANK CHECK_DIGIT ACCOUNT NAME DISCRETIONARY ADDENDA_INDICATOR TRACE_NUMBER";
    let ignored: Vec<_> = others.split(' ').collect();
    let settings = "key = ['IDENTIFICATION']\ncolumns = { IDENTIFICATION = 'Employee', AMOUNT = 'Net pay' }";
    pair([("a.ach", &nacha()), ("b.csv", target.as_bytes())], &format!("{settings}\nignore = {ignored:?}"))
}

#[test]
fn nacha_entries_reconcile_against_a_payroll() {
    assert!(assert_ok(&payroll(PAYROLL)).text("files/a.ach/recon.csv").contains("amount,7125.90,7125.90,0.00,OK"));
    let ran = assert_ng(&payroll(&PAYROLL.replace("842.50", "824.50")), [0, 0, 1]);
    assert!(ran.text("files/a.ach/differences.csv").ends_with("changed,3,3,AMOUNT,E1001,E1001,1842.50,1824.50\n"));
}

#[test]
fn a_file_reconciles_with_the_table_that_it_gave() {
    let tables = [
        ("nacha", "BATCH"),
        ("aba", "DETAIL"),
        ("zengin", "DETAIL"),
        ("cnab240", "SEGMENT_A"),
        ("copybook", "POSTING"),
    ];
    for (folder, table) in tables {
        let files = Files::fixture(folder);
        let ran = files.run_on(&Memory::default(), &[OutputKind::Csv]);
        let name = &ran.report.files[0].name;
        let settings = format!("\n[reconcile]\nsource = '{name}'\ntarget = 'b.csv'\ntable = '{table}'");
        let profile = [files.0.get("tallyline.toml").cloned().unwrap_or_default(), settings.into()].concat();
        assert_ok(&files.with("tallyline.toml", profile).with("b.csv", ran.text(&format!("files/{name}/{table}.csv"))));
    }
}

#[test]
fn two_files_of_a_kind_are_compared_table_for_table() {
    let edited = |old: &str, new: &str, settings| {
        let target = String::from_utf8(nacha()).unwrap().replace(old, new);
        pair([("a.ach", &nacha()), ("b.ach", target.as_bytes())], settings)
    };
    assert_ng(&edited("ADA MARLOWE", "EVE MARLOWE", "key = ['TRACE_NUMBER']"), [0, 0, 1]);
    assert!(assert_ok(&edited("ORDER 8841", "ORDER 8814", "")).rules().contains(&"table-extra"));
    assert_ng(&edited("ORDER 8841", "ORDER 8814", "table = 'ADDENDA'"), [1, 1, 0]);
}

#[test]
fn a_record_of_another_code_is_another_record() {
    let record = |code| format!("## Data MOVE ({code})\n|field|type|\n|-|-|\n|SIDE|X(1)|\n|AMT|9(1)|\n\n");
    let files = pair([("a.dat", b"C5\nD7\n"), ("b.dat", b"D5\nC7\n")], "").with("a.ok", "").with("b.ok", "");
    assert_ng(&files.with("layout.md", record("C") + &record("D")), [2, 2, 0]);
}

#[test]
fn a_workbook_is_a_target() {
    let workbook = include_bytes!("target.xlsx");
    let files = against("", KEY).without("x.csv").with("x.xlsx", workbook);
    assert_ok(&files);
    assert_ng(&files.with("x.dat", SOURCE.replace("20260914", "20260913")), [0, 0, 1]);
    // What the profile says of the source's spelling does not apply to cells that hold numbers and dates.
    let source = "ID;NAME;DAY;AMT\n00001;Ann;01.09.2026;1.234,50\n00002;Bo;14.09.2026;-0,30\n00003;Cy;15.09.2026;20\n";
    let settings = "amount = 'AMT'\ntypes.DAY = 'DATE'\n[csv]\ndecimal = ','\ndates = 'dmy'";
    assert_ok(&pair([("a.csv", source.as_bytes()), ("b.xlsx", workbook)], settings));
}

#[test]
fn spaces_count_unless_one_side_was_padded() {
    assert_ok(&against(&TARGET.replace("Bo", " Bo "), KEY));
    assert_ng(&two_csvs("ID,NAME\n1,Bo \n", "ID,NAME\n1,Bo\n", KEY), [0, 0, 1]);
}

/// Keeps only so many blobs, and then has no room once.
struct Cramped {
    memory: Memory,
    room: Cell<i64>,
}

#[async_trait(?Send)]
impl Host for Cramped {
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>> {
        self.memory.open(blob, range)
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        match self.room.replace(self.room.get() - 1) {
            0 => Err(Error::Host("no room".to_owned())),
            _ => self.memory.store(bytes).await,
        }
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        self.memory.join(pieces)
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let mut answers = Vec::new();
        for task in &tasks {
            answers.push(work(self, &task.bytes).await?);
        }
        Ok(answers)
    }

    fn job_bytes(&self, _: u64) -> u64 {
        40
    }
}

#[test]
fn running_out_of_room_is_an_error_and_never_a_shorter_list() {
    let files = against(&TARGET.replace(",2026", ",2025"), "");
    for room in 0.. {
        let host = Cramped { memory: Memory::default(), room: Cell::new(room) };
        let tree = block_on(async {
            let mut run = tallyline::check(&host, &files.request(&host.memory)).await?;
            run.tree(&host, &[OutputKind::Recon], &|_| None).await
        });
        if host.room.get() >= 0 {
            assert!(tree.is_ok() && room > 8);
            break;
        }
        assert_eq!(tree.err(), Some(Error::Host("no room".to_owned())), "with room for {room}");
    }
}

#[test]
fn a_first_row_that_may_be_a_record_is_never_left_out_unseen() {
    for (source, target) in [("Ann,\nBo,5\nCy,6\n", "Bo,5\nCy,6\n"), ("Ann,Oslo\nBo,Rome\n", "ANN,OSLO\nBo,Rome\n")] {
        assert!(assert_ng(&two_csvs(source, target, ""), [0; 3]).rules().contains(&"header-unclear"));
    }
    assert_ok(&two_csvs("who,town\nBo,Rome\n", "town,who\nRome,Bo\n", ""));
    for settings in ["key = ['who']", "[csv]\nheader = true"] {
        assert_ok(&two_csvs("who,town\nBo,Rome\n", "WHO,TOWN\nBo,Rome\n", settings));
    }
}

#[test]
fn a_profile_that_reconciles_nothing_is_ng() {
    let alone = against(TARGET, KEY).without("x.dat").check();
    assert_eq!((alone.report.exit_status(), alone.rules().contains(&"target-missing")), (1, true));
    assert_eq!(against(TARGET, KEY).without("x.ok").check().report.exit_status(), 3);
    let of_other_files = Files::default().with("y.csv", TARGET).with("tallyline.toml", "match = 'x*'\n[reconcile]");
    assert_eq!(of_other_files.check().report.exit_status(), 0);
}
