//! A host over Blobs. Each worker has its own, and tasks carry the Blobs that they read and make.

use crate::convert::{Answer, from_js, to_js};
use js_sys::{Array, Promise, Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ops::Range,
};
use tallyline::host::{Blob, Error, Host, Result, Source, Stage, Task, async_trait};
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamByobReader, ReadableStreamGetReaderOptions, ReadableStreamReaderMode};

/// Files up to this size are read whole as soon as they are listed, up to `PREFETCH` in all:
/// a read's latency, not its length, is what thousands of small files cost.
const SMALL: u64 = 256 << 10;
const PREFETCH: u64 = 64 << 20;
/// Bytes asked of the browser at a time.
const CHUNK: u32 = 1 << 20;
/// Blobs that one task may make.
const IDS_A_TASK: u64 = 1 << 20;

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

    /// A list of one view of this module's memory. It must be used before that can grow.
    #[wasm_bindgen(js_namespace = Array, js_name = of)]
    fn viewing(bytes: &[u8]) -> Array;

    type Filling;
    #[wasm_bindgen(method)]
    fn read(this: &Filling, buffer: &Uint8Array, options: &JsValue) -> Promise;
}

/// A task or its answer, with the Blobs that it reads or has made.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Parcel {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    bytes: Uint8Array,
    ids: Vec<u64>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Blob[]")]
    blobs: Array,
    /// The first id that the task may give a Blob.
    free: u64,
}

pub struct Browser {
    link: Link,
    blobs: RefCell<HashMap<u64, web_sys::Blob>>,
    prefetched: RefCell<HashMap<u64, Promise>>,
    prefetched_bytes: Cell<u64>,
    free: Cell<u64>,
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
        let (id, size) = (self.free.replace(self.free.get() + 1), blob.size() as u64);
        self.blobs.borrow_mut().insert(id, blob);
        Blob { id, size }
    }

    pub fn get(&self, blob: Blob) -> Result<web_sys::Blob> {
        self.blobs.borrow().get(&blob.id).cloned().ok_or_else(|| Error::Unknown(format!("blob {}", blob.id)))
    }

    fn pack(&self, bytes: &[u8], ids: Vec<u64>, free: u64) -> Parcel {
        let blobs =
            ids.iter().map(|id| self.blobs.borrow().get(id).cloned().map(JsValue::from).unwrap_or_default()).collect();
        Parcel { bytes: bytes.into(), ids, blobs, free }
    }

    fn unpack(&self, parcel: Parcel) -> Vec<u8> {
        self.blobs.borrow_mut().extend(parcel.ids.into_iter().zip(parcel.blobs.iter().map(JsCast::unchecked_into)));
        parcel.bytes.to_vec()
    }
}

/// Does one task of another worker's.
#[wasm_bindgen(unchecked_return_type = "Parcel")]
pub async fn work(link: Link, #[wasm_bindgen(unchecked_param_type = "Parcel")] task: JsValue) -> Answer {
    let (host, task) = (Browser::new(link), from_js::<Parcel>(task)?);
    let first = task.free;
    host.free.set(first);
    let answer = tallyline::host::work(&host, &host.unpack(task)).await?;
    let made = host.blobs.borrow().keys().copied().filter(|&id| id >= first).collect();
    to_js(&host.pack(&answer, made, 0))
}

struct Reader<'h> {
    link: &'h Link,
    blob: web_sys::Blob,
    left: Range<u64>,
    whole: Option<Promise>,
    /// Absent for a short range, and in browsers whose file streams take no buffer of ours.
    stream: Option<ReadableStreamByobReader>,
    /// What the browser has given, and how much of it has been passed on.
    held: Option<(Uint8Array, u32)>,
}

impl Reader<'_> {
    async fn fetch(&mut self) -> std::result::Result<Uint8Array, JsValue> {
        let Range { start, end } = self.left;
        if let Some(whole) = self.whole.take() {
            return Ok(Uint8Array::new(&JsFuture::from(whole).await?).subarray(start as u32, end as u32));
        }
        if let Some(stream) = &self.stream {
            let fresh = || Uint8Array::new_with_length(CHUNK);
            let buffer = self.held.take().map_or_else(fresh, |(used, _)| Uint8Array::new(&used.buffer()));
            // Without a least size, each read gives only what has come so far, and costs as much.
            let options = js_sys::Object::new();
            Reflect::set(&options, &"min".into(), &((end - start).min(CHUNK.into()) as u32).into())?;
            if let Ok(read) = JsFuture::from(stream.unchecked_ref::<Filling>().read(&buffer, &options)).await {
                return Ok(Reflect::get(&read, &"value".into())?
                    .dyn_into()
                    .unwrap_or_else(|_| Uint8Array::new_with_length(0)));
            }
            // A stream does not say why it failed, and a plain read does.
            self.stream = None;
        }
        let slice = self.blob.slice_with_f64_and_f64(start as f64, end.min(start + u64::from(CHUNK)) as f64)?;
        Ok(Uint8Array::new(&JsFuture::from(slice.array_buffer()).await?))
    }
}

#[async_trait(?Send)]
impl Source for Reader<'_> {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        if self.held.as_ref().is_none_or(|(bytes, used)| *used == bytes.length()) && !self.left.is_empty() {
            let bytes = self.fetch().await.map_err(|error| match self.blob.is_instance_of::<web_sys::File>() {
                // Browsers refuse to read a file that has changed since it was chosen.
                true if describe(&error).contains("NotReadable") => Error::Changed,
                true => Error::Unreadable(format!(
                    "it may have changed or moved since it was dropped ({})",
                    describe(&error)
                )),
                false => no_room(error),
            })?;
            self.left.start += u64::from(bytes.length());
            if !self.link.advance(bytes.length() as usize) {
                return Err(Error::Host("cancelled".to_owned()));
            }
            self.held = Some((bytes, 0));
        }
        let Some((bytes, used)) = &mut self.held else { return Ok(0) };
        let count = buffer.len().min((bytes.length() - *used) as usize);
        bytes.subarray(*used, *used + count as u32).copy_to(&mut buffer[..count]);
        *used += count as u32;
        Ok(count)
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        if let Some(stream) = &self.stream {
            _ = Promise::all_settled(&Array::of1(&stream.cancel()));
        }
    }
}

thread_local! {
    /// Kept for the next piece, since fresh memory costs more than the copy into it.
    static SPARE: Cell<Option<Uint8Array>> = const { Cell::new(None) };
}

async fn streamed(bytes: &[u8]) -> std::result::Result<web_sys::Blob, JsValue> {
    let length = bytes.len() as u32;
    let spare = SPARE.take().filter(|spare| spare.length() >= length);
    let spare = spare.unwrap_or_else(|| Uint8Array::new_with_length(length.next_multiple_of(CHUNK)));
    let (piece, source) = (spare.subarray(0, length), js_sys::Object::new());
    piece.copy_from(bytes);
    let start = Closure::once_into_js(move |stream: web_sys::ReadableStreamDefaultController| {
        stream.enqueue_with_chunk(&piece).and_then(|()| stream.close())
    });
    Reflect::set(&source, &"start".into(), &start)?;
    let stream = web_sys::ReadableStream::new_with_underlying_source(&source)?;
    let blob = JsFuture::from(web_sys::Response::new_with_opt_readable_stream(Some(&stream))?.blob()?).await?;
    SPARE.set(Some(spare));
    Ok(blob.unchecked_into())
}

impl Browser {
    fn reader(&self, blob: web_sys::Blob, range: Range<u64>, whole: Option<Promise>) -> Reader<'_> {
        let stream = || {
            let options = ReadableStreamGetReaderOptions::new();
            options.set_mode(ReadableStreamReaderMode::Byob);
            let stream = blob.slice_with_f64_and_f64(range.start as f64, range.end as f64).ok()?.stream();
            let get_reader: js_sys::Function = Reflect::get(&stream, &"getReader".into()).ok()?.unchecked_into();
            get_reader.call1(&stream, &options).ok().map(JsCast::unchecked_into)
        };
        let stream = (range.end - range.start > 2 * SMALL).then(stream).flatten();
        Reader { link: &self.link, blob, left: range, whole, stream, held: None }
    }
}

#[async_trait(?Send)]
impl Host for Browser {
    fn open(&self, blob: Blob, range: Range<u64>) -> Result<Box<dyn Source + '_>> {
        let whole = self.prefetched.borrow().get(&blob.id).cloned();
        Ok(Box::new(self.reader(self.get(blob)?, range, whole)))
    }

    async fn gather(&self, ranges: &[(Blob, Range<u64>)], bytes: &mut Vec<u8>) -> Result<()> {
        let slice = |(blob, range): &(Blob, Range<u64>)| {
            self.get(*blob)?.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(trouble)
        };
        let slices = ranges.iter().map(slice).collect::<Result<Array>>()?;
        let size = ranges.iter().map(|(_, range)| range.end - range.start).sum();
        let joined = web_sys::Blob::new_with_blob_sequence(&slices).map_err(trouble)?;
        self.reader(joined, 0..size, None).append(size, bytes).await
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        Ok(self.keep(match bytes.len() as u64 {
            ..=SMALL => web_sys::Blob::new_with_u8_array_sequence(&viewing(bytes)).map_err(trouble)?,
            _ => streamed(bytes).await.map_err(no_room)?,
        }))
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        let pieces = pieces.iter().map(|&piece| self.get(piece)).collect::<Result<Array>>()?;
        Ok(self.keep(web_sys::Blob::new_with_blob_sequence(&pieces).map_err(trouble)?))
    }

    fn discard(&self, blob: Blob) {
        self.blobs.borrow_mut().remove(&blob.id);
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let pack = |task: Task| {
            self.pack(
                &task.bytes,
                task.reads.iter().map(|blob| blob.id).collect(),
                self.free.replace(self.free.get() + IDS_A_TASK),
            )
        };
        let tasks = to_js(&tasks.into_iter().map(pack).collect::<Vec<_>>()).map_err(|error| trouble(error.into()))?;
        let answers = JsFuture::from(self.link.run(tasks)).await.map_err(trouble)?;
        Ok(from_js::<Vec<Parcel>>(answers)
            .map_err(|error| trouble(error.into()))?
            .into_iter()
            .map(|answer| self.unpack(answer))
            .collect())
    }

    fn begin(&self, stage: Stage, file: &str, bytes: u64) {
        self.link.begin(to_js(&stage).unwrap_or_default(), file, bytes as f64);
    }
}
