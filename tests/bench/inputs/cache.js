// Generated files, kept between runs. Each is described by `{ path, size, sha1 }` and whatever its generator returns.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { emptyFolder, remove, WORK } from "../setup.js";
import { Sink } from "./sink.js";

const CACHE = path.join(WORK, "inputs");
/** Past this, the files that were used longest ago are removed. */
const CACHE_BYTES = 12e9;
const SAMPLE_RECORDS = 100;

function generate(write, count, file) {
  const hash = createHash("sha1");
  let size = 0;
  const sink = new Sink((chunk) => {
    hash.update(chunk);
    size += chunk.length;
    if (file) fs.writeFileSync(file, chunk);
  });
  const facts = write(sink, count);
  sink.flush();
  return { ...facts, size, sha1: hash.digest("hex") };
}

/** The facts are written last, so a file that was cut short is made again. */
function remembered(key, make) {
  const [place, note] = [path.join(CACHE, key), path.join(CACHE, `${key}.facts`)];
  if (!fs.existsSync(note)) {
    fs.mkdirSync(CACHE, { recursive: true });
    const file = fs.openSync(place, "w");
    const facts = make(file);
    // Otherwise the disk is still writing it while a row is timed.
    fs.fsyncSync(file);
    fs.closeSync(file);
    fs.writeFileSync(note, JSON.stringify(facts));
  }
  fs.utimesSync(note, new Date(), new Date());
  return { ...JSON.parse(fs.readFileSync(note, "utf8")), path: place };
}

/** A sample's hash is in the key, so that changing a generator makes its files again. */
const keyOf = (name, count, write) => `${name}-${count}-${generate(write, SAMPLE_RECORDS).sha1.slice(0, 8)}`;

/** Turns `write(sink, count)` into a function from a count of records to a file. */
export const generated = (name, write) => (count) =>
  remembered(keyOf(name, count, write), (file) => generate(write, count, file));

/** The same for an expected output, of which only the size and hash are kept. */
export const expected = (name, write) => (count) => remembered(keyOf(name, count, write), () => generate(write, count));

/** A file that `make(descriptor)` writes from a generated one. */
export const derived = (name, source, make) =>
  remembered(`${name}-${source.sha1.slice(0, 8)}`, (file) => ({ ...make(file), size: fs.fstatSync(file).size }));

/** Fills `target/bench/drop` with `files`, whose values are generated files or the content itself. */
export function layOut(files) {
  const folder = emptyFolder("drop");
  const paths = Object.entries(files).map(([name, content]) => {
    const place = path.join(folder, name);
    if (content.path) fs.linkSync(content.path, place);
    else fs.writeFileSync(place, content);
    return place;
  });
  evict();
  return { folder, paths };
}

function evict() {
  const notes = fs.existsSync(CACHE) ? fs.readdirSync(CACHE).filter((name) => name.endsWith(".facts")) : [];
  const entries = notes.map((name) => path.join(CACHE, name)).map((note) => ({ note, at: fs.statSync(note).mtimeMs }));
  let kept = 0;
  for (const { note } of entries.sort((a, b) => b.at - a.at)) {
    const place = note.replace(/\.facts$/, "");
    const { size } = fs.statSync(place);
    if (kept + size > CACHE_BYTES) [note, place].forEach(remove);
    else kept += size;
  }
}
