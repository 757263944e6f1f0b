//! A host over Blobs. Each worker has its own, and tasks carry what they read and make.

mod parcel;
mod reader;
mod store;

use crate::convert::to_js;
use js_sys::{Array, Promise, Uint8Array};
use reader::Reader;
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ops::Range,
};
use tallyline::host::{Blob, Error, Host, Result, Slice, Source, Stage, Task, async_trait};
use wasm_bindgen::prelude::*;

/// Files up to this size are read whole as soon as they are listed, up to `PREFETCH` in all:
/// a read's latency, not its length, is what thousands of small files cost.
const SMALL: u64 = 256 << 10;
const PREFETCH: u64 = 64 << 20;
/// Spills up to this much stay with the workers. A Blob would hold them in memory too, but two copies away.
const SPILL: u64 = 512 << 20;

#[wasm_bindgen]
extern "C" {
    /// What the script around this module provides.
    #[derive(Clone)]
    #[wasm_bindgen(
        typescript_type = "{ run(tasks: Parcel[]): Promise<Parcel[]>; begin(stage: Stage, file: string, bytes: number): void; advance(bytes: number): boolean }"
    )]
    pub type Link;
    /// Passes each task to `work`, on any worker.
    #[wasm_bindgen(method)]
    fn run(this: &Link, tasks: JsValue) -> Promise;
    #[wasm_bindgen(method)]
    fn begin(this: &Link, stage: JsValue, file: &str, bytes: f64);
    /// Counts bytes read. False cancels the work.
    #[wasm_bindgen(method)]
    fn advance(this: &Link, bytes: usize) -> bool;
}

impl Link {
    fn count(&self, bytes: u32) -> Result<()> {
        if self.advance(bytes as usize) { Ok(()) } else { Err(Error::Host("cancelled".to_owned())) }
    }
}

pub struct Browser {
    link: Link,
    blobs: RefCell<HashMap<u64, web_sys::Blob>>,
    prefetched: RefCell<HashMap<u64, Promise>>,
    prefetched_bytes: Cell<u64>,
    spilled: RefCell<HashMap<u64, Spilled>>,
    /// How many more bytes `spilled` may take.
    room: Cell<u64>,
    free: Cell<u64>,
}

/// A spill in memory, or the part of it that a task needs.
struct Spilled {
    start: u64,
    bytes: Uint8Array,
}

fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Object>().map_or_else(|| format!("{error:?}"), |error| error.to_string().into())
}

fn trouble(error: JsValue) -> Error {
    Error::Host(describe(&error))
}

fn no_room(error: JsValue) -> Error {
    Error::Host(format!("the browser is out of space for temporary data ({})", describe(&error)))
}

impl Browser {
    pub fn new(link: Link) -> Self {
        Browser {
            link,
            blobs: RefCell::default(),
            prefetched: RefCell::default(),
            prefetched_bytes: Cell::new(0),
            spilled: RefCell::default(),
            room: Cell::new(SPILL),
            free: Cell::new(0),
        }
    }

    /// A host with no Blobs, on the same link.
    pub fn fresh(&self) -> Self {
        Self::new(self.link.clone())
    }

    /// Lists a file that will be read soon.
    pub fn add(&self, file: web_sys::Blob) -> Blob {
        let (blob, held) = (self.keep(file.clone()), self.prefetched_bytes.get());
        if (1..=SMALL).contains(&blob.size) && held < PREFETCH {
            let bytes = file.array_buffer();
            // Whoever reads the file hears of a failure; the console need not.
            _ = Promise::all_settled(&Array::of1(&bytes));
            self.prefetched.borrow_mut().insert(blob.id, bytes);
            self.prefetched_bytes.set(held + blob.size);
        }
        blob
    }

    pub fn keep(&self, blob: web_sys::Blob) -> Blob {
        let (id, size) = (self.take_ids(1), blob.size() as u64);
        self.blobs.borrow_mut().insert(id, blob);
        Blob { id, size }
    }

    pub fn get(&self, blob: Blob) -> Result<web_sys::Blob> {
        self.blobs.borrow().get(&blob.id).cloned().ok_or_else(|| Error::Unknown(format!("blob {}", blob.id)))
    }

    fn take_ids(&self, count: u64) -> u64 {
        self.free.replace(self.free.get() + count)
    }

    fn hold(&self, id: u64, spilled: Spilled) {
        self.room.set(self.room.get().saturating_sub(spilled.bytes.length().into()));
        self.spilled.borrow_mut().insert(id, spilled);
    }

    /// A slice's bytes, if they were spilled to memory.
    fn view(&self, (blob, range): &Slice) -> Option<Uint8Array> {
        let spilled = self.spilled.borrow();
        let Spilled { start, bytes } = spilled.get(&blob.id)?;
        Some(bytes.subarray((range.start - start) as u32, (range.end - start) as u32))
    }
}

#[async_trait(?Send)]
impl Host for Browser {
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>> {
        let whole = self.prefetched.borrow().get(&blob.id).cloned();
        Ok(Box::new(Reader::new(&self.link, self.get(blob)?, range, whole)))
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        Ok(self.keep(store::blob(bytes).await?))
    }

    async fn spill(&self, bytes: &[u8], total: u64) -> Result<Blob> {
        let size = bytes.len() as u64;
        if total > SPILL || size > self.room.get() {
            return self.store(bytes).await;
        }
        let id = self.take_ids(1);
        self.hold(id, Spilled { start: 0, bytes: bytes.into() });
        Ok(Blob { id, size })
    }

    async fn gather(&self, slices: &[Slice], bytes: &mut Vec<u8>) -> Result<()> {
        let cut = |(blob, range): &Slice| {
            self.get(*blob)?.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(trouble)
        };
        // Neighbours that are Blobs are read as one, since each read takes milliseconds to start.
        for alike in slices.chunk_by(|a, b| self.get(a.0).is_ok() && self.get(b.0).is_ok()) {
            let (size, start) = (alike.iter().map(|(_, range)| range.end - range.start).sum(), bytes.len());
            if let Some(view) = self.view(&alike[0]) {
                bytes.resize(start + size as usize, 0);
                view.copy_to(&mut bytes[start..]);
                self.link.count(view.length())?;
            } else {
                let cuts = alike.iter().map(cut).collect::<Result<Array>>()?;
                let joined = web_sys::Blob::new_with_blob_sequence(&cuts).map_err(trouble)?;
                Reader::new(&self.link, joined, 0..size, None).append(size, bytes).await?;
            }
        }
        Ok(())
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        let pieces = pieces.iter().map(|&piece| self.get(piece)).collect::<Result<Array>>()?;
        Ok(self.keep(web_sys::Blob::new_with_blob_sequence(&pieces).map_err(trouble)?))
    }

    fn discard(&self, blob: Blob) {
        self.blobs.borrow_mut().remove(&blob.id);
        if self.spilled.borrow_mut().remove(&blob.id).is_some() {
            self.room.set(self.room.get() + blob.size);
        }
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        self.hand_out(tasks).await
    }

    fn begin(&self, stage: Stage, file: &str, bytes: u64) {
        self.link.begin(to_js(&stage).unwrap_or_default(), file, bytes as f64);
    }
}
