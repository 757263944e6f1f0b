//! Sources, targets and flags in every order.

use super::{
    records,
    simulation::{HOUR, Inbox, MINUTE, rules, watched},
    table,
};
use tallyline::report::Match;

fn results(inbox: &Inbox) -> Vec<(String, Match)> {
    let compared = inbox.journal().into_iter().filter(|entry| !entry.compared_with.is_empty());
    compared.map(|entry| (entry.name, entry.reconciliation.unwrap())).collect()
}

fn count(inbox: &Inbox, output: &str) -> usize {
    inbox.under("results/").iter().filter(|path| path.ends_with(output)).count()
}

#[test]
fn a_source_is_reconciled_once_in_whatever_order_its_files_come() {
    let files = [("A.dat", records(1)), ("A.ok", String::new()), ("A.csv", table(1))];
    for profile in ["", "[reconcile]\nkey = ['ITEM']"] {
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let (inbox, mut watcher) = watched(profile);
            for at in order {
                inbox.put(files[at].0, &files[at].1);
                assert_eq!(inbox.later(&mut watcher, MINUTE).alarms, [], "{order:?}");
            }
            assert_eq!(inbox.later(&mut watcher, HOUR).alarms, [], "{order:?}");
            assert_eq!(inbox.under("processed/20261001/"), ["A.csv", "A.dat", "A.ok"], "{order:?}");
            assert!(results(&inbox).contains(&("A.csv".into(), Match::Ok)), "{order:?}");
            assert_eq!([count(&inbox, "recon.csv"), count(&inbox, "parsed.txt")], [1, 1], "{order:?}");
        }
    }
}

#[test]
fn a_target_that_has_gone_is_still_reconciled_with_a_late_source() {
    let (inbox, mut watcher) = watched("");
    inbox.put("A.csv", table(1));
    inbox.put("A.csv.ok", "");
    inbox.settle(&mut watcher);
    inbox.put("A.dat", records(1));
    assert_eq!(inbox.settle(&mut watcher).waiting[0].why.en, "Waiting for A.ok.");
    inbox.put("A.ok", "");
    inbox.settle(&mut watcher);
    assert_eq!(results(&inbox), [("A.dat".into(), Match::Ok)]);
}

#[test]
fn a_source_that_was_collected_or_edited_is_read_from_its_archive() {
    for edited in [None, Some(records(9))] {
        let (inbox, mut watcher) = watched("");
        inbox.send("A_20260930.dat", records(1));
        inbox.settle(&mut watcher);
        inbox.delete("processed/20261001/A_20260930.dat");
        edited.inspect(|edited| inbox.put("processed/20261001/A_20260930.dat", edited));
        inbox.put("A_20260930.csv", table(1));
        inbox.later(&mut watcher, 72 * HOUR);
        assert_eq!(results(&inbox), [("A_20260930.csv".into(), Match::Ok)]);
    }
}

#[test]
fn tonights_target_does_not_meet_last_nights_source() {
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", records(1));
    inbox.settle(&mut watcher);
    inbox.put("A.csv", table(2));
    inbox.later(&mut watcher, 23 * HOUR);
    inbox.send("A.dat", records(2));
    inbox.settle(&mut watcher);
    assert_eq!(results(&inbox), [("A.csv".into(), Match::Ok), ("A.dat".into(), Match::Ok)]);
}

#[test]
fn ng_raises_an_alarm_and_moves_like_any_other_and_a_mended_target_is_compared_again() {
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", records(1));
    inbox.put("A.csv", table(2));
    let status = inbox.settle(&mut watcher);
    assert!(status.alarms[0].message.en.starts_with("NG: A.dat."), "{status:#?}");
    assert_eq!(inbox.under("processed/20261001/"), ["A.csv", "A.dat", "A.ok"]);
    inbox.put("A.csv", table(1));
    inbox.settle(&mut watcher);
    assert_eq!(results(&inbox).last(), Some(&("A.csv".into(), Match::Ok)));
}

#[test]
fn a_target_that_ends_in_a_line_and_differs_waits_until_the_timeout() {
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", records(1));
    inbox.put("A.csv", "ITEM,AMOUNT\npear,1");
    assert_eq!(inbox.settle(&mut watcher).alarms, []);
    assert_eq!(inbox.left(), ["A.csv"]);
    assert_eq!(rules(&inbox.later(&mut watcher, 31 * MINUTE)), ["inbox-failed"]);
    assert_eq!(results(&inbox), [("A.csv".into(), Match::Ng)]);
}

#[test]
fn files_that_the_profile_pairs_meet_by_their_dates() {
    let profile = "[flag]\nrequired = false\n[reconcile]\nsource = 'ledger_*'\ntarget = 'bank_*'";
    let (inbox, mut watcher) = watched(profile);
    inbox.put("ledger_20260929.csv", table(1));
    inbox.put("other.csv", table(7));
    inbox.settle(&mut watcher);
    inbox.put("ledger_20260930.csv", table(2));
    inbox.put("bank_20260929.csv", table(1));
    inbox.settle(&mut watcher);
    inbox.put("bank_20260930.csv", table(2));
    assert_eq!(inbox.later(&mut watcher, 48 * HOUR).alarms, []);
    assert_eq!(results(&inbox), [("bank_20260929.csv".into(), Match::Ok), ("bank_20260930.csv".into(), Match::Ok)]);
    let other = inbox.journal().into_iter().find(|entry| entry.name == "other.csv").unwrap();
    assert!(inbox.text(&format!("{}/report.json", other.run)).contains("\"outcome\": \"unverified\""));
}
