//! Reads a range of a Blob.

use super::{Link, SMALL, describe, no_room};
use js_sys::{Array, Promise, Reflect, Uint8Array};
use std::{cell::Cell, ops::Range};
use tallyline::host::{Error, Result, Source, async_trait};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamByobReader, ReadableStreamGetReaderOptions, ReadableStreamReaderMode};

/// Bytes asked of the browser at a time.
const CHUNK: u32 = 1 << 20;

thread_local! {
    /// The last stream's buffer. New ones would pile up until the browser collects them.
    static SPARE: Cell<Option<Uint8Array>> = const { Cell::new(None) };
}

#[wasm_bindgen]
extern "C" {
    type Filling;
    #[wasm_bindgen(method)]
    fn read(this: &Filling, buffer: &Uint8Array, options: &JsValue) -> Promise;
}

pub struct Reader<'h> {
    link: &'h Link,
    blob: web_sys::Blob,
    left: Range<u64>,
    whole: Option<Promise>,
    /// Absent for a short range, and in browsers whose file streams take no buffer of ours.
    stream: Option<ReadableStreamByobReader>,
    /// What the browser has given, and how much of it has been passed on.
    held: Option<(Uint8Array, u32)>,
}

impl<'h> Reader<'h> {
    /// `whole` gives all the Blob's bytes, if they have been asked for already.
    pub fn new(link: &'h Link, blob: web_sys::Blob, range: Range<u64>, whole: Option<Promise>) -> Self {
        let stream = || {
            let options = ReadableStreamGetReaderOptions::new();
            options.set_mode(ReadableStreamReaderMode::Byob);
            let stream = blob.slice_with_f64_and_f64(range.start as f64, range.end as f64).ok()?.stream();
            let get_reader: js_sys::Function = Reflect::get(&stream, &"getReader".into()).ok()?.unchecked_into();
            get_reader.call1(&stream, &options).ok().map(JsCast::unchecked_into)
        };
        let stream = (range.end - range.start > 2 * SMALL).then(stream).flatten();
        Reader { link, blob, left: range, whole, stream, held: None }
    }

    async fn fetch(&mut self) -> std::result::Result<Uint8Array, JsValue> {
        let Range { start, end } = self.left;
        if let Some(whole) = self.whole.take() {
            return Ok(Uint8Array::new(&JsFuture::from(whole).await?).subarray(start as u32, end as u32));
        }
        if let Some(stream) = &self.stream {
            let used = self.held.take().map(|(used, _)| used).or_else(|| SPARE.take());
            let buffer =
                used.map_or_else(|| Uint8Array::new_with_length(CHUNK), |used| Uint8Array::new(&used.buffer()));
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
            self.link.count(bytes.length())?;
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
            SPARE.set(self.held.take().map(|(used, _)| used).filter(|used| used.length() > 0));
        }
    }
}
