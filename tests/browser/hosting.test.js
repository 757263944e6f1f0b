// The page as one file: from a disk, from a static host, and with the network off.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "../../www/scripts/serve.js";
import { clickToDownload, drop, fixture, folder, open, PAGE, state, verdicts } from "./support.js";

const GOOD = { "ORDERS_20260914.dat": "passed", "ORDERS_20260914.csv": "unverified" };

async function assertWorks(page) {
  await drop(page, fixture("good"));
  assert.deepEqual(await verdicts(page), GOOD);
}

/** A static host that serves the page below a path, and the paths that it has been asked for. */
async function host(t) {
  const [server, asked] = [await serve(0), []];
  const stop = () => server.close().closeAllConnections();
  server.on("request", (request) => asked.push(request.url));
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}/tools/tallyline/`, asked, stop };
}

const fromDisk = (bytes) => ({ url: pathToFileURL(join(folder({ "a.html": bytes }), "a.html")).href, offline: true });

test("index.html works alone, from a disk, with the network off", async (t) => {
  await assertWorks(await open(t, fromDisk(readFileSync(new URL(PAGE)))));
});

test("it works from a static host under a path, and asks for nothing but itself", async (t) => {
  const { url, asked } = await host(t);
  const page = await open(t, { url });
  await assertWorks(page);
  await page.evaluate(() => navigator.serviceWorker.ready);
  assert.deepEqual([...new Set(asked)].sort(), ["/tools/tallyline/", "/tools/tallyline/sw.js"]);
});

test("its policy forbids requests, from the page and from its workers, even to its own host", async (t) => {
  const { url, asked } = await host(t);
  const page = await open(t, { url });
  const refused = await page.evaluate(async (target) => {
    const element = (tag, properties) => (resolve, reject) =>
      document.head.append(
        Object.assign(document.createElement(tag), properties, { onload: resolve, onerror: reject }),
      );
    const attempts = {
      fetch: (resolve, reject) => fetch(target).then(resolve, reject),
      socket: (resolve, reject) =>
        Object.assign(new WebSocket(target.replace("http", "ws")), { onopen: resolve, onerror: reject }),
      image: element("img", { src: target }),
      script: element("script", { src: target }),
      style: element("link", { rel: "stylesheet", href: target }),
    };
    navigator.sendBeacon(target, "data");
    const results = await Promise.allSettled(Object.values(attempts).map((attempt) => new Promise(attempt)));
    return Object.keys(attempts).filter((_, at) => results[at].status === "rejected");
  }, `${url}index.html?probe`);
  assert.deepEqual(refused, ["fetch", "socket", "image", "script", "style"]);
  const [worker] = page.workers();
  assert.equal(
    await worker.evaluate(
      (target) =>
        fetch(target).then(
          () => "sent",
          () => "refused",
        ),
      `${url}index.html?probe`,
    ),
    "refused",
  );
  assert.deepEqual(
    asked.filter((path) => path.includes("probe")),
    [],
  );
  assert.deepEqual(
    page.faults.splice(0).filter((fault) => !/Content Security Policy/.test(fault)),
    [],
  );
});

test("from a static host it reloads when the host is gone, and its copy works from a disk", async (t) => {
  const { url, stop } = await host(t);
  const page = await open(t, { url });
  await page.evaluate(() => navigator.serviceWorker.ready);
  stop();
  await page.context().setOffline(true);
  await page.reload();
  await state(page, "idle");
  const kept = await page.evaluate(async () =>
    (await (await caches.open((await caches.keys())[0])).keys()).map((request) => request.url),
  );
  assert.deepEqual(kept, [url]);
  await assertWorks(page);
  await page.click("[data-action=clear]");
  const copy = await clickToDownload(page, "[data-action=keep]");
  assert(!copy.includes("data-file=") && !copy.includes("<main"), "the copy holds something that was on screen");
  await assertWorks(await open(t, fromDisk(copy)));
});
