//! Shares one file among jobs. A job leaps into its range at a guessed record and counts from zero.
//! Its summary is taken only if the range before it ends just there, in a state that it can join;
//! anything else is read again in order. So the result is always that of one reading from the start.

use crate::{
    frame::{Cursor, Part},
    host::{Blob, Extent, Host, Input, Job, Result, Window, run_jobs},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Jobs at a time, which bounds the summaries held at once.
const WAVE: u64 = 64;
/// Enough to get past a file's header.
const OPENING: u64 = 16 << 10;

/// How far `feed` got in a window.
pub enum Fed {
    /// It used this many bytes and wants more.
    Hungry(usize),
    /// It stopped at a record's start.
    Stopped(usize),
    /// A walk can find no further record; a leap can give no summary.
    Halted,
}

/// A reader of one file that can stop and go on at any record.
pub trait Walk: Clone + Serialize + DeserializeOwned {
    const NAME: &'static str;
    type State: Clone + Serialize + DeserializeOwned;

    fn blob(&self) -> Blob;
    fn cursor(state: &Self::State) -> &Cursor;

    /// The state that a leap starts from, if the file can be entered midway from here on.
    fn fork(&self, state: &Self::State) -> Option<Self::State>;
    /// Looks for a record to start a leap at, after the window's first byte.
    fn seeker(&self, blank: &Self::State) -> impl FnMut(Window) -> Fed;
    /// Reads records that start before `until`. A leap goes on to where the next leap can start.
    fn feeder(&self, state: &mut Self::State, until: u64, leap: Option<u64>) -> impl FnMut(Window) -> Fed;
    /// Adds the summary of a leap that starts at `offset`. If it cannot, it changes nothing.
    fn join(&self, state: &mut Self::State, leap: Self::State, offset: u64) -> bool;
}

/// Feeds windows until the reader stops or the file ends. False means that it halted.
async fn drive(input: &mut Input<'_>, mut feed: impl FnMut(Window) -> Fed) -> Result<bool> {
    while input.more().await? {
        match feed(input.window()) {
            Fed::Hungry(used) => input.consume(used),
            Fed::Stopped(used) => {
                input.consume(used);
                break;
            }
            Fed::Halted => return Ok(false),
        }
    }
    Ok(true)
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Leap<W: Walk> {
    walker: W,
    state: W::State,
    start: u64,
    end: u64,
}

impl<W: Walk> Job for Leap<W> {
    const NAME: &'static str = W::NAME;
    type Done = Option<(Extent, W::State)>;

    fn reads(&self) -> Vec<Blob> {
        vec![self.walker.blob()]
    }

    async fn run(mut self, host: &dyn Host) -> Result<Self::Done> {
        let mut input = Input::onward(host, self.walker.blob(), self.start - 1..self.end);
        let (mut seek, mut rest) = (self.walker.seeker(&self.state), None);
        while rest.is_none() && input.window().offset < self.end && input.more().await? {
            match seek(input.window()) {
                Fed::Hungry(used) => input.consume(used),
                Fed::Stopped(used) => rest = Some(used),
                Fed::Halted => break,
            }
        }
        drop(seek);
        let Some(used) = rest else { return Ok(None) };
        input.consume(used);
        input.take_extent();
        let mut feed = self.walker.feeder(&mut self.state, self.end, Some(self.end + (self.end - self.start)));
        let finished = match feed(input.window()) {
            Fed::Hungry(used) => {
                input.consume(used);
                drive(&mut input, feed).await?
            }
            Fed::Stopped(used) => {
                drop(feed);
                input.consume(used);
                true
            }
            Fed::Halted => return Ok(None),
        };
        let extent = input.take_extent();
        Ok((finished && extent.len() > 0).then_some((extent, self.state)))
    }
}

struct Progress<'a, W: Walk> {
    host: &'a dyn Host,
    walker: &'a W,
    state: W::State,
    parts: Vec<Part>,
    at: u64,
    step: u64,
}

impl<W: Walk> Progress<'_, W> {
    /// Reads in order, up to the first record at or past `goal`.
    async fn walk_to(&mut self, goal: u64) -> Result<()> {
        let blob = self.walker.blob();
        while self.at < goal.min(blob.size) {
            let (until, cursor) = (goal.min(self.at + self.step), W::cursor(&self.state).clone());
            let mut input = Input::onward(self.host, blob, self.at..until);
            let going = drive(&mut input, self.walker.feeder(&mut self.state, until, None)).await?;
            let extent = Some(input.take_extent()).filter(|extent| going && extent.len() > 0);
            let extent = extent.unwrap_or(Extent::unverified(self.at..blob.size));
            self.parts.push(Part { extent, cursor });
            self.at = extent.end;
        }
        Ok(())
    }
}

/// Reads a whole file, and gives the final state and the parts that it was read in.
pub async fn walk<W: Walk>(host: &dyn Host, walker: &W, state: W::State) -> Result<(W::State, Vec<Part>)> {
    let size = walker.blob().size;
    // A walk holds little, and a browser takes milliseconds to open each range.
    let step = 2 * host.job_bytes(size);
    let mut progress = Progress { host, walker, state, parts: Vec::new(), at: 0, step };
    progress.walk_to(if size > 2 * step { OPENING.min(step) } else { size }).await?;
    let mut worthwhile = true;
    while progress.at < size {
        let from = progress.at;
        let Some(blank) = walker.fork(&progress.state).filter(|_| worthwhile) else {
            progress.walk_to(from + step).await?;
            continue;
        };
        let starts = (0..WAVE).map(|index| from + index * step).take_while(|&start| start < size);
        let leaps = starts.map(|start| Leap {
            walker: walker.clone(),
            state: blank.clone(),
            start,
            end: (start + step).min(size),
        });
        worthwhile = false;
        for (extent, leap) in run_jobs(host, leaps).await?.into_iter().flatten() {
            progress.walk_to(extent.start).await?;
            let cursor = W::cursor(&progress.state).clone();
            if progress.at == extent.start && walker.join(&mut progress.state, leap, extent.start) {
                progress.parts.push(Part { extent, cursor });
                (progress.at, worthwhile) = (extent.end, true);
            }
        }
        progress.walk_to(from + WAVE * step).await?;
    }
    Ok((progress.state, progress.parts))
}
