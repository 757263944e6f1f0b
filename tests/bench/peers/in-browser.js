// The browser's side of the page's peers. Each takes the files of the page's input and gives `{ seconds, answer }`.

import * as duckdb from "@duckdb/duckdb-wasm";

const files = () => [...document.querySelector("input").files];

async function timed(work) {
  const start = performance.now();
  const answer = await work();
  return { seconds: (performance.now() - start) / 1000, answer };
}

let database;

async function startDuckdb(threads) {
  const build = threads ? "coi" : "eh";
  const started = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), new Worker(`/duckdb-browser-${build}.worker.js`));
  await started.instantiate(`/duckdb-${build}.wasm`, `${location.origin}/duckdb-browser-coi.pthread.worker.js`);
  if (threads) await started.open({ maximumThreads: navigator.hardwareConcurrency });
  return started;
}

/**
 * Times the last of `steps`, each `{ names, sql }`; those before it warm the engine up. With `whole`, files are
 * loaded before the query rather than read by it. The answer is the query's first row or, untimed, that of `proof`.
 */
async function query({ steps, proof, threads, whole }) {
  database ??= await startDuckdb(threads);
  const connection = await database.connect();
  const firstRow = async (sql) => {
    const table = await connection.query(sql);
    return table.schema.fields.map((_, at) => Number(table.getChildAt(at).get(0)));
  };
  const register = async (file) =>
    whole
      ? database.registerFileBuffer(file.name, new Uint8Array(await file.arrayBuffer()))
      : database.registerFileHandle(file.name, file, duckdb.DuckDBDataProtocol.BROWSER_FILEREADER, true);
  let result;
  for (const { names, sql } of steps) {
    await database.dropFiles();
    result = await timed(async () => {
      await Promise.all(names.map((name) => register(files().find((file) => file.name === name))));
      return firstRow(sql);
    });
  }
  return proof ? { ...result, answer: await firstRow(proof) } : result;
}

async function sha1(stream) {
  const digest = await crypto.subtle.digest("SHA-1", await new Response(stream).arrayBuffer());
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Times the file's way through `filters` into a Blob. The answer is its hash, after any `undo`. */
async function pipe(filters, undo = []) {
  const through = (blob, all) => all.reduce((stream, filter) => stream.pipeThrough(filter), blob.stream());
  const { seconds, answer } = await timed(() => new Response(through(files()[0], filters)).blob());
  return { seconds, answer: await sha1(through(answer, undo)) };
}

const gzip = () => pipe([new CompressionStream("gzip")], [new DecompressionStream("gzip")]);
const transcode = () => pipe([new TextDecoderStream("euc-kr"), new TextEncoderStream()]);

const READER = `postMessage(0);
onmessage = async ({ data: part }) => {
  const reader = part.stream().getReader({ mode: "byob" });
  let bytes = 0;
  for (let buffer = new ArrayBuffer(1 << 20); ; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return postMessage(bytes);
    bytes += value.length;
    buffer = value.buffer;
  }
};`;

/** Reads the file and does nothing with it, with one worker and with one a core. The faster counts. */
async function read() {
  const [[file], results] = [files(), []];
  const reply = (worker) => new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  for (const count of [1, navigator.hardwareConcurrency]) {
    const workers = Array.from({ length: count }, () => new Worker(URL.createObjectURL(new Blob([READER]))));
    await Promise.all(workers.map(reply));
    const share = Math.ceil(file.size / count);
    const readAll = async () => {
      for (const [at, worker] of workers.entries()) worker.postMessage(file.slice(at * share, (at + 1) * share));
      return (await Promise.all(workers.map(reply))).reduce((sum, bytes) => sum + bytes);
    };
    results.push(await timed(readAll));
    for (const worker of workers) worker.terminate();
  }
  return results.sort((a, b) => a.seconds - b.seconds)[0];
}

window.peers = { query, gzip, transcode, read };
