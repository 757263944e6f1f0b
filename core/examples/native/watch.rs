//! `--watch` and `--once`: polls, prints and sleeps.

use super::inbox::Inbox;
use pollster::block_on;
use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    path::Path,
    thread,
    time::Duration,
};
use tallyline::{
    OutputKind,
    watch::{Pass, Watcher},
};

/// Gives the exit status. With `once` it looks twice, takes all that is ready and gives the folder up.
pub fn watch(folder: &Path, kinds: &[OutputKind], once: bool) -> Result<u8, Box<dyn std::error::Error>> {
    let inbox = Inbox::new(folder)?;
    let (lock, machine) = (File::create(inbox.own("lock")?)?, gethostname::gethostname());
    // The lock shows that this machine's last watcher has gone. Without locks, its heartbeat must run out.
    let name = match lock.try_lock() {
        Ok(()) => format!("cycle on {}", machine.display()),
        Err(TryLockError::WouldBlock) => return Err("another cycle is watching this folder".into()),
        Err(TryLockError::Error(_)) => format!("cycle {} on {}", std::process::id(), machine.display()),
    };
    let (mut watcher, mut pass, mut is_first) = (Watcher::new(&name, kinds, Vec::new()), Pass::default(), true);
    loop {
        let status = block_on(watcher.poll(&inbox));
        let is_last = status.refused || (once && !is_first && !status.more);
        // A pass repeats what still stands at its end, since that decides its exit status.
        let alarms = status.alarms.iter().filter(|it| if once && it.lasting { is_last } else { !it.acknowledged });
        let (keys, mut lines): (Vec<_>, Vec<_>) = alarms.map(|alarm| (alarm.key.clone(), alarm.line())).unzip();
        lines.extend(status.taken.iter().map(|entry| entry.line()));
        lines.extend(status.waiting_lines().filter(|_| is_last));
        if lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")).is_ok() {
            watcher.acknowledge(&keys);
        }
        pass.add(&status);
        if is_last {
            block_on(watcher.stop(&inbox))?;
            return Ok(pass.exit_status(&status));
        }
        if !(once && status.more) {
            thread::sleep(Duration::from_millis(status.delay.into()));
        }
        is_first = false;
    }
}
