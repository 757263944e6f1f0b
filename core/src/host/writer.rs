//! Builds an output of any size in flat memory, by handing it to the host piece by piece.

use super::{Blob, Host, Result};

const PIECE: usize = 4 << 20;

pub struct Writer<'h> {
    host: &'h dyn Host,
    pieces: Vec<Blob>,
    /// Append here, and call `relieve` now and then.
    pub bytes: Vec<u8>,
}

impl<'h> Writer<'h> {
    pub fn new(host: &'h dyn Host) -> Self {
        Writer { host, pieces: Vec::new(), bytes: Vec::new() }
    }

    /// How many bytes the output has so far.
    pub fn size(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.size).sum::<u64>() + self.bytes.len() as u64
    }

    /// Hands the buffer to the host once it is large.
    pub async fn relieve(&mut self) -> Result<()> {
        if self.bytes.len() >= PIECE { self.flush().await } else { Ok(()) }
    }

    /// Appends a blob, which the writer then owns, without reading it.
    pub async fn append(&mut self, blob: Blob) -> Result<()> {
        self.flush().await?;
        self.pieces.push(blob);
        Ok(())
    }

    pub async fn finish(mut self) -> Result<Blob> {
        self.flush().await?;
        if let [only] = self.pieces[..] {
            return Ok(only);
        }
        let whole = self.host.join(&self.pieces)?;
        self.pieces.iter().for_each(|&piece| self.host.discard(piece));
        Ok(whole)
    }

    async fn flush(&mut self) -> Result<()> {
        if !self.bytes.is_empty() {
            self.pieces.push(self.host.store(&self.bytes).await?);
            self.bytes.clear();
        }
        Ok(())
    }
}
