//! A host over files and threads. What the core asks it to keep goes to unnamed temporary files.

use super::scratch::{self, Kept, Scratch, lock};
use std::{
    cell::Cell,
    collections::VecDeque,
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::SystemTime,
};
use tallyline::host::{Blob, Error, Host, Result, Source, Task, async_trait, work};

/// Small outputs stay in memory, up to this much in all.
const MEMORY: usize = 64 << 20;
/// Each job holds tens of megabytes, and a disk feeds no more.
const MOST_THREADS: usize = 8;

pub struct Disk {
    scratch_folder: PathBuf,
    blobs: Mutex<Vec<Vec<Piece>>>,
    /// For what is stored outside any run of tasks, and for the run under way.
    own: Mutex<Scratch>,
    shared: Mutex<Scratch>,
    in_memory: AtomicUsize,
}

#[derive(Clone)]
struct Piece {
    place: Place,
    range: Range<u64>,
}

#[derive(Clone)]
enum Place {
    /// A listed file, with its size and time then.
    Input(Arc<PathBuf>, Stamp),
    Stored(scratch::Shared),
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

thread_local! {
    /// The task that this thread is on.
    static TASK: Cell<Option<usize>> = const { Cell::new(None) };
}

fn no_room(error: io::Error) -> Error {
    Error::Host(format!("a temporary file in the output folder: {error}"))
}

impl Disk {
    pub fn new(scratch_folder: &Path) -> Self {
        Disk {
            scratch_folder: scratch_folder.to_owned(),
            blobs: Mutex::default(),
            own: Mutex::new(Scratch::new(scratch_folder, 1)),
            shared: Mutex::new(Scratch::new(scratch_folder, 1)),
            in_memory: AtomicUsize::new(0),
        }
    }

    /// Lists a file as it is now.
    pub fn add(&self, path: &Path) -> io::Result<Blob> {
        let stamp = stamp(&path.metadata()?);
        Ok(self.keep(vec![Piece { place: Place::Input(Arc::new(path.to_owned()), stamp), range: 0..stamp.0 }]))
    }

    /// Writes out a blob that the core made.
    pub fn copy(&self, blob: Blob, to: &mut File) -> io::Result<()> {
        for Piece { place, range } in self.pieces(blob) {
            let mut copy = |mut from: &File, start: u64| {
                from.seek(SeekFrom::Start(start)).and_then(|_| io::copy(&mut from.take(range.end), to)).map(drop)
            };
            match place {
                Place::Input(path, _) => copy(&File::open(&*path)?, 0)?,
                Place::Stored(kept) => match &*lock(&kept) {
                    Kept::Disk(file, start) => copy(&lock(file), *start)?,
                    Kept::Memory(bytes) => to.write_all(bytes)?,
                },
            }
        }
        Ok(())
    }

    /// Gives a blob a name without copying it, if it is the whole of a temporary file that is complete.
    pub fn link(&self, blob: Blob, path: &Path) -> io::Result<()> {
        let (mut whole, mut size) = (None, 0);
        let follows = self.pieces(blob).into_iter().all(|Piece { place, range }| {
            let Place::Stored(kept) = place else { return false };
            let Kept::Disk(file, start) = &*lock(&kept) else { return false };
            size += range.end;
            Arc::ptr_eq(whole.get_or_insert_with(|| file.clone()), file) && start + range.end == size
        });
        match whole.as_deref().map(lock) {
            Some(file) if follows && file.metadata()?.len() == size => scratch::name(&file, path),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    fn keep(&self, pieces: Vec<Piece>) -> Blob {
        let (size, mut blobs) =
            (pieces.iter().map(|piece| piece.range.end - piece.range.start).sum(), lock(&self.blobs));
        blobs.push(pieces);
        Blob { id: blobs.len() as u64 - 1, size }
    }

    fn pieces(&self, blob: Blob) -> Vec<Piece> {
        lock(&self.blobs).get(blob.id as usize).cloned().unwrap_or_default()
    }
}

struct Reader {
    pieces: VecDeque<Piece>,
    input: Option<File>,
}

#[async_trait(?Send)]
impl Source for Reader {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let Some(Piece { place, range }) = self.pieces.front_mut() else { return Ok(0) };
        let room = (range.end - range.start).min(buffer.len() as u64) as usize;
        let buffer = &mut buffer[..room];
        let mut read = |mut file: &File, start: u64| {
            file.seek(SeekFrom::Start(start + range.start)).and_then(|_| file.read(buffer))
        };
        let count = match place {
            Place::Stored(kept) => match &*lock(kept) {
                Kept::Disk(file, start) => read(&lock(file), *start).map_err(no_room)?,
                Kept::Memory(bytes) => (&bytes[range.start as usize..]).read(buffer).map_err(no_room)?,
            },
            Place::Input(path, listed) => {
                let unreadable = |error: io::Error| Error::Unreadable(error.to_string());
                let file = self.input.take().map_or_else(|| File::open(&**path), Ok).map_err(unreadable)?;
                let count = read(&file, 0).map_err(unreadable)?;
                if stamp(&file.metadata().map_err(unreadable)?) != *listed {
                    return Err(Error::Changed);
                }
                self.input = Some(file);
                count
            }
        };
        range.start += count as u64;
        if range.is_empty() {
            (_, self.input) = (self.pieces.pop_front(), None);
        }
        Ok(count)
    }
}

#[async_trait(?Send)]
impl Host for Disk {
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>> {
        let mut before = 0;
        let clip = |piece: Piece| {
            let (start, length) = (before, piece.range.end - piece.range.start);
            before += length;
            let [from, to] =
                [range.start, range.end].map(|at| piece.range.start + at.saturating_sub(start).min(length));
            (from < to).then_some(Piece { range: from..to, ..piece })
        };
        Ok(Box::new(Reader { pieces: self.pieces(blob).into_iter().filter_map(clip).collect(), input: None }))
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        let fits =
            |held: usize| Some(held + bytes.len()).filter(|&held| held <= MEMORY && bytes.len() <= scratch::SMALL);
        let kept = match TASK.get() {
            Some(task) => lock(&self.shared).store(task, bytes).map_err(no_room)?,
            None if self.in_memory.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits).is_ok() => {
                Arc::new(Mutex::new(Kept::Memory(bytes.to_vec())))
            }
            None => lock(&self.own).store(0, bytes).map_err(no_room)?,
        };
        Ok(self.keep(vec![Piece { place: Place::Stored(kept), range: 0..bytes.len() as u64 }]))
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        Ok(self.keep(pieces.iter().flat_map(|&blob| self.pieces(blob)).collect()))
    }

    fn discard(&self, blob: Blob) {
        lock(&self.blobs).get_mut(blob.id as usize).map(std::mem::take);
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(tasks.len());
        *lock(&self.shared) = Scratch::new(&self.scratch_folder, threads);
        let (queue, answers) = (Mutex::new(tasks.into_iter().enumerate()), Mutex::new(Vec::new()));
        let serve = || {
            while let Some((at, task)) = { lock(&queue).next() } {
                TASK.set(Some(at));
                let answer = pollster::block_on(work(self, &task.bytes));
                TASK.set(None);
                let laid = lock(&self.shared).finish(at).map_err(no_room);
                lock(&answers).push((at, laid.and(answer)));
            }
        };
        thread::scope(|scope| {
            (1..threads).for_each(|_| _ = scope.spawn(serve));
            serve();
        });
        let mut answers = std::mem::take(&mut *lock(&answers));
        answers.sort_by_key(|(at, _)| *at);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }
}
