//! A remittance's tables go through the same outputs and reconciliation as any other.

use super::{NAME, edited, files, run, sample};
use std::io::Read;
use tallyline::report::{Match, Verdict};

#[test]
fn rows_are_linked_to_their_parents_and_segments() {
    let ran = run(sample());
    let adjustments: Vec<_> = ran.text("files/era.835/adjustments.csv").lines().collect();
    assert_eq!(adjustments[0], "_row,_record,_parent,service,group_code,reason_code,amount,quantity");
    assert_eq!(adjustments[3..6], ["3,29,1,2,CO,45,42.00,", "4,29,1,2,CO,253,1.50,", "5,31,2,,PR,1,150.00,"]);
    assert!(
        ran.text("files/era.835/provider_adjustments.csv")
            .ends_with(",WO,LM2607C3,40.00\n2,45,1,1987654328,20261231,L6,,-2.75\n")
    );
    // The second claim has no rendering provider or dates, and must not keep those of the first.
    let second = "\n2,30,1,00018,1,1500.00,1080.00,150.00,12,LM2609A2,22,1,,,,1,TESTER,BEN,MI,LM100002,,,,,,,,\n";
    assert!(ran.text("files/era.835/claims.csv").contains(second));
}

#[test]
fn the_first_of_a_repeated_segment_is_used_whole() {
    let ran = run(edited("NM1*QC*1*DEMO", "NM1*QC*1*FIRST~\nNM1*QC*1*DEMO"));
    assert!(ran.text("files/era.835/claims.csv").contains(",1,FIRST,,,,"));
}

#[test]
fn claims_reconcile_against_a_billing_file() {
    let ran = run(sample());
    let columns = ran.text("files/era.835/claims.csv").lines().next().unwrap().split(',').skip(3);
    let ignored: Vec<_> = columns.filter(|name| !["claim_id", "payment_amount"].contains(name)).collect();
    let profile =
        format!("[reconcile]\nsource = 'era.835'\ntarget = 'billing.csv'\nkey = ['claim_id']\nignore = {ignored:?}");
    for (paid, result, changed) in [("281.5", Match::Ok, 0), ("281.05", Match::Ng, 1)] {
        let billing = format!("claim_id,payment_amount\n00009,-120\n00019,0\n00018,1080.00\n00017,{paid}\n");
        let ran = files(sample()).with("billing.csv", billing).with("tallyline.toml", &profile).run();
        let reconciliation = ran.file(NAME).reconciliation.as_ref().unwrap();
        assert_eq!((reconciliation.result, reconciliation.changed), (result, changed), "{:#?}", ran.report.lines());
        assert!(ran.text("files/era.835/recon.csv").contains("amount,1241.50,"));
    }
}

#[test]
fn a_control_file_counts_and_totals_the_claims() {
    for (total, verdict) in [("1241.50", Verdict::Passed), ("1241.51", Verdict::Failed)] {
        let ran = files(sample()).with("era.ctl", format!("count=4\ntotal={total}\n")).check();
        assert_eq!(ran.file(NAME).verdict, verdict, "{:#?}", ran.report.lines());
    }
}

#[test]
fn the_archive_holds_the_original_bytes_under_the_groups_date() {
    let (original, mut unpacked) = (format!("\u{FEFF}{}\x1A", sample()), String::new());
    let ran = files(&original).run();
    flate2::read::GzDecoder::new(&ran.tree["archive/20260914/era.835.gz"][..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, original);
}
