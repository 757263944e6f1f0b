//! An output whose records can be written again, since a header may state figures of the records after it.

use crate::{
    export::assemble,
    host::{Blob, Host, Result, read_all},
};

const PIECE: usize = 4 << 20;

#[derive(Default)]
pub struct Sink {
    pieces: Vec<Blob>,
    /// Append whole records here.
    pub bytes: Vec<u8>,
}

/// A piece, and an offset in it.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl Sink {
    pub fn mark(&self) -> Mark {
        Mark(self.pieces.len(), self.bytes.len())
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.bytes.len() >= PIECE
    }

    pub async fn flush(&mut self, host: &dyn Host) -> Result<()> {
        self.pieces.push(host.store(&self.bytes).await?);
        self.bytes.clear();
        Ok(())
    }

    /// Only records of groups that were open when a piece was stored can lie in it, so few pieces are read again.
    pub async fn rewrite(&mut self, host: &dyn Host, Mark(piece, at): Mark, record: &[u8]) -> Result<()> {
        let over = |bytes: &mut [u8]| bytes[at..].iter_mut().zip(record).for_each(|(old, new)| *old = *new);
        match self.pieces.get_mut(piece) {
            None => over(&mut self.bytes),
            Some(piece) => {
                let mut bytes = read_all(host, *piece).await?;
                over(&mut bytes);
                host.discard(std::mem::replace(piece, host.store(&bytes).await?));
            }
        }
        Ok(())
    }

    pub async fn finish(mut self, host: &dyn Host) -> Result<Blob> {
        if !self.bytes.is_empty() {
            self.flush(host).await?;
        }
        assemble(host, Vec::new(), self.pieces).await
    }
}
