//! What a watcher remembers and shows, and how long it trusts a heartbeat.

use chrono::TimeDelta;

/// Files of the journal that are searched for duplicates, sources, targets and expected files.
pub const REMEMBERED_FILES: usize = 10_000;
/// Files and alarms in one page of the journal, which is rewritten whole.
pub const JOURNAL_PAGE: usize = 50;
/// Bytes in a file that the watcher keeps for itself.
pub const STORED_BYTES: u64 = 64 << 20;
/// Waiting or ignored files that are named. All of them are counted.
pub const NAMED_FILES: usize = 100;
/// Alarms that stand until they are acknowledged. The journal has all of them.
pub const STANDING_ALARMS: usize = 500;
/// How long a heartbeat holds past the next poll. A hidden tab's timers may fire only once a minute.
pub const LEASE: TimeDelta = TimeDelta::seconds(150);
/// How often a heartbeat is renewed.
pub const BEAT: TimeDelta = TimeDelta::seconds(15);
/// How long until files that could not be finished are tried again.
pub const RETRY: TimeDelta = TimeDelta::seconds(30);
/// How long the plan of a file holds while neither it nor a namesake changes.
pub const REPLAN: TimeDelta = TimeDelta::minutes(5);
/// How far apart a source and its target may come when no date ties them. Nightly namesakes must not meet.
pub const PAIRING: TimeDelta = TimeDelta::hours(20);
/// How long before its time an expected file may come, if that is before midnight.
pub const EARLY: TimeDelta = TimeDelta::hours(12);
