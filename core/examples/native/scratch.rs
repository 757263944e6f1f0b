//! Unnamed temporary files. What a run's tasks store is laid down in the order of the tasks,
//! so an output that they made together is already one file, and need not be copied.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// What tasks may hold while they wait for their turn.
const HELD_BYTES: usize = 48 << 20;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where stored bytes are for now.
pub enum Kept {
    Memory(Vec<u8>),
    /// From this offset on.
    Disk(Arc<Mutex<File>>, u64),
}

pub type Shared = Arc<Mutex<Kept>>;

pub struct Scratch {
    folder: PathBuf,
    file: Option<Arc<Mutex<File>>>,
    /// The first task that has not finished.
    turn: usize,
    /// What later tasks hold, and whether they have finished.
    later: BTreeMap<usize, (Vec<Shared>, bool)>,
    held: usize,
}

impl Scratch {
    pub fn new(folder: &Path) -> Self {
        Scratch { folder: folder.to_owned(), file: None, turn: 0, later: BTreeMap::new(), held: 0 }
    }

    pub fn is_used(&self) -> bool {
        self.file.is_some() || self.held > 0
    }

    pub fn store(&mut self, task: usize, bytes: &[u8]) -> io::Result<Shared> {
        if task <= self.turn || self.held + bytes.len() > HELD_BYTES {
            return Ok(Arc::new(Mutex::new(self.append(bytes)?)));
        }
        let kept = Arc::new(Mutex::new(Kept::Memory(bytes.to_vec())));
        self.later.entry(task).or_default().0.push(kept.clone());
        self.held += bytes.len();
        Ok(kept)
    }

    /// Passes the turn on, and lays down what those who now have it were holding.
    pub fn finish(&mut self, task: usize) -> io::Result<()> {
        self.later.entry(task).or_default().1 = true;
        while let Some((held, finished)) = self.later.remove(&self.turn) {
            for kept in held {
                let mut kept = lock(&kept);
                if let Kept::Memory(bytes) = &*kept {
                    self.held -= bytes.len();
                    *kept = self.append(bytes)?;
                }
            }
            if !finished {
                break;
            }
            self.turn += 1;
        }
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<Kept> {
        let shared = match &mut self.file {
            Some(shared) => shared,
            none => none.insert(Arc::new(Mutex::new(tempfile::tempfile_in(&self.folder)?))),
        };
        let mut file = lock(shared);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| Kept::Disk(shared.clone(), start))
    }
}

/// Gives a temporary file a name, where the system can.
#[cfg(target_os = "linux")]
pub fn name(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, own, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
pub fn name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
