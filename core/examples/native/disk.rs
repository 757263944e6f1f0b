//! A host over files and threads. What the core asks it to keep goes to unnamed temporary files.

use std::{
    collections::VecDeque,
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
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
    /// Scratch files that no thread is writing to.
    idle: Mutex<Vec<Arc<Mutex<File>>>>,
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
    Scratch(Arc<Mutex<File>>),
    Memory(Arc<[u8]>),
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn no_room(error: io::Error) -> Error {
    Error::Host(format!("a temporary file in the output folder: {error}"))
}

impl Disk {
    pub fn new(scratch_folder: &Path) -> Self {
        Disk {
            scratch_folder: scratch_folder.to_owned(),
            blobs: Mutex::default(),
            idle: Mutex::default(),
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
            let mut copy = |mut from: &File| {
                from.seek(SeekFrom::Start(range.start))
                    .and_then(|_| io::copy(&mut from.take(range.end - range.start), to))
            };
            match place {
                Place::Input(path, _) => _ = copy(&File::open(&*path)?)?,
                Place::Scratch(file) => _ = copy(&lock(&file))?,
                Place::Memory(bytes) => to.write_all(&bytes)?,
            }
        }
        Ok(())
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

    fn spill(&self, bytes: &[u8]) -> io::Result<Piece> {
        let idle = lock(&self.idle).pop();
        let shared = idle
            .map_or_else(|| tempfile::tempfile_in(&self.scratch_folder).map(|file| Arc::new(Mutex::new(file))), Ok)?;
        let start = {
            let mut file = lock(&shared);
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| start)?
        };
        lock(&self.idle).push(shared.clone());
        Ok(Piece { place: Place::Scratch(shared), range: start..start + bytes.len() as u64 })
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
        let mut read = |mut file: &File| file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read(buffer));
        let count = match place {
            Place::Scratch(file) => read(&lock(file)).map_err(no_room)?,
            Place::Memory(bytes) => (&bytes[range.start as usize..]).read(buffer).map_err(no_room)?,
            Place::Input(path, listed) => {
                let unreadable = |error: io::Error| Error::Unreadable(error.to_string());
                let file = self.input.take().map_or_else(|| File::open(&**path), Ok).map_err(unreadable)?;
                let count = read(&file).map_err(unreadable)?;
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
        let fits = |held: usize| Some(held + bytes.len()).filter(|&held| held <= MEMORY && bytes.len() <= 1 << 20);
        let piece = match self.in_memory.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits) {
            Ok(_) => Piece { place: Place::Memory(bytes.into()), range: 0..bytes.len() as u64 },
            Err(_) => self.spill(bytes).map_err(no_room)?,
        };
        Ok(self.keep(vec![piece]))
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        Ok(self.keep(pieces.iter().flat_map(|&blob| self.pieces(blob)).collect()))
    }

    fn discard(&self, blob: Blob) {
        lock(&self.blobs).get_mut(blob.id as usize).map(std::mem::take);
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(tasks.len());
        let (queue, answers) = (Mutex::new(tasks.into_iter().enumerate()), Mutex::new(Vec::new()));
        let serve = || {
            while let Some((at, task)) = { lock(&queue).next() } {
                let answer = pollster::block_on(work(self, &task.bytes));
                lock(&answers).push((at, answer));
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
