//! The `[watch]` keys.

use super::{
    records,
    simulation::{HOUR, watched},
};
use crate::support::seeded;
use proptest::prelude::*;

#[test]
fn move_takes_a_folder_or_a_whole_path() {
    for (setting, wanted) in [
        ("done", "done/A.1.dat"),
        ("./done/", "done/A.1.dat"),
        (r"done\today", "done/today/A.1.dat"),
        ("${file:parent}/.camel/${file:onlyname}", ".camel/A.1.dat"),
        ("${date:now:yyyy/MM}/${file:name.noext}-${date:file:HHmm}.${file:ext}", "2026/10/A-0300.1.dat"),
        ("done/${file:name.noext.single}", "done/A.1"),
    ] {
        let (inbox, mut watcher) = watched(&format!("[watch]\nmove = '{setting}'"));
        inbox.send("A.1.dat", records(1));
        inbox.settle(&mut watcher);
        assert_eq!((inbox.text(wanted), inbox.left()), (records(1), Vec::new()), "{setting}");
    }
}

#[test]
fn a_setting_that_cannot_be_used_is_named_and_nothing_moves() {
    let paths =
        ["../out", "/tmp/out", r"C:\out", r"\\nas\out", "a/../../b", ".", "", "Results", "archive/x", ".tallyline"];
    let tokens =
        ["${file:name}.done", "done/${date:now:yyyyMMdd}", "d/${date:now:YYYY}/${file:name}", "${file:path}/x", "d/${"];
    let moves = paths.iter().chain(&tokens).map(|path| format!("watch.moveFailed = '{path}'"));
    let others = [
        "watch.delay = 'soon'",
        "watch.delay = '0'",
        "watch.flagTimeout = '30'",
        "watch.readLock = 'markerFile'",
        "watch.include = '(a'",
        "watch.expect = [{ match = 'A*', by = '25:00' }]",
        "watch.expect = [{ by = '06:00' }]",
        "watch.expect = [{ match = 'A*', by = '06:00', days = ['weekly'] }]",
        "control.folder = '../ctl'",
        "control.folder = 'processed'",
        "layout = '../layout.md'",
    ];
    for line in moves.chain(others.map(str::to_owned)) {
        let (inbox, mut watcher) = watched(&line);
        inbox.send("A.dat", records(1));
        let (status, key) = (inbox.settle(&mut watcher), line.split(' ').next().unwrap());
        assert!(
            status.unusable && status.alarms[0].message.en.starts_with(&format!("tallyline.toml: {key}")),
            "{line}"
        );
        assert_eq!(inbox.left(), ["A.dat", "A.ok"], "{line}");
    }
}

#[test]
fn times_are_read_as_people_write_them() {
    for (delay, milliseconds) in [("500", 500), ("5s", 5000), ("2 s", 2000), ("1 Minute", 60_000), ("1m30s", 90_000)] {
        let (inbox, mut watcher) = watched(&format!("\u{FEFF}[watch]\r\ndelay = '{delay}'\r\n"));
        assert_eq!(inbox.poll(&mut watcher).delay, milliseconds);
    }
}

#[test]
fn include_and_exclude_take_regular_expressions_and_file_patterns() {
    for filter in [r"include = 'a.*\.DAT'", "include = 'A*.dat'", "exclude = 'B.*'", "exclude = '*B.dat'"] {
        let (inbox, mut watcher) = watched(&format!("[watch]\n{filter}"));
        inbox.send("A.dat", records(1));
        inbox.send("B.dat", records(2));
        inbox.settle(&mut watcher);
        let status = inbox.later(&mut watcher, HOUR);
        assert_eq!((status.alarms, status.ignored), (Vec::new(), inbox.left()), "{filter}");
        assert_eq!(inbox.left(), ["B.dat", "B.ok"], "{filter}");
    }
}

#[test]
fn two_profiles_must_not_disagree() {
    let (inbox, mut watcher) = watched("match = 'A*'\nwatch.move = 'here'");
    inbox.put("b.tallyline.toml", "match = 'B*'\nwatch.move = 'there'");
    assert!(inbox.poll(&mut watcher).alarms[0].message.en.contains("the same value as in b.tallyline.toml"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_setting_and_no_name_leads_out_of_a_subfolder(
        setting in r"(d/)?(\.\.|[./\\:é ]|\$\{file:name(\.noext|\.ext)?\}|\$\{date:now:[yM./]{0,3}\}){0,5}",
        stem in r"[aé:\\ ][.:\\ ]{0,2}",
    ) {
        let (inbox, mut watcher) = watched(&format!("[watch]\nmove = '{setting}'"));
        inbox.send(&format!("{stem}.dat"), records(1));
        let status = inbox.settle(&mut watcher);
        let places: Vec<String> = inbox.journal().into_iter().filter_map(|entry| entry.moved_to).collect();
        prop_assert_eq!(places.len(), usize::from(!status.unusable));
        for place in places {
            prop_assert!(place.contains('/') && !place.contains([':', '\\']));
            prop_assert!(!place.split('/').any(|part| ["", ".", ".."].contains(&part)));
        }
    }
}
