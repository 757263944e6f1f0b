//! Carries tasks to other workers, and their answers back.

use super::{Browser, Link, Spilled, trouble};
use crate::convert::{Answer, from_js, to_js};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use tallyline::host::{Result, Task};
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Blobs that one task may make.
const IDS_A_TASK: u64 = 1 << 20;

/// A task or its answer, with what it reads or has made.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Parcel {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    bytes: Uint8Array,
    /// Of each of `blobs`, its id and the offset that it starts at.
    ids: Vec<(u64, u64)>,
    /// Spilled bytes are views. An answer's have their buffers to themselves, and a task's do not.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "(Blob | Uint8Array<ArrayBuffer>)[]")]
    blobs: Array,
    /// The first id that the task may give a Blob.
    free: u64,
    /// The bytes that the task may spill to memory.
    room: u64,
}

impl Parcel {
    fn new(bytes: &[u8], free: u64, room: u64) -> Self {
        Parcel { bytes: bytes.into(), ids: Vec::new(), blobs: Array::new(), free, room }
    }

    fn add(&mut self, id: u64, start: u64, kept: &JsValue) {
        self.ids.push((id, start));
        self.blobs.push(kept);
    }
}

impl Browser {
    pub(super) async fn hand_out(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let room = self.room.get() / tasks.len().max(1) as u64;
        let parcels: Vec<Parcel> = tasks.iter().map(|task| self.pack(task, room)).collect();
        let sent = self.link.run(to_js(&parcels).map_err(|error| trouble(error.into()))?);
        let answers = from_js::<Vec<Parcel>>(JsFuture::from(sent).await.map_err(trouble)?);
        Ok(answers.map_err(|error| trouble(error.into()))?.into_iter().map(|answer| self.unpack(answer)).collect())
    }

    fn pack(&self, task: &Task, room: u64) -> Parcel {
        let mut parcel = Parcel::new(&task.bytes, self.take_ids(IDS_A_TASK), room);
        for blob in &task.reads {
            self.get(*blob).iter().for_each(|kept| parcel.add(blob.id, 0, kept));
        }
        for slice in &task.gathers {
            self.view(slice).iter().for_each(|view| parcel.add(slice.0.id, slice.1.start, view));
        }
        parcel
    }

    fn unpack(&self, parcel: Parcel) -> Vec<u8> {
        for ((id, start), kept) in parcel.ids.into_iter().zip(parcel.blobs) {
            match kept.dyn_into() {
                Ok(bytes) => self.hold(id, Spilled { start, bytes }),
                Err(blob) => _ = self.blobs.borrow_mut().insert(id, blob.unchecked_into()),
            }
        }
        parcel.bytes.to_vec()
    }
}

/// Does one task of another worker's.
#[wasm_bindgen(unchecked_return_type = "Parcel")]
pub async fn work(link: Link, #[wasm_bindgen(unchecked_param_type = "Parcel")] task: JsValue) -> Answer {
    let (host, task) = (Browser::new(link), from_js::<Parcel>(task)?);
    let (first, room, job) = (task.free, task.room, host.unpack(task));
    host.free.set(first);
    host.room.set(room);
    let mut answer = Parcel::new(&tallyline::host::work(&host, &job).await?, 0, 0);
    let blobs = host.blobs.take().into_iter().map(|(id, blob)| (id, JsValue::from(blob)));
    let spilled = host.spilled.take().into_iter().map(|(id, spilled)| (id, spilled.bytes.into()));
    blobs.chain(spilled).filter(|&(id, _)| id >= first).for_each(|(id, kept)| answer.add(id, 0, &kept));
    to_js(&answer)
}
