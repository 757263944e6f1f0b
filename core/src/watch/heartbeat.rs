//! One watcher to a folder. Each writes its own heartbeat and then looks for others, so two cannot both go on.

use super::{Folder, Time, folder::OWN, limits};
use crate::{
    findings::catalogue::watch as say,
    host::{Attempt, Result, Stop},
    plan::names,
};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Beat {
    watcher: String,
    at: Time,
    until: Time,
}

pub struct Heartbeat {
    watcher: String,
    path: String,
    last: Option<Beat>,
    /// How long the next beat may be in coming, besides the lease.
    pub pause: TimeDelta,
    /// When nobody watched, from and to, until the watcher has raised it.
    pub gaps: Vec<(Time, Time)>,
}

impl Heartbeat {
    pub fn new(watcher: &str) -> Heartbeat {
        let name: String = watcher.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        let path = format!("{OWN}/watchers/{name}.json");
        Heartbeat { watcher: watcher.to_owned(), path, last: None, pause: TimeDelta::zero(), gaps: Vec::new() }
    }

    /// Whether nobody else can have changed the folder since the last beat.
    pub fn is_held(&self) -> bool {
        self.last.is_some()
    }

    /// Claims the folder, or keeps it. This comes before every change to it, and seldom costs more than the clock.
    pub async fn hold(&mut self, folder: &dyn Folder) -> Attempt<()> {
        let now = folder.now();
        let until = now + (limits::LEASE + self.pause);
        if let Some(last) = &self.last {
            if last.at <= now && now - last.at < limits::BEAT && until - last.until < limits::BEAT {
                return Ok(());
            }
            // A watcher that takes over removes the heartbeat that ran out.
            if folder.look(&self.path).await?.is_none() {
                self.last = None;
                self.others(folder).await?;
                return Err(say::interrupted().into());
            }
        }
        let claim = async {
            let before = self.others(folder).await?;
            let beat = Beat { watcher: self.watcher.clone(), at: now, until };
            folder.save(&self.path, &beat).await?;
            self.others(folder).await.map(|_| (before, beat))
        };
        let (before, beat) = match claim.await {
            Err(Stop::Refused(taken)) => {
                return self.release(folder).await.map_or_else(|e| Err(e.into()), |()| Err(taken.into()));
            }
            claimed => claimed?,
        };
        let latest = before.iter().filter_map(|(_, beat)| beat.as_ref()).max_by_key(|beat| beat.at);
        self.gaps.extend(latest.filter(|beat| beat.until < now).map(|beat| (beat.at, now)));
        for (path, _) in before.iter().filter(|(path, _)| *path != self.path) {
            folder.remove(path).await?;
        }
        self.last = Some(beat);
        Ok(())
    }

    /// Every heartbeat in the folder, provided that no other watcher's still holds.
    pub async fn others(&self, folder: &dyn Folder) -> Attempt<Vec<(String, Option<Beat>)>> {
        let mut beats = Vec::new();
        for path in folder.stored_in(names::split_folder(&self.path).0.trim_end_matches('/')).await? {
            let beat: Option<Beat> = match folder.load(&path).await {
                // One that cannot be understood holds for a lease from when it was written.
                Err(Stop::Refused(_)) => folder.look(&path).await?.map(|stamp| {
                    let at = folder.now().with(stamp.modified);
                    Beat { watcher: path.clone(), at, until: at + limits::LEASE }
                }),
                loaded => loaded?,
            };
            if let Some(other) = beat.as_ref().filter(|beat| path != self.path && beat.until >= folder.now()) {
                return Err(say::taken(&other.watcher, other.until).into());
            }
            beats.push((path, beat));
        }
        Ok(beats)
    }

    pub async fn release(&mut self, folder: &dyn Folder) -> Result<()> {
        self.last = None;
        folder.remove(&self.path).await
    }
}
