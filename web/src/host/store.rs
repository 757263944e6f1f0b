//! Makes a Blob of bytes.

use super::{SMALL, no_room, trouble};
use js_sys::{Array, Object, Reflect, Uint8Array};
use std::cell::Cell;
use tallyline::host::Result;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStream, ReadableStreamDefaultController, Response};

#[wasm_bindgen]
extern "C" {
    /// A list of one view of this module's memory. It must be used before that can grow.
    #[wasm_bindgen(js_namespace = Array, js_name = of)]
    fn viewing(bytes: &[u8]) -> Array;
}

thread_local! {
    /// Kept for the next piece, since fresh memory costs more than the copy into it.
    static SPARE: Cell<Option<Uint8Array>> = const { Cell::new(None) };
}

pub async fn blob(bytes: &[u8]) -> Result<Blob> {
    match bytes.len() as u64 {
        ..=SMALL => Blob::new_with_u8_array_sequence(&viewing(bytes)).map_err(trouble),
        _ => streamed(bytes).await.map_err(no_room),
    }
}

/// Chromium takes a stream with a third less work than it does the constructor's bytes, and says at once if it has no room.
async fn streamed(bytes: &[u8]) -> std::result::Result<Blob, JsValue> {
    let length = bytes.len() as u32;
    let spare = SPARE.take().filter(|spare| spare.length() >= length);
    let spare = spare.unwrap_or_else(|| Uint8Array::new_with_length(length.next_multiple_of(1 << 20)));
    let (piece, source) = (spare.subarray(0, length), Object::new());
    piece.copy_from(bytes);
    let start = Closure::once_into_js(move |stream: ReadableStreamDefaultController| {
        stream.enqueue_with_chunk(&piece).and_then(|()| stream.close())
    });
    Reflect::set(&source, &"start".into(), &start)?;
    let stream = ReadableStream::new_with_underlying_source(&source)?;
    let blob = JsFuture::from(Response::new_with_opt_readable_stream(Some(&stream))?.blob()?).await?;
    SPARE.set(Some(spare));
    let blob: Blob = blob.unchecked_into();
    if blob.size() == f64::from(length) { Ok(blob) } else { Err(js_sys::Error::new("it kept only a part").into()) }
}
