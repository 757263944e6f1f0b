//! A run that has begun to change the folder. It is noted first, so that any later start can finish or undo it.
//!
//! The run's `report.json` is the turning point. Until it is there, the outputs are removed and the files are taken
//! anew. From then on the run is only finished: the originals move, the journal is written and the note goes.

use super::{
    Alarm, Folder, JournalEntry, Stamp,
    destination::numbered,
    folder::{OWN, is_inside},
    heartbeat::Heartbeat,
};
use crate::{
    findings::catalogue::watch as say,
    host::{Attempt, Blob, Error, Result, Stop},
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Move {
    pub from: String,
    pub stamp: Stamp,
    pub sha256: String,
    pub to: String,
}

#[derive(Serialize, Deserialize)]
pub struct Pending {
    /// The folder of its tree.
    pub run: String,
    /// Paths that were free, with their sizes. `report.json` is last.
    pub outputs: Vec<(String, u64)>,
    /// The outputs were complete, whatever has collected them since.
    pub written: bool,
    /// Flags come after their files, for whoever watches the folder that they go to.
    pub moves: Vec<Move>,
    pub files: Vec<JournalEntry>,
    pub alarms: Vec<Alarm>,
}

impl Pending {
    pub fn path(run: &str) -> String {
        format!("{OWN}/runs/{}.json", run.replace('/', "-"))
    }

    pub async fn all(folder: &dyn Folder) -> Attempt<Vec<Pending>> {
        let mut all = Vec::new();
        for path in folder.stored_in(&format!("{OWN}/runs")).await? {
            match folder.load::<Pending>(&path).await? {
                Some(pending) if Pending::path(&pending.run) == path && pending.stays_inside() => all.push(pending),
                Some(_) => return Err(say::damaged(path).into()),
                None => folder.remove(&path).await?,
            }
        }
        Ok(all)
    }

    fn stays_inside(&self) -> bool {
        let moves = self.moves.iter().flat_map(|it| [&it.from, &it.to]);
        // An original's name may hold a colon, which only Windows forbids.
        moves.chain(self.outputs.iter().map(|(path, _)| path)).all(|path| is_inside(&path.replace([':', '\\'], "/x")))
    }

    async fn save(&self, folder: &dyn Folder) -> Result<()> {
        folder.save(&Pending::path(&self.run), self).await
    }

    /// Notes the run, then writes its outputs.
    pub async fn write(&self, folder: &dyn Folder, heartbeat: &mut Heartbeat, blobs: &[Blob]) -> Attempt<()> {
        heartbeat.hold(folder).await?;
        self.save(folder).await?;
        for ((path, _), &blob) in self.outputs.iter().zip(blobs) {
            heartbeat.hold(folder).await?;
            folder.write(path, blob).await?;
        }
        Ok(())
    }

    /// Moves the originals if the outputs are complete, and otherwise undoes the run. Says which.
    pub async fn settle(&mut self, folder: &dyn Folder, heartbeat: &mut Heartbeat) -> Attempt<bool> {
        heartbeat.hold(folder).await?;
        if !self.written {
            let report = folder.look(&format!("{}/report.json", self.run)).await?;
            if report.is_none_or(|stamp| stamp.size == 0) {
                return self.undo(folder).await.map(|()| false).map_err(Stop::from);
            }
            self.written = true;
            self.save(folder).await?;
        }
        for at in 0..self.moves.len() {
            heartbeat.hold(folder).await?;
            let moved = self.carry(folder, at).await?;
            let Move { from, to, .. } = &self.moves[at];
            for entry in &mut self.files {
                if entry.name == *from {
                    entry.moved_to = moved.then(|| to.clone());
                    let changed = || say::changed_before_move(from, &self.run);
                    self.alarms
                        .extend((!moved).then(|| Alarm::event(format!("{} {from}", self.run), changed(), entry.time)));
                }
                entry.flags.retain(|(flag, _)| moved || flag != from);
                entry.flags.iter_mut().filter(|(flag, _)| flag == from).for_each(|(_, went)| went.clone_from(to));
            }
        }
        Ok(true)
    }

    async fn undo(&self, folder: &dyn Folder) -> Result<()> {
        for (path, size) in self.outputs.iter().rev() {
            if folder.look(path).await?.is_some_and(|it| !it.is_folder && [0, *size].contains(&it.size)) {
                folder.remove(path).await?;
            }
            for (end, _) in path.rmatch_indices('/').filter(|(end, _)| path[..*end].starts_with(&self.run)) {
                // One that still holds something stays.
                _ = folder.remove(&path[..end]).await;
            }
        }
        folder.remove(&Pending::path(&self.run)).await
    }

    /// Makes one move, from whatever state an earlier try left. False means that the original was not there to move.
    async fn carry(&mut self, folder: &dyn Folder, at: usize) -> Result<bool> {
        loop {
            let Move { from, stamp, sha256, to } = &self.moves[at];
            let holds_it = async |path: &str| match folder.file(path).await?.filter(|blob| blob.size == stamp.size) {
                Some(blob) => folder.sha256(blob).await.map(|found| found == *sha256),
                None => Ok(false),
            };
            let (source, there) = (folder.look(from).await?, folder.look(to).await?);
            let is_untouched = source == Some(*stamp);
            if there.is_some() && holds_it(to).await? {
                // Under another stamp it is a new arrival, even if its bytes are the same.
                return if is_untouched { folder.remove(from).await.map(|()| true) } else { Ok(true) };
            }
            if !is_untouched && (source.is_none() || stamp.size == 0 || !holds_it(from).await?) {
                return Ok(false);
            }
            match there {
                None => {
                    folder.rename(from, to).await?;
                    return match folder.look(from).await? == source {
                        false => Ok(true),
                        true if holds_it(to).await? => folder.remove(from).await.map(|()| true),
                        true => Err(Error::Changed),
                    };
                }
                Some(there) if there.size == 0 && !there.is_folder => folder.remove(to).await?,
                Some(_) => {
                    let mut copy = 2;
                    while folder.look(&numbered(to, copy)).await?.is_some() {
                        copy += 1;
                    }
                    self.moves[at].to = numbered(to, copy);
                    self.save(folder).await?;
                }
            }
        }
    }
}
