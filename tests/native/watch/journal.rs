//! The journal and the notes of unfinished runs outlive the release that wrote them.

use super::{
    records,
    simulation::{rules, watched},
    table,
};
use crate::support::fixtures;
use tallyline::report::{Match, Verdict};

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join("watch").join(name)).unwrap()
}

#[test]
fn a_stored_journal_of_version_1_is_read_and_added_to() {
    let (inbox, mut watcher) = watched("");
    inbox.put("journal/20261001/0001.json", stored("journal-1.json"));
    inbox.put("processed/20261001/A.dat", records(1));
    inbox.put("A.csv", table(1));
    inbox.send("B.dat", records(1));
    assert_eq!(rules(&inbox.settle(&mut watcher)), ["inbox-duplicate"]);
    let journal = inbox.journal();
    assert_eq!((journal[0].verdict, journal[0].figures[1].declared.as_deref()), (Verdict::Passed, Some("2")));
    assert_eq!((journal[1].run.as_str(), journal[1].reconciliation), ("results/20261001/0002", Some(Match::Ok)));
}

#[test]
fn a_stored_run_of_version_1_is_finished() {
    let (inbox, mut watcher) = watched("");
    inbox.put(".tallyline/runs/results-20261001-0001.json", stored("run-1.json"));
    inbox.put("processed/20261001/A.dat", records(1));
    inbox.put("processed/20261001/A.ok", "");
    assert_eq!(inbox.poll(&mut watcher).taken[0].moved_to.as_deref(), Some("processed/20261001/A.dat"));
    assert_eq!(inbox.under(".tallyline/runs/"), [""; 0]);
}

#[test]
fn a_page_that_cannot_be_read_is_kept_and_reported() {
    for page in ["{\"version\": 2, \"files\": [], \"alarms\": []}", "{\"version\": 1, \"fi"] {
        let (inbox, mut watcher) = watched("");
        inbox.put("journal/20261001/0001.json", page);
        inbox.send("A.dat", records(1));
        assert_eq!(rules(&inbox.settle(&mut watcher)), ["watch-trouble"]);
        assert_eq!((inbox.text("journal/20261001/0001.json").as_str(), inbox.journal().len()), (page, 1));
    }
}

#[test]
fn a_run_that_cannot_be_read_stops_everything() {
    let outside = String::from_utf8(stored("run-1.json")).unwrap().replace("processed/", "../");
    for note in ["{\"version\": 2}", &outside] {
        let (inbox, mut watcher) = watched("");
        inbox.put(".tallyline/runs/results-20261001-0001.json", note);
        inbox.send("A.dat", records(1));
        assert!(inbox.settle(&mut watcher).unusable);
        assert_eq!(inbox.left(), ["A.dat", "A.ok"]);
    }
}

#[test]
fn a_busy_day_has_several_pages() {
    let (inbox, mut watcher) = watched("[watch]\nmaxMessagesPerPoll = 0");
    (0..60).for_each(|amount| inbox.send(&format!("A{amount:02}.dat"), records(amount)));
    inbox.settle(&mut watcher);
    assert_eq!(inbox.under("journal/20261001/"), ["0001.json", "0002.json"]);
    assert!(inbox.journal().into_iter().map(|entry| entry.name).eq((0..60).map(|amount| format!("A{amount:02}.dat"))));
}
