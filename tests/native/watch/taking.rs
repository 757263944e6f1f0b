//! What is taken, when, and where it goes.

use super::{
    records,
    simulation::{HOUR, Inbox, rules, watched, watcher},
    table, wrong_total,
};
use crate::support::Files;
use pollster::block_on;
use tallyline::report::Verdict;

#[test]
fn a_run_has_the_tree_of_the_same_drop() {
    let (inbox, files) = (Inbox::default(), Files::fixture("good"));
    files.0.iter().for_each(|(name, bytes)| inbox.put(name, bytes));
    inbox.put("notes.pdf", "%PDF");
    assert_eq!(inbox.settle(&mut watcher("desk")).ignored, ["notes.pdf"]);
    for (path, bytes) in files.run().tree {
        let place = if path.starts_with("archive/") { path } else { format!("results/20261001/0001/{path}") };
        assert_eq!(inbox.bytes(&place), Some(bytes), "{place}");
    }
    assert_eq!(inbox.under("processed/20261001/ORDERS_20260914."), ["csv", "dat", "ok"]);
    assert_eq!(inbox.left(), ["notes.pdf"]);
}

#[test]
fn a_failed_file_goes_aside_with_its_flag_its_target_and_its_report() {
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", wrong_total(1));
    inbox.put("A.csv", table(1));
    inbox.settle(&mut watcher);
    assert_eq!(inbox.under("errors/"), ["A.csv", "A.dat", "A.dat.report.html", "A.dat.report.json", "A.ok"]);
    assert!(inbox.text("errors/A.dat.report.json").contains("trailer-"));
    assert!(inbox.bytes("archive/20261001/A.dat.gz").is_none());
}

#[test]
fn a_file_is_taken_on_its_second_look_unless_there_is_no_read_lock() {
    for (profile, polls) in [("", 2), ("[watch]\nreadLock = 'none'", 1), ("[watch]\ndelay = '6s'", 4)] {
        let (inbox, mut watcher) = watched(profile);
        inbox.send("A.dat", records(1));
        assert_eq!((1..9).find(|_| !inbox.poll(&mut watcher).taken.is_empty()), Some(polls), "{profile}");
    }
}

#[test]
fn a_file_with_no_trailer_waits_for_a_flag_unless_none_is_required() {
    for (name, content) in [("fruit.csv", "NAME,KG\nfig,1\n"), ("fruit.jsonl", "{\"kg\": 1}\n")] {
        let (inbox, mut watcher) = watched("");
        inbox.put(name, content);
        assert_eq!(inbox.settle(&mut watcher).waiting[0].why.en, format!("Waiting for {name}.ok."));
        inbox.put("fruit.ok", "");
        inbox.settle(&mut watcher);
        assert_eq!(inbox.journal()[0].verdict, Verdict::Unverified);

        let (inbox, mut watcher) = watched("[flag]\nrequired = false");
        inbox.put(name, "");
        assert_eq!(inbox.settle(&mut watcher).waiting[0].why.en, "It is empty so far.");
        inbox.put(name, content);
        inbox.settle(&mut watcher);
        assert_eq!(inbox.under("processed/20261001/"), [name]);
    }
}

#[test]
fn a_bank_file_has_its_own_trailer_and_needs_no_flag() {
    let (inbox, mut watcher) = watched("layout = 'aba'");
    inbox.put("pay.aba", "0 cut short\n");
    inbox.settle(&mut watcher);
    assert_eq!(inbox.journal()[0].moved_to.as_deref(), Some("errors/pay.aba"));
}

#[test]
fn the_oldest_files_go_first_and_only_so_many_in_a_poll() {
    let (inbox, mut watcher) = watched("[watch]\nmaxMessagesPerPoll = 2");
    for (amount, name) in (1..).zip(["C.dat", "A.dat", "B.dat"]) {
        inbox.send(name, records(amount));
        inbox.sleep(1);
    }
    inbox.poll(&mut watcher);
    let polls = [inbox.poll(&mut watcher), inbox.poll(&mut watcher)];
    let taken = polls.each_ref().map(|it| (it.taken.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), it.more));
    assert_eq!(taken, [(vec!["C.dat", "A.dat"], true), (vec!["B.dat"], false)]);
}

#[test]
fn a_name_that_is_taken_gets_a_new_one() {
    let (inbox, mut watcher) = watched("");
    for amount in [1, 2, 1] {
        inbox.send("A.dat", records(amount));
        inbox.settle(&mut watcher);
    }
    assert_eq!(inbox.under("processed/20261001/"), ["A(2).dat", "A(2).ok", "A(3).dat", "A(3).ok", "A.dat", "A.ok"]);
    let archives: Vec<_> = inbox.journal().into_iter().map(|entry| entry.archive.unwrap()).collect();
    assert_eq!(archives, ["A.dat.gz", "A.dat.2.gz", "A.dat.gz"].map(|name| format!("archive/20261001/{name}")));
}

#[test]
fn control_files_come_from_their_folder_and_no_other_folder_is_read() {
    let (inbox, mut watcher) = watched("[control]\nfolder = 'ctl'");
    inbox.put("fruit.csv", "NAME,KG\nfig,1\n");
    inbox.put("ctl/fruit.ctl", "count=1\n");
    inbox.send("other/A.dat", records(1));
    inbox.settle(&mut watcher);
    assert_eq!(inbox.later(&mut watcher, HOUR).alarms, []);
    assert_eq!(inbox.under("processed/20261001/"), ["ctl/fruit.ctl", "fruit.csv"]);
    assert_eq!(inbox.journal().iter().map(|entry| entry.verdict).collect::<Vec<_>>(), [Verdict::Passed]);
}

#[test]
fn nothing_moves_while_the_layout_is_unusable() {
    let (inbox, mut watcher) = watched("");
    let layout = inbox.text("layout.md");
    inbox.put("layout.md", layout.replace("| 4 | NUM |\n", "| four | NUM |\n"));
    inbox.send("A.dat", records(1));
    let status = inbox.settle(&mut watcher);
    assert!(status.unusable && status.alarms[0].message.en.contains("layout.md"), "{status:#?}");
    assert_eq!(inbox.left(), ["A.dat", "A.ok"]);
    inbox.put("layout.md", layout);
    assert_eq!(rules(&inbox.settle(&mut watcher)), [""; 0]);
    assert_eq!(inbox.journal()[0].verdict, Verdict::Passed);
}

#[test]
fn a_preview_says_what_would_move_and_changes_nothing() {
    let (inbox, watcher) = watched("");
    inbox.send("A.dat", records(1));
    inbox.put("B.dat", records(2));
    let (before, preview) = (inbox.under(""), block_on(watcher.preview(&inbox)));
    assert_eq!(inbox.under(""), before);
    assert_eq!((preview.ready_count, preview.ready[0].to.as_str()), (1, "processed/20261001/A.dat"));
    assert_eq!((preview.waiting[0].name.as_str(), preview.staying), ("B.dat", vec!["layout.md".to_owned()]));
}

#[test]
fn files_that_only_sit_there_are_not_read_again() {
    let (inbox, mut watcher) = watched("");
    inbox.put("old.dat", records(1));
    inbox.settle(&mut watcher);
    inbox.steps.take();
    inbox.send("A.dat", records(2));
    assert_eq!(inbox.settle(&mut watcher).waiting_count, 1);
    assert_eq!(inbox.journal().len(), 1);
    assert!(!inbox.steps.take().contains(&"open old.dat".to_owned()));
}

#[test]
fn a_layout_or_a_flag_of_another_stem_releases_a_waiting_file() {
    let (inbox, mut watcher) = watched("flag.suffix = '_done'");
    let layout = inbox.text("layout.md");
    inbox.delete("layout.md");
    inbox.put("A.dat", records(1));
    inbox.settle(&mut watcher);
    inbox.put("A_done", "");
    assert_eq!(inbox.settle(&mut watcher).waiting[0].why.en, "There is no layout for A.dat.");
    inbox.delete("tallyline.toml");
    inbox.send("B.dat", records(2));
    inbox.settle(&mut watcher);
    inbox.put("layout.md", layout);
    inbox.settle(&mut watcher);
    assert_eq!(inbox.under("processed/20261001/"), ["B.dat", "B.ok"]);
}

#[test]
fn a_flag_that_overtook_its_file_does_not_release_half_a_line() {
    let (inbox, mut watcher) = watched("");
    inbox.put("fruit.ok", "");
    inbox.sleep(1);
    inbox.put("fruit.csv", "NAME,KG\nfig,1");
    assert!(inbox.settle(&mut watcher).waiting[0].why.en.contains("may have stalled"));
    inbox.put("fruit.csv", "NAME,KG\nfig,12\n");
    inbox.settle(&mut watcher);
    assert_eq!(inbox.text("processed/20261001/fruit.csv"), "NAME,KG\nfig,12\n");
}
