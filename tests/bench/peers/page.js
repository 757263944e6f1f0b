// The page's peers, each as `{ name, run(count) }`. They run in a browser of their own, served from 127.0.0.1.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { buildSync } from "esbuild";
import { startChromium } from "../hosts/browser.js";
import { orders, ordersCsv, ordersUtf8 } from "../inputs/orders.js";
import { HERE } from "../setup.js";
import { best } from "../timing.js";
import * as sql from "./sql.js";

const WARM_UP_RECORDS = 100_000;
const DUCKDB = path.join(HERE, "node_modules/@duckdb/duckdb-wasm/dist");
const ISOLATION = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
const TYPES = { "": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

async function serve() {
  const bundle = buildSync({ entryPoints: [path.join(HERE, "peers/in-browser.js")], bundle: true, write: false });
  const routes = new Map([
    ["/", () => '<!doctype html><input type="file" multiple><script src="/peers.js"></script>'],
    ["/peers.js", () => bundle.outputFiles[0].text],
    ...fs.readdirSync(DUCKDB).map((name) => [`/${name}`, () => fs.readFileSync(path.join(DUCKDB, name))]),
  ]);
  const server = http.createServer(({ url }, response) => {
    if (!routes.has(url)) return response.writeHead(404).end();
    response.writeHead(200, { ...ISOLATION, "content-type": TYPES[path.extname(url)] }).end(routes.get(url)());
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
      const work = () => page.evaluate(([job, argument]) => peers[job](argument), [job, argument]);
      const { seconds, memory, answer } = await browser.watchingMemory(work);
      assert.deepEqual(answer, want);
      // The other jobs hold their whole output while they check it, which is not their cost.
      return job === "query" ? { seconds, memory } : { seconds };
    };
    try {
      return await browser.inTab(`http://127.0.0.1:${server.address().port}/`, async (page) => {
        await page.setInputFiles("input", paths);
        // DuckDB's threads fail when later runs grow their memory.
        return argument?.threads ? measure(page) : best(() => measure(page));
      });
    } finally {
      await browser.close();
      server.close();
    }
  },
});

/**
 * DuckDB-Wasm as it is usually shipped, with the `target`, and then its build with threads. That one needs a server's
 * isolation headers, which no page opened from a file has, so it is shown without a target.
 * `plan(count)` gives the `files`, the `query` of their names, and the answer that we `want`.
 */
function duckdb(target, options, plan) {
  const build = (name, own) =>
    peer(name, "query", (count) => {
      const plans = [plan(Math.min(count, WARM_UP_RECORDS)), plan(count)];
      const steps = plans.map(({ files, query }) => {
        const names = files.map((file) => path.basename(file.path));
        return { names, sql: query(...names) };
      });
      const files = plans.flatMap((each) => each.files);
      return { files, want: plans[1].want, argument: { steps, ...options, ...own } };
    });
  // Its threads cannot read a file in place.
  return [[build("DuckDB-Wasm"), target], [build("with threads", { threads: true, whole: true })]];
}

const ofOrders = (query) => (count) => ({ files: [ordersUtf8(count)], query, want: [count, orders(count).total] });

// Each job loads its files whole or reads them in place, whichever is faster for it.
export const duckdbVerify = (target) => duckdb(target, {}, ofOrders(sql.verify));

export const duckdbParse = (target) =>
  duckdb(target, { whole: true, proof: sql.countAndTotal("parsed") }, ofOrders(sql.parse));

export const duckdbCsv = (target, file) =>
  duckdb(target, {}, (count) => ({ files: [file(count)], query: sql.checkCsv, want: [count] }));

export const duckdbReconcile = (target, changes) =>
  duckdb(target, { whole: true }, (count) => {
    const csv = ordersCsv(changes)(count);
    return { files: [ordersUtf8(count), csv], query: sql.reconcile, want: [0, 0, csv.changed] };
  });

const onOrders = (name, job, want) => peer(name, job, (count) => ({ files: [orders(count)], want: want(count) }));

export const compressionStream = onOrders("CompressionStream", "gzip", (count) => orders(count).sha1);
export const textDecoder = onOrders("TextDecoder", "transcode", (count) => ordersUtf8(count).sha1);
/** Its ratio is the share of the browser's raw read speed that we reach. */
export const rawRead = { ...onOrders("raw read", "read", (count) => orders(count).size), asShare: true };
