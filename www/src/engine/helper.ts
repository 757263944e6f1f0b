// Both ends of the line between the lead and a helper. Spilled bytes change hands, since a copy to fresh memory is slow.
import { describe, type FromHelper, type ToHelper } from "./protocol";
import type { Parcel } from "./wasm/core";

const viewsOf = (parcel: Parcel) => parcel.blobs.filter((blob) => blob instanceof Uint8Array);

/** Gives a function that has the helper do one task. */
export function asking(helper: MessagePort) {
  // A task's views are of buffers that other tasks need too, so they travel in this one, which comes back.
  let tray = new ArrayBuffer(0);
  return async (task: Parcel): Promise<Parcel> => {
    const size = viewsOf(task).reduce((sum, view) => sum + view.length, 0);
    if (size > tray.byteLength) tray = new ArrayBuffer(2 * size);
    let used = 0;
    const blobs = task.blobs.map((blob) => {
      if (blob instanceof Blob) return blob;
      const copy = new Uint8Array(tray, used, blob.length);
      copy.set(blob);
      used += blob.length;
      return copy;
    });
    const reply = await new Promise<FromHelper>((resolve) => {
      helper.onmessage = (event) => resolve(event.data);
      helper.postMessage({ task: { ...task, blobs }, tray } satisfies ToHelper, [tray]);
    });
    if ("error" in reply) throw new Error(reply.error);
    tray = reply.tray;
    return reply.answer;
  };
}

/** Tells the lead how its task went. */
export async function reply(lead: MessagePort, answered: Promise<Parcel>, tray: ArrayBuffer) {
  try {
    const answer = await answered;
    lead.postMessage({ answer, tray } satisfies FromHelper, [tray, ...viewsOf(answer).map((view) => view.buffer)]);
  } catch (error) {
    lead.postMessage({ error: describe(error) } satisfies FromHelper);
  }
}
