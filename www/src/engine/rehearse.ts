import { fromBase64 } from "./base64";
import { core } from "./engine";

const LINE_FEED = 10;
/** Enough of the sample's records to reach the helpers, and for the browser to optimise what reads them. */
const REPEATS = 8000;

/** Checks a made-up drop while the page is idle. A browser compiles code as it first runs, and that would slow a first drop. */
export function rehearse() {
  const swell = (bytes: Uint8Array<ArrayBuffer>) => {
    const [start, end] = [bytes.indexOf(LINE_FEED) + 1, bytes.lastIndexOf(LINE_FEED, -2) + 1];
    const records = new Uint8Array((end - start) * REPEATS);
    for (let at = 0; at < records.length; at += end - start) records.set(bytes.subarray(start, end), at);
    return [bytes.subarray(0, start), records, bytes.subarray(end)];
  };
  const files = SAMPLES.good ?? [];
  const blobs = files.map(
    ([name, text]) => new Blob(name.endsWith(".dat") ? swell(fromBase64(text)) : [fromBase64(text)]),
  );
  // Nothing rests on it, and a real drop meets any trouble again.
  core.check({ names: files.map(([name]) => name), blobs, anyway: [], edits: [], saved: [] }).catch(() => undefined);
}
