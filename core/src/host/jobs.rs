//! Jobs that can run side by side. They travel as bytes, because a page's workers share no memory.

use super::{Blob, Error, Host, Result, Slice};
use serde::{Serialize, de::DeserializeOwned};
use std::pin::Pin;

/// A job for a host to pass to [`work`] on any thread or worker.
pub struct Task {
    /// The job itself.
    pub bytes: Vec<u8>,
    /// The blobs that it will open or gather from.
    pub reads: Vec<Blob>,
    /// What it will gather, with no blob twice.
    pub gathers: Vec<Slice>,
}

pub trait Job: Serialize + DeserializeOwned {
    /// Tells this job from the others in `work`.
    const NAME: &'static str;
    type Done: Serialize + DeserializeOwned;

    fn reads(&self) -> Vec<Blob> {
        self.gathers().iter().map(|(blob, _)| *blob).collect()
    }

    fn gathers(&self) -> &[Slice] {
        &[]
    }

    async fn run(self, host: &dyn Host) -> Result<Self::Done>;
}

fn garbled(error: postcard::Error) -> Error {
    Error::Host(error.to_string())
}

/// Runs jobs side by side and gives their results in order.
pub async fn run_jobs<J: Job>(host: &dyn Host, jobs: impl IntoIterator<Item = J>) -> Result<Vec<J::Done>> {
    let mut jobs: Vec<J> = jobs.into_iter().collect();
    if jobs.len() <= 1 {
        // A round trip to a worker costs more than a small file's whole check.
        return Ok(match jobs.pop() {
            Some(job) => vec![job.run(host).await?],
            None => Vec::new(),
        });
    }
    let task = |job: J| {
        Ok(Task {
            bytes: postcard::to_allocvec(&(J::NAME, &job)).map_err(garbled)?,
            reads: job.reads(),
            gathers: job.gathers().to_vec(),
        })
    };
    let answers = host.run(jobs.into_iter().map(task).collect::<Result<_>>()?).await?;
    answers.into_iter().map(|answer| postcard::from_bytes(&answer).map_err(garbled)?).collect()
}

/// Deals parts into at most `most` runs of neighbours, for jobs whose results are large.
pub fn batches<T>(parts: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    parts.chunks(parts.len().div_ceil(most).max(1))
}

/// Runs the job of one of these types that has this name, if there is one.
macro_rules! dispatch {
    ($host:expr, $name:expr, $bytes:expr, $($job:ty),* $(,)?) => {
        match $name {
            $(<$job as $crate::host::Job>::NAME => Some($crate::host::answer::<$job>($host, $bytes).await),)*
            _ => None,
        }
    };
}
pub(crate) use dispatch;

/// Each job's code stays a function of its own, so that a browser compiles only those that run.
#[inline(never)]
pub fn answer<'a, J: Job>(host: &'a dyn Host, job: &'a [u8]) -> Pin<Box<dyn Future<Output = Result<Vec<u8>>> + 'a>> {
    Box::pin(async move {
        let job: J = postcard::from_bytes(job).map_err(garbled)?;
        postcard::to_allocvec(&job.run(host).await).map_err(garbled)
    })
}

/// Does one [`Task`] and gives its answer for [`Host::run`].
pub async fn work(host: &dyn Host, task: &[u8]) -> Result<Vec<u8>> {
    use crate::{export, reconcile, reformat, verify, view};
    let (name, job): (&str, _) = postcard::take_from_bytes(task).map_err(garbled)?;
    let answers = [
        dispatch!(
            host,
            name,
            job,
            verify::ranges::Leap<verify::fixed::Walker>,
            verify::ranges::Leap<verify::delimited::Walker>,
            verify::control::Summing,
            export::archive::Deflating,
            export::utf8::Transcoding,
            export::text::Printing,
            export::typed::Encoding,
            reconcile::buckets::Hashing,
            reconcile::suspects::Gathering,
            reconcile::compare::Comparing,
            reconcile::differences::Ordering,
            reconcile::listing::Listing,
        ),
        reformat::work(host, name, job).await,
        view::work(host, name, job).await,
    ];
    answers.into_iter().flatten().next().unwrap_or_else(|| Err(Error::Unknown(format!("job named {name}"))))
}
