//! One night's arrivals, stopped at every step and with every step failed in turn. It must always end the same.

use super::{
    records,
    simulation::{Fault, Inbox, Reach, rules, watched, watcher},
    table, wrong_total,
};
use crate::support::seeded;
use proptest::prelude::*;
use std::{collections::BTreeMap, io::Read};
use tallyline::{
    OutputKind,
    host::Error,
    report::{Match, Verdict},
    watch::Watcher,
};

/// What the sender does before each poll.
fn send(inbox: &Inbox, turn: usize) {
    let (a, target) = (records(1), table(1));
    match turn {
        // The flag overtakes a file that is still growing, and the other file's flag is late.
        0 => _ = (inbox.put("A.ok", ""), inbox.put("A.dat", &a[..7]), inbox.put("B.dat", wrong_total(2))),
        1 => _ = (inbox.put("A.dat", &a[..20]), inbox.put("stalled.csv", "ITEM,AMOUNT\nfig,3\n")),
        2 => _ = (inbox.put("A.dat", a), inbox.put("B.ok", "")),
        // The target comes after its source has gone, and stalls in a line.
        4 => inbox.put("A.csv", &target[..22]),
        6 => inbox.put("A.csv", target),
        _ => {}
    }
}

fn night(faults: &[Fault], only_copies: bool) -> Inbox {
    let (inbox, _) = watched("");
    let start = || Watcher::new("desk", &[OutputKind::Parsed, OutputKind::Recon, OutputKind::Archive], Vec::new());
    let (mut watcher, mut faults) = (start(), faults.iter().copied());
    inbox.only_copies.set(only_copies);
    inbox.put("errors/B.dat", "an older failure");
    inbox.fault.set(faults.next());
    for turn in 0.. {
        send(&inbox, turn);
        let status = inbox.poll(&mut watcher);
        if inbox.fault.get().is_some_and(|fault| fault.step < inbox.steps.borrow().len()) {
            if inbox.is_dead() {
                watcher = start();
            }
            let later = |fault: Fault| Fault { step: inbox.steps.borrow().len() + fault.step, ..fault };
            inbox.fault.set(faults.next().map(later));
        } else if turn >= 7 && status.waiting_count == 1 && rules(&status) == ["inbox-failed"] {
            break;
        }
        assert!(turn < 30, "it never finishes: {status:#?}");
        inbox.sleep(if turn >= 7 { 30 } else { 0 });
    }
    inbox.fault.set(None);
    inbox
}

fn gunzip(packed: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(packed).read_to_string(&mut text).unwrap();
    text
}

fn assert_sound(inbox: &Inbox) {
    let sent = BTreeMap::from([
        ("A.csv", ("processed/20261001/A.csv", table(1), Verdict::Unverified)),
        ("A.dat", ("processed/20261001/A.dat", records(1), Verdict::Passed)),
        ("B.dat", ("errors/B(2).dat", wrong_total(2), Verdict::Failed)),
    ]);
    let mut journal = inbox.journal();
    journal.sort_by_key(|entry| entry.name.clone());
    assert!(journal.iter().map(|entry| entry.name.as_str()).eq(sent.keys().copied()), "not once each: {journal:#?}");
    for (entry, (place, content, verdict)) in journal.iter().zip(sent.values()) {
        assert_eq!((entry.moved_to.as_deref(), entry.verdict), (Some(*place), *verdict));
        assert_eq!(inbox.text(place), *content);
        let archive = entry.archive.as_ref().map(|path| gunzip(&inbox.bytes(path).unwrap()));
        assert_eq!(archive.as_ref(), Some(content).filter(|_| verdict.is_handed_on()));
    }
    assert_eq!(journal[0].reconciliation, Some(Match::Ok));
    assert_eq!(inbox.left(), ["stalled.csv"]);
    assert_eq!(inbox.under("processed/20261001/"), ["A.csv", "A.dat", "A.ok"]);
    assert_eq!(inbox.under("errors/"), ["B(2).dat", "B(2).dat.report.json", "B(2).ok", "B.dat"]);
    assert_eq!(inbox.text("errors/B.dat"), "an older failure");
    assert_eq!(inbox.under("archive/20261001/"), ["A.csv.gz", "A.dat.gz"]);
    let outputs = inbox.under("results/");
    assert!(outputs.iter().all(|path| journal.iter().any(|it| format!("results/{path}").starts_with(&it.run))));
    let parsed = outputs.iter().filter(|path| path.ends_with("parsed.txt"));
    assert_eq!(parsed.map(|path| inbox.text(&format!("results/{path}"))).collect::<Vec<_>>(), ["pear|1\nplum|1\n"]);
    assert_eq!(inbox.under(".tallyline/runs/"), [""; 0]);
}

/// The ways in which a step can fail that leave the folder in different states.
fn reaches(step: &str) -> &'static [Reach] {
    match step.split(' ').next() {
        Some("write") => &[Reach::Nothing, Reach::Begun, Reach::All],
        Some("rename") => &[Reach::Nothing, Reach::Begun, Reach::Copied, Reach::All],
        Some("remove") => &[Reach::Nothing, Reach::All],
        _ => &[Reach::Nothing],
    }
}

fn fail_each_step(fatal: bool, only_copies: bool) {
    let calm = night(&[], only_copies);
    assert_sound(&calm);
    let steps = calm.steps.take();
    assert!(steps.iter().filter(|step| reaches(step).len() > 1).count() > 30);
    for (step, what) in steps.iter().enumerate() {
        for &reach in reaches(what) {
            println!("{what}: {reach:?}");
            assert_sound(&night(&[Fault { step, reach, fatal }], only_copies));
        }
    }
}

#[test]
fn a_stop_at_any_step_is_finished_by_the_next_start() {
    fail_each_step(true, false);
}

#[test]
fn any_step_may_fail() {
    fail_each_step(false, false);
}

#[test]
fn a_stop_is_as_safe_where_a_move_is_a_copy() {
    fail_each_step(true, true);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_recovery_itself_may_fail_too(
        first in 0..220usize,
        faults in prop::collection::vec((0..25usize, 0..4usize, any::<bool>()), 1..5),
    ) {
        let reaches = [Reach::Nothing, Reach::Begun, Reach::Copied, Reach::All];
        let mut faults: Vec<_> = faults.iter().map(|&(step, at, fatal)| Fault { step, reach: reaches[at], fatal }).collect();
        faults[0].step = first;
        assert_sound(&night(&faults, first % 2 == 0));
    }
}

fn refuse(inbox: &Inbox, step: &'static str) {
    let hook =
        move |_: &Inbox, what: &str| if what.starts_with(step) { Err(Error::Host("denied".into())) } else { Ok(()) };
    inbox.hook.replace(Some(Box::new(hook)));
}

#[test]
fn a_file_that_cannot_be_moved_holds_up_no_other() {
    let (inbox, mut watcher) = watched("");
    refuse(&inbox, "rename A.dat");
    inbox.send("A.dat", records(1));
    inbox.send("B.dat", records(2));
    let status = inbox.settle(&mut watcher);
    assert_eq!((inbox.left(), rules(&status)), (vec!["A.dat".into(), "A.ok".into()], vec!["watch-trouble"]));
    assert_eq!(status.alarms[0].message.en, "A.dat could not be finished: denied");
    inbox.hook.take();
    inbox.put("processed/20261001/A.dat", "put here meanwhile");
    assert_eq!(rules(&inbox.poll(&mut watcher)), [""; 0]);
    assert_eq!(inbox.text("processed/20261001/A.dat"), "put here meanwhile");
    assert_eq!(inbox.journal()[1].moved_to.as_deref(), Some("processed/20261001/A(2).dat"));
}

#[test]
fn a_new_file_under_the_name_of_an_unfinished_one_is_checked_by_itself() {
    let (inbox, mut first) = watched("");
    refuse(&inbox, "write journal");
    inbox.send("A.dat", records(1));
    inbox.settle(&mut first);
    inbox.hook.take();
    inbox.send("A.dat", wrong_total(2));
    inbox.settle(&mut watcher("desk"));
    assert_eq!((inbox.text("processed/20261001/A.dat"), inbox.text("errors/A.dat")), (records(1), wrong_total(2)));
    assert_eq!(inbox.journal().iter().map(|it| it.verdict).collect::<Vec<_>>(), [Verdict::Passed, Verdict::Failed]);
}

#[test]
fn a_file_that_grows_while_it_is_checked_is_left_for_a_later_poll() {
    let (inbox, mut watcher) = watched("[flag]\nrequired = false");
    inbox.put("fruit.csv", "ITEM,AMOUNT\nfig,1\n");
    let grow = |inbox: &Inbox, what: &str| {
        if what.starts_with("look results") {
            inbox.put("fruit.csv", table(1));
        }
        Ok(())
    };
    inbox.hook.replace(Some(Box::new(grow)));
    inbox.poll(&mut watcher);
    assert_eq!(inbox.poll(&mut watcher).waiting[0].why.en, "Waiting for fruit.csv to stop changing.");
    assert_eq!(inbox.under("results/"), [""; 0]);
    inbox.hook.take();
    inbox.settle(&mut watcher);
    assert_eq!(inbox.journal()[0].records, Some(2));
}

#[test]
fn a_watcher_that_wakes_in_the_middle_of_a_run_leaves_it_to_the_one_that_took_over() {
    let (inbox, mut laptop) = watched("");
    inbox.send("A.dat", records(1));
    inbox.poll(&mut laptop);
    // The laptop sleeps after its first output. What it had done is all that the server finds.
    let asleep = |inbox: &Inbox, what: &str| {
        if what.starts_with("write results") {
            inbox.sleep(3600);
            inbox.delete(".tallyline/watchers/desk.json");
        }
        Ok(())
    };
    inbox.hook.replace(Some(Box::new(asleep)));
    assert!(inbox.poll(&mut laptop).unusable);
    inbox.hook.take();
    assert_eq!((inbox.under("results/").len(), inbox.left().len()), (1, 2));
    inbox.settle(&mut watcher("server"));
    assert!(inbox.poll(&mut laptop).refused);
    assert_eq!((inbox.journal().len(), inbox.left().len()), (1, 0));
}
