//! The core's only door to the world: a host fetches bytes, keeps outputs and runs jobs.

mod input;
mod jobs;
mod memory;
mod writer;

pub(crate) use input::{Extent, Input, Window, read, read_all};
pub(crate) use jobs::{Job, answer, batches, dispatch, run_jobs};
pub use jobs::{Task, work};
pub use memory::Memory;
pub(crate) use writer::Writer;

use crate::findings::{Finding, catalogue::drop as say};
pub use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Range};

/// Bytes that a host holds: a dropped file, or something that the core asked it to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blob {
    /// Chosen by the host.
    pub id: u64,
    /// In bytes.
    pub size: u64,
}

/// A range of a blob. It is never empty.
pub type Slice = (Blob, Range<u64>);

/// Why the core could not check. A bad file is never an error: it gives findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Error {
    /// A file's bytes are no longer those that were listed or verified.
    Changed,
    /// The host could not read a file, for the reason given.
    Unreadable(String),
    /// The host could not keep an output or run a job, for the reason given.
    Host(String),
    /// The caller asked for something that the run does not have.
    Unknown(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Changed => f.write_str("a file changed while it was being read"),
            Error::Unreadable(why) => write!(f, "a file could not be read: {why}"),
            Error::Host(why) => write!(f, "the work could not be finished: {why}"),
            Error::Unknown(what) => write!(f, "this run has no {what}"),
        }
    }
}

impl std::error::Error for Error {}

/// The result of anything that goes through a host.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the work on a file stopped: the host's trouble, or a fault that leaves nothing more to check.
#[allow(clippy::large_enum_variant)]
pub(crate) enum Stop {
    Host(Error),
    Refused(Finding),
}

pub(crate) type Attempt<T> = std::result::Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Host(error)
    }
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Stop::Refused(finding)
    }
}

impl Stop {
    /// What goes wrong with one file is a finding on it. Only the host's own trouble ends a run.
    pub fn finding(self) -> Result<Finding> {
        match self {
            Stop::Refused(finding) => Ok(finding),
            Stop::Host(Error::Changed) => Ok(say::input_changed()),
            Stop::Host(Error::Unreadable(why)) => Ok(say::input_unreadable(why)),
            Stop::Host(error) => Err(error),
        }
    }
}

/// A pass over bytes that a host may want to show progress for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[allow(missing_docs)]
pub enum Stage {
    Unpack,
    Verify,
    Checksum,
    Reconcile,
    Write,
    Search,
}

/// An open range of a blob.
#[async_trait(?Send)]
pub trait Source {
    /// Copies the next bytes into `buffer`, as many as is convenient. Zero means that there are no more.
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize>;

    /// Appends the next `count` bytes, which must be there.
    async fn append(&mut self, count: u64, bytes: &mut Vec<u8>) -> Result<()> {
        let mut filled = bytes.len();
        bytes.resize(filled + count as usize, 0);
        while filled < bytes.len() {
            match self.read(&mut bytes[filled..]).await? {
                0 => return Err(Error::Changed),
                count => filled += count,
            }
        }
        Ok(())
    }
}

/// What the core needs from the program around it. No method decides anything.
#[async_trait(?Send)]
pub trait Host {
    /// Opens a range of a blob. The range is never empty and never passes the blob's size.
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>>;

    /// Keeps a few megabytes at most, out of memory if it can.
    async fn store(&self, bytes: &[u8]) -> Result<Blob>;

    /// The same, for bytes that only `gather` will read. All the jobs of this pass spill about `_total`.
    async fn spill(&self, bytes: &[u8], _total: u64) -> Result<Blob> {
        self.store(bytes).await
    }

    /// Appends ranges of spilled blobs to `bytes`. A host that is slow to open each can take them all at once.
    async fn gather(&self, slices: &[Slice], bytes: &mut Vec<u8>) -> Result<()> {
        for (blob, range) in slices {
            self.open(*blob, range.clone())?.append(range.end - range.start, bytes).await?;
        }
        Ok(())
    }

    /// Makes one blob of several, which stay valid.
    fn join(&self, pieces: &[Blob]) -> Result<Blob>;

    /// Says that the core is done with a blob that it stored or joined.
    fn discard(&self, _blob: Blob) {}

    /// Passes each task to [`work`], side by side if it can, and gives the answers in order.
    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>>;

    /// Says that a pass over about this many bytes of a file begins.
    fn begin(&self, _stage: Stage, _file: &str, _bytes: u64) {}

    /// About how many bytes of a file one job should take. Only the packing of an archive depends on it.
    fn job_bytes(&self, file_size: u64) -> u64 {
        job_bytes(file_size)
    }
}

/// Large enough to repay a job's start, and small enough that a viewer can scan one for a record.
fn job_bytes(file_size: u64) -> u64 {
    (file_size / 16).clamp(1 << 20, 16 << 20)
}
