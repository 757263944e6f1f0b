//! A sliding window over a blob. Readers take whole records from it and leave the rest for the next chunk.

use super::{Blob, Error, Host, Result, Source};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use xxhash_rust::xxh3::Xxh3Default;

/// Small enough to stay in cache between the copy and the checks.
const BUFFER: u64 = 256 << 10;
/// How far past its expected end a reader is likely to go to finish a record.
const OVERRUN: u64 = 16 << 10;

/// A range of a blob as it was verified. Reading it again fails if its bytes have changed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub start: u64,
    pub end: u64,
    pub digest: Option<u64>,
}

impl Extent {
    /// A range that nothing has verified.
    pub fn unverified(range: Range<u64>) -> Self {
        Extent { start: range.start, end: range.end, digest: None }
    }

    pub fn len(&self) -> u64 {
        self.end - self.start
    }
}

/// The bytes at hand.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub bytes: &'a [u8],
    /// Where `bytes` starts in the blob.
    pub offset: u64,
    /// No more will come.
    pub last: bool,
}

impl<'a> Window<'a> {
    #[inline]
    pub fn skip(self, count: usize) -> Window<'a> {
        Window { bytes: &self.bytes[count..], offset: self.offset + count as u64, last: self.last }
    }
}

pub struct Input<'h> {
    host: &'h dyn Host,
    blob: Blob,
    source: Option<Box<dyn Source + 'h>>,
    /// Where the open source ends, or where the first one should.
    source_end: u64,
    end: u64,
    buffer: Vec<u8>,
    held: Range<usize>,
    offset: u64,
    mark: u64,
    digest: Xxh3Default,
    expected: Option<u64>,
    /// The length of each extent to note, and those noted so far.
    chart: (u64, Vec<Extent>),
}

impl<'h> Input<'h> {
    /// Reads from `likely.start` to the blob's end, though probably little past `likely.end`.
    pub fn onward(host: &'h dyn Host, blob: Blob, likely: Range<u64>) -> Self {
        let source_end = likely.end.saturating_add(OVERRUN).min(blob.size);
        Self::new(host, blob, Extent::unverified(likely.start..blob.size), source_end)
    }

    pub fn whole(host: &'h dyn Host, blob: Blob) -> Self {
        Self::onward(host, blob, 0..blob.size)
    }

    /// Reads a range again. Once it is all consumed, `more` checks that it has not changed.
    pub fn again(host: &'h dyn Host, blob: Blob, extent: Extent) -> Self {
        Self::new(host, blob, extent, extent.end)
    }

    fn new(host: &'h dyn Host, blob: Blob, extent: Extent, source_end: u64) -> Self {
        let Extent { start, end, digest: expected } = extent;
        let buffer = vec![0; source_end.saturating_sub(start).clamp(1, BUFFER) as usize];
        let digest = Xxh3Default::new();
        Input {
            host,
            blob,
            source: None,
            source_end,
            end,
            buffer,
            held: 0..0,
            offset: start,
            mark: start,
            digest,
            expected,
            chart: (u64::MAX, Vec::new()),
        }
    }

    pub fn window(&self) -> Window<'_> {
        let bytes = &self.buffer[self.held.clone()];
        Window { bytes, offset: self.offset, last: self.offset + bytes.len() as u64 >= self.end }
    }

    /// Notes an extent at every `step` bytes, however the chunks fall.
    pub fn charted(self, step: u64) -> Self {
        Input { chart: (step, Vec::new()), ..self }
    }

    /// The extents of all that was read.
    pub fn into_chart(mut self) -> Vec<Extent> {
        self.consume(self.held.len());
        let last = self.take_extent();
        self.chart.1.extend(Some(last).filter(|last| last.len() > 0));
        self.chart.1
    }

    pub fn consume(&mut self, mut count: usize) {
        while count > 0 {
            let room = self.chart.0 - (self.offset - self.mark);
            let taken = room.min(count as u64);
            self.digest.update(&self.buffer[self.held.start..][..taken as usize]);
            self.held.start += taken as usize;
            self.offset += taken;
            count -= taken as usize;
            if taken == room {
                let extent = self.take_extent();
                self.chart.1.push(extent);
            }
        }
    }

    /// Widens the window. False means that the range has ended.
    pub async fn more(&mut self) -> Result<bool> {
        let next = self.offset + self.held.len() as u64;
        if next >= self.end {
            let mut digest = self.digest.clone();
            digest.update(&self.buffer[self.held.clone()]);
            return if self.expected.is_some_and(|d| d != digest.digest()) { Err(Error::Changed) } else { Ok(false) };
        }
        self.buffer.copy_within(self.held.clone(), 0);
        self.held = 0..self.held.len();
        if self.held.end > self.buffer.len() / 2 {
            self.buffer.resize(self.buffer.len() * 2, 0);
        }
        if next >= self.source_end {
            self.source = None;
            self.source_end = (next + BUFFER.max((next - self.mark) / 8)).min(self.end);
        }
        let source = match &mut self.source {
            Some(source) => source,
            none => none.insert(self.host.open(self.blob, next..self.source_end)?),
        };
        let room = ((self.buffer.len() - self.held.end) as u64).min(self.source_end - next) as usize;
        match source.read(&mut self.buffer[self.held.end..][..room]).await? {
            0 => Err(Error::Changed),
            count => {
                self.held.end += count;
                Ok(true)
            }
        }
    }

    /// The next chunk, for readers that take bytes as they come.
    pub async fn chunk(&mut self) -> Result<Option<&[u8]>> {
        self.consume(self.held.len());
        Ok(if self.more().await? { Some(self.window().bytes) } else { None })
    }

    /// What has been consumed since the start, or since the last call.
    pub fn take_extent(&mut self) -> Extent {
        let start = std::mem::replace(&mut self.mark, self.offset);
        Extent { start, end: self.offset, digest: Some(std::mem::take(&mut self.digest).digest()) }
    }
}

/// A range of a blob, whole. The caller bounds its size.
pub async fn read(host: &dyn Host, blob: Blob, range: Range<u64>) -> Result<Vec<u8>> {
    let (range, mut bytes) = (range.start..range.end.min(blob.size), Vec::new());
    if !range.is_empty() {
        host.open(blob, range.clone())?.append(range.end - range.start, &mut bytes).await?;
    }
    Ok(bytes)
}

pub async fn read_all(host: &dyn Host, blob: Blob) -> Result<Vec<u8>> {
    read(host, blob, 0..blob.size).await
}
