//! A host that keeps everything in memory, for programs that already hold the bytes.

use super::{Blob, Error, Host, Result, Source, Task, async_trait, work};
use std::{cell::RefCell, ops::Range, rc::Rc};

/// A [`Host`] with no IO. It runs jobs one after another.
#[derive(Default)]
pub struct Memory {
    blobs: RefCell<Vec<Option<Rc<Vec<u8>>>>>,
    chunk_bytes: Option<usize>,
    job_bytes: Option<u64>,
}

impl Memory {
    /// A host that reads in chunks, and splits files into jobs, of the given sizes.
    pub fn splitting(chunk_bytes: usize, job_bytes: u64) -> Self {
        Memory { chunk_bytes: Some(chunk_bytes.max(1)), job_bytes: Some(job_bytes.max(1)), ..Self::default() }
    }

    /// Takes a file's bytes.
    pub fn add(&self, bytes: impl Into<Vec<u8>>) -> Blob {
        let (bytes, mut blobs) = (bytes.into(), self.blobs.borrow_mut());
        let blob = Blob { id: blobs.len() as u64, size: bytes.len() as u64 };
        blobs.push(Some(Rc::new(bytes)));
        blob
    }

    /// Puts other bytes behind a blob, as a program that rewrites a file does.
    pub fn replace(&self, blob: Blob, bytes: impl Into<Vec<u8>>) {
        self.set(blob, Some(Rc::new(bytes.into())));
    }

    /// A copy of a blob's bytes.
    pub fn bytes(&self, blob: Blob) -> Result<Vec<u8>> {
        Ok(self.get(blob)?.to_vec())
    }

    fn get(&self, blob: Blob) -> Result<Rc<Vec<u8>>> {
        let found = self.blobs.borrow().get(blob.id as usize).cloned().flatten();
        found.ok_or_else(|| Error::Unknown(format!("blob {}", blob.id)))
    }

    fn set(&self, blob: Blob, bytes: Option<Rc<Vec<u8>>>) {
        if let Some(slot) = self.blobs.borrow_mut().get_mut(blob.id as usize) {
            *slot = bytes;
        }
    }
}

struct Reader {
    bytes: Rc<Vec<u8>>,
    left: Range<usize>,
    chunk: usize,
}

#[async_trait(?Send)]
impl Source for Reader {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = self.left.len().min(buffer.len()).min(self.chunk);
        let bytes = self.bytes.get(self.left.start..self.left.start + count).ok_or(Error::Changed)?;
        buffer[..count].copy_from_slice(bytes);
        self.left.start += count;
        Ok(count)
    }
}

#[async_trait(?Send)]
impl Host for Memory {
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>> {
        let left = range.start as usize..range.end as usize;
        Ok(Box::new(Reader { bytes: self.get(blob)?, left, chunk: self.chunk_bytes.unwrap_or(usize::MAX) }))
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        Ok(self.add(bytes))
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        let mut whole = Vec::new();
        for &piece in pieces {
            whole.extend_from_slice(&self.get(piece)?);
        }
        Ok(self.add(whole))
    }

    fn discard(&self, blob: Blob) {
        self.set(blob, None);
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let mut answers = Vec::new();
        for task in tasks {
            answers.push(work(self, &task.bytes).await?);
        }
        Ok(answers)
    }

    fn job_bytes(&self, file_size: u64) -> u64 {
        self.job_bytes.unwrap_or_else(|| super::job_bytes(file_size))
    }
}
