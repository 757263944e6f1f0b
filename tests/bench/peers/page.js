// The page's peers, each as `{ name, run(count) }`. They run in a browser of their own, served from 127.0.0.1.

import { buildSync } from "esbuild";
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { startChromium } from "../hosts/browser.js";
import { orders, ordersCsv, ordersUtf8 } from "../inputs/orders.js";
import { HERE } from "../setup.js";
import { best } from "../timing.js";
import * as sql from "./sql.js";

async function serve() {
  const duckdb = (name) => fs.readFileSync(path.join(HERE, "node_modules/@duckdb/duckdb-wasm/dist", name));
  const bundle = buildSync({ entryPoints: [path.join(HERE, "peers/in-browser.js")], bundle: true, write: false });
  const routes = new Map([
    ["/", ["text/html", '<!doctype html><input type="file" multiple><script src="/peers.js"></script>']],
    ["/peers.js", ["text/javascript", bundle.outputFiles[0].text]],
    ["/duckdb-browser-eh.worker.js", ["text/javascript", duckdb("duckdb-browser-eh.worker.js")]],
    ["/duckdb-eh.wasm", ["application/wasm", duckdb("duckdb-eh.wasm")]],
  ]);
  const server = http.createServer((request, response) => {
    const [type, body] = routes.get(request.url) ?? ["text/plain"];
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** `plan(count)` gives the `files` that a job of in-browser.js reads, its `argument`, and the answer that we `want`. */
const peer = (name, job, plan) => ({
  name,
  async run(count) {
    const { files, argument, want } = plan(count);
    const paths = files.map((file) => file.path);
    const [server, browser] = [await serve(), await startChromium("peer")];
    const measure = async (page) => {
      await page.setInputFiles("input", paths);
      const work = () => page.evaluate(([job, argument]) => peers[job](argument), [job, argument]);
      const { seconds, memory, answer } = await browser.watchingMemory(work);
      assert.deepEqual(answer, want);
      // The other jobs hold their whole output while they check it, which is not their cost.
      return job === "query" ? { seconds, memory } : { seconds };
    };
    try {
      return await best(() => browser.inTab(`http://127.0.0.1:${server.address().port}/`, measure));
    } finally {
      await browser.close();
      server.close();
    }
  },
});

/** `plan(count)` gives the `files`, the `query` of their names, and perhaps an untimed one that `then` checks it. */
const duckdb = (plan) =>
  peer("DuckDB-Wasm", "query", (count) => {
    const { files, query, then, want } = plan(count);
    return { files, want, argument: { sql: query(...files.map((file) => path.basename(file.path))), then } };
  });

const ofOrders = (count) => ({ files: [ordersUtf8(count)], want: [count, orders(count).total] });

export const duckdbVerify = duckdb((count) => ({ ...ofOrders(count), query: sql.verify }));
export const duckdbParse = duckdb((count) => ({ ...ofOrders(count), query: sql.parse, then: sql.countAndTotal("parsed") }));
export const duckdbCsv = (file) => duckdb((count) => ({ files: [file(count)], query: sql.checkCsv, want: [count] }));

export const duckdbReconcile = (changes) =>
  duckdb((count) => {
    const target = ordersCsv(changes)(count);
    return { files: [ordersUtf8(count), target], query: sql.reconcile, want: [0, 0, target.changed] };
  });

const onOrders = (name, job, want) => peer(name, job, (count) => ({ files: [orders(count)], want: want(count) }));

export const compressionStream = onOrders("CompressionStream", "gzip", (count) => orders(count).sha1);
export const textDecoder = onOrders("TextDecoder", "transcode", (count) => ordersUtf8(count).sha1);
/** Its ratio is the share of the browser's raw read speed that we reach. */
export const rawRead = { ...onOrders("raw read", "read", (count) => orders(count).size), asShare: true };
