//! Unnamed temporary files. What a run's tasks store is laid down in the order of the tasks,
//! so an output that they made together is already one file, and need not be copied.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// What each thread's tasks may hold while they wait for their turn.
const HELD_BYTES: usize = 48 << 20;
/// No more than this is worth a file.
pub const SMALL: usize = 1 << 20;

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
    /// What has had its turn but is too little for a file, and its size.
    early: (Vec<Shared>, usize),
    /// The first task that has not finished.
    turn: usize,
    /// What later tasks hold, and whether they have finished.
    later: BTreeMap<usize, (Vec<Shared>, bool)>,
    /// How many more bytes they may hold.
    room: usize,
}

impl Scratch {
    pub fn new(folder: &Path, threads: usize) -> Self {
        let (early, later) = Default::default();
        Scratch { folder: folder.to_owned(), file: None, early, turn: 0, later, room: threads * HELD_BYTES }
    }

    pub fn store(&mut self, task: usize, bytes: &[u8]) -> io::Result<Shared> {
        let in_memory = || Arc::new(Mutex::new(Kept::Memory(bytes.to_vec())));
        if task > self.turn && bytes.len() <= self.room {
            let kept = in_memory();
            self.later.entry(task).or_default().0.push(kept.clone());
            self.room -= bytes.len();
            Ok(kept)
        } else if self.file.is_none() && bytes.len() <= SMALL {
            let kept = in_memory();
            self.lay(kept.clone()).map(|()| kept)
        } else {
            Ok(Arc::new(Mutex::new(append(self.file()?, bytes)?)))
        }
    }

    /// Passes the turn on, and lays down what those who now have it were holding.
    pub fn finish(&mut self, task: usize) -> io::Result<()> {
        self.later.entry(task).or_default().1 = true;
        while let Some((held, finished)) = self.later.remove(&self.turn) {
            for kept in held {
                self.room += lock(&kept).held().len();
                self.lay(kept)?;
            }
            if !finished {
                break;
            }
            self.turn += 1;
        }
        Ok(())
    }

    fn lay(&mut self, kept: Shared) -> io::Result<()> {
        self.early.1 += lock(&kept).held().len();
        self.early.0.push(kept);
        if self.file.is_some() || self.early.1 > SMALL { self.file().map(drop) } else { Ok(()) }
    }

    /// The file, with all that came early written to it.
    fn file(&mut self) -> io::Result<&Arc<Mutex<File>>> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(Arc::new(Mutex::new(tempfile::tempfile_in(&self.folder)?))),
        };
        for kept in std::mem::take(&mut self.early).0 {
            let mut kept = lock(&kept);
            *kept = append(file, kept.held())?;
        }
        Ok(file)
    }
}

impl Kept {
    fn held(&self) -> &[u8] {
        if let Kept::Memory(bytes) = self { bytes } else { &[] }
    }
}

fn append(shared: &Arc<Mutex<File>>, bytes: &[u8]) -> io::Result<Kept> {
    let mut file = lock(shared);
    let start = file.seek(SeekFrom::End(0))?;
    file.write_all(bytes).map(|()| Kept::Disk(shared.clone(), start))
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    /// Stores the pieces in the order given, each filled with its task's number, and gives where each came to lie.
    fn lay_down(steps: &[(usize, usize)]) -> Vec<u64> {
        let mut scratch = Scratch::new(&std::env::temp_dir(), 1);
        let mut store = |&(task, size): &(usize, usize)| scratch.store(task, &vec![task as u8; size]).unwrap();
        let stored: Vec<Shared> = steps.iter().map(&mut store).collect();
        (0..3).rev().for_each(|task| scratch.finish(task).unwrap());
        let place = |(kept, &(task, size)): (&Shared, &(usize, usize))| {
            let Kept::Disk(file, start) = &*lock(kept) else { panic!("task {task} is still in memory") };
            let (mut file, mut bytes) = (lock(file), vec![0; size]);
            file.seek(SeekFrom::Start(*start)).and_then(|_| file.read_exact(&mut bytes)).unwrap();
            assert!(bytes == vec![task as u8; size]);
            *start
        };
        stored.iter().zip(steps).map(place).collect()
    }

    #[test]
    fn pieces_lie_in_the_order_of_their_tasks() {
        assert_eq!(lay_down(&[(2, 5), (0, 3), (1, SMALL), (1, 4)]), [SMALL as u64 + 7, 0, 3, SMALL as u64 + 3]);
    }

    #[test]
    fn a_piece_too_large_to_hold_is_kept_out_of_turn() {
        assert_eq!(lay_down(&[(1, HELD_BYTES + 1), (0, 3)]), [0, HELD_BYTES as u64 + 1]);
    }
}
