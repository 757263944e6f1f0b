//! Silence is loud. Each simulation here gives the rules that it saw.

use super::{
    RULES_SHOWN, records,
    simulation::{HOUR, Inbox, MINUTE, rules, watched, watcher},
    table, wrong_total,
};
use pollster::block_on;
use tallyline::{
    host::Error,
    watch::{self, Pass, WatchStatus},
};

fn messages(status: &WatchStatus) -> Vec<&str> {
    status.alarms.iter().map(|alarm| alarm.message.en.as_str()).collect()
}

fn keys(status: &WatchStatus) -> Vec<String> {
    status.alarms.iter().map(|alarm| alarm.key.clone()).collect()
}

fn overdue() -> WatchStatus {
    let (inbox, mut watcher) = watched("");
    inbox.put("A.dat", records(1));
    inbox.put("B.ok", "");
    inbox.settle(&mut watcher);
    assert_eq!(inbox.later(&mut watcher, 29 * MINUTE).alarms, []);
    let status = inbox.later(&mut watcher, MINUTE);
    let since = "has waited since 2026-10-01 03:00.";
    assert_eq!(
        messages(&status),
        [format!("A.dat {since} Waiting for A.ok."), format!("B.ok {since} B.ok has no data file.")]
    );
    watcher.acknowledge(&keys(&status));
    inbox.put("A.ok", "");
    let standing = inbox.settle(&mut watcher).alarms;
    assert!(matches!(&standing[..], [orphan] if orphan.acknowledged && orphan.message.en.starts_with("B.ok")));
    assert_eq!(block_on(watch::journal_day(&inbox, "20261001")).unwrap().alarms, status.alarms);
    status
}

fn late() -> WatchStatus {
    let (inbox, mut watcher) = watched("[[watch.expect]]\nmatch = 'A_*'\nby = '6:00'\ndays = ['Thursday', 'fri-mon']");
    assert_eq!(inbox.settle(&mut watcher).alarms, []);
    let status = inbox.later(&mut watcher, 3 * HOUR);
    assert_eq!(messages(&status), ["No A_* had come by 2026-10-01 06:00."]);
    inbox.send("A_1.dat", records(1));
    assert_eq!(inbox.settle(&mut watcher).alarms, []);
    // Thursday's late file does not stand in for Friday's.
    assert_eq!(messages(&inbox.later(&mut watcher, 24 * HOUR)), ["No A_* had come by 2026-10-02 06:00."]);
    // Monday's comes on Sunday night, and none is due on Tuesday.
    inbox.later(&mut watcher, 65 * HOUR);
    inbox.send("A_2.dat", records(2));
    inbox.settle(&mut watcher);
    assert_eq!(inbox.later(&mut watcher, 8 * HOUR).alarms, []);
    assert_eq!(inbox.later(&mut watcher, 24 * HOUR).alarms, []);
    status
}

fn duplicate() -> WatchStatus {
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", records(1));
    inbox.settle(&mut watcher);
    inbox.send("B.dat", records(1));
    let status = inbox.later(&mut watcher, 48 * HOUR);
    assert_eq!(messages(&status), ["B.dat has the same content as A.dat, which was checked at 2026-10-01 03:00."]);
    status
}

fn failed() -> WatchStatus {
    let (inbox, mut first) = watched("");
    inbox.send("A.dat", wrong_total(1));
    inbox.settle(&mut first);
    let mut reloaded = watcher("desk");
    let status = inbox.poll(&mut reloaded);
    assert!(messages(&status)[0].starts_with("A.dat failed."));
    reloaded.acknowledge(&keys(&status));
    inbox.poll(&mut reloaded);
    assert_eq!(inbox.poll(&mut watcher("desk")).alarms, []);
    status
}

fn changed() -> WatchStatus {
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", records(1));
    let resend = |inbox: &Inbox, what: &str| {
        if what.ends_with("0001/report.json") {
            inbox.put("A.dat", records(2));
        }
        Ok(())
    };
    inbox.hook.replace(Some(Box::new(resend)));
    let status = inbox.settle(&mut watcher);
    assert_eq!((inbox.left(), inbox.journal()[0].moved_to.clone()), (vec!["A.dat".to_owned()], None));
    status
}

fn stopped() -> WatchStatus {
    let (inbox, mut laptop) = watched("");
    inbox.poll(&mut laptop);
    inbox.sleep(MINUTE);
    assert_eq!(inbox.poll(&mut laptop).alarms, []);
    inbox.sleep(2 * HOUR);
    let status = inbox.poll(&mut laptop);
    assert_eq!(messages(&status), ["Watching stopped from 2026-10-01 03:01 to 2026-10-01 05:01."]);
    inbox.sleep(HOUR);
    assert_eq!(rules(&inbox.poll(&mut watcher("server"))), ["watch-stopped"; 2]);
    status
}

fn taken() -> WatchStatus {
    let (inbox, mut first) = watched("");
    inbox.poll(&mut first);
    inbox.send("A.dat", records(1));
    let (mut second, before) = (watcher("server"), inbox.under(""));
    assert!(block_on(second.preview(&inbox)).problems[0].en.starts_with("Another watcher, desk,"));
    let status = inbox.settle(&mut second);
    assert!(status.refused && inbox.under("") == before);
    block_on(first.stop(&inbox)).unwrap();
    assert_eq!(inbox.settle(&mut second).alarms, []);
    assert_eq!(inbox.journal().len(), 1);
    status
}

fn trouble() -> WatchStatus {
    let (inbox, mut watcher) = watched("");
    inbox.poll(&mut watcher);
    inbox.hook.replace(Some(Box::new(|_, _| Err(Error::Host("no permission".into())))));
    let status = inbox.settle(&mut watcher);
    assert_eq!(messages(&status), ["The folder cannot be used: no permission"]);
    inbox.hook.take();
    assert_eq!(inbox.poll(&mut watcher).alarms, []);
    assert_eq!(block_on(watch::journal_day(&inbox, "20261001")).unwrap().alarms, status.alarms);
    status
}

#[test]
fn each_rule_is_raised() {
    let alarms =
        [overdue, late, duplicate, failed, changed, stopped, taken, trouble].map(|it| it().alarms[0].rule.clone());
    // A wait is no alarm, and shows only as its message.
    let (inbox, mut watcher) = watched("");
    inbox.send("A.dat", records(1));
    assert_eq!(inbox.poll(&mut watcher).waiting[0].why.en, "Waiting for A.dat to stop changing.");
    assert_eq!([&["inbox-waiting".to_owned()][..], &alarms].concat(), RULES_SHOWN);
    let names = tallyline::rules().map(|rule| rule.name);
    assert!(
        names.filter(|name| name.starts_with("inbox-") || name.starts_with("watch-")).eq(RULES_SHOWN.iter().copied())
    );
}

#[test]
fn a_target_that_the_profile_asks_for_is_missed_after_the_timeout() {
    let (inbox, mut watcher) = watched("[reconcile]");
    inbox.send("A.dat", records(1));
    assert_eq!(inbox.settle(&mut watcher).alarms, []);
    assert_eq!(rules(&inbox.later(&mut watcher, 30 * MINUTE)), ["inbox-late"]);
    inbox.put("A.csv", table(1));
    assert_eq!(inbox.settle(&mut watcher).alarms, []);
}

#[test]
fn a_pass_exits_as_a_drop_does() {
    for (content, exit) in [(None, 3), (Some(records(1)), 0), (Some(wrong_total(1)), 1)] {
        let (inbox, mut watcher) = watched("");
        content.inspect(|content| inbox.send("A.dat", content));
        let (mut pass, polls) = (Pass::default(), [inbox.poll(&mut watcher), inbox.poll(&mut watcher)]);
        polls.iter().for_each(|status| pass.add(status));
        assert_eq!(pass.exit_status(&polls[1]), exit);
    }
}
