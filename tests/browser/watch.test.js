// Watching, with an origin-private folder in place of the one that a person would pick.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { assertAccessible, clickToDownload, fixture, folder, open, PAGE, some, state, verdicts } from "./support.js";

// A page on file:// has no origin-private folder.
const server = createServer((request, response) => {
  const isWorker = request.url === "/sw.js";
  response.setHeader("content-type", isWorker ? "text/javascript" : "text/html");
  response.end(isWorker ? "" : readFileSync(new URL(PAGE)));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
after(() => server.close().closeAllConnections());
const url = `http://127.0.0.1:${server.address().port}/`;

function stub() {
  window.showDirectoryPicker = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle("inbox", { create: true });
  window.notified = [];
  window.Notification = class {
    static permission = "granted";
    constructor(_, { body }) {
      window.notified.push(body);
    }
  };
}

const [good, broken] = [fixture("good"), fixture("broken")];
const NIGHT = {
  ...some(good, "layout.md", "ORDERS_20260914.dat", "ORDERS_20260914.ok"),
  ...some(broken, "ORDERS_20260916.dat", "ORDERS_20260916.ok", "ORDERS_20260917.dat"),
  "tallyline.toml": '[watch]\ndelay = "200ms"\n',
};

const put = (page, files) =>
  page.evaluate(
    async (files) => {
      for (const [path, bytes] of files) {
        let folder = await showDirectoryPicker();
        for (const part of path.split("/").slice(0, -1))
          folder = await folder.getDirectoryHandle(part, { create: true });
        const stream = await (await folder.getFileHandle(path.split("/").at(-1), { create: true })).createWritable();
        await stream.write(new Uint8Array(bytes));
        await stream.close();
      }
    },
    Object.entries(files).map(([path, bytes]) => [path, [...Buffer.from(bytes)]]),
  );

/** The inbox's files by path, with `DAY` for the day of a move or a run. */
async function contents(page) {
  const found = await page.evaluate(async () => {
    const below = async (folder, start) => {
      const files = [];
      for await (const [name, handle] of folder) {
        if (handle.kind === "file") files.push([start + name, [...(await (await handle.getFile()).bytes())]]);
        else if (![".tallyline", "journal"].includes(name)) files.push(...(await below(handle, `${start}${name}/`)));
      }
      return files;
    };
    return below(await showDirectoryPicker(), "");
  });
  return Object.fromEntries(
    found.map(([path, bytes]) => [path.replace(/^(processed|results)\/\d{8}/, "$1/DAY"), Buffer.from(bytes)]),
  );
}

async function picked(t, files) {
  const page = await open(t, { url, init: stub });
  await put(page, files);
  await page.click("[data-action=watch]");
  await page.waitForSelector("[data-action=start-watching]:enabled");
  return page;
}

const taken = (page, name) => page.waitForSelector(`[data-taken="${name}"]`);
const names = (files, pattern) =>
  Object.keys(files)
    .filter((path) => pattern.test(path))
    .sort();

test("a night's files go where the page said, and the unflagged one waits", async (t) => {
  const page = await picked(t, NIGHT);
  assert.match(await page.textContent('[data-ready="ORDERS_20260914.dat"]'), /processed\/\d{8}\/ORDERS_20260914\.dat/);
  await assertAccessible(page, "preview");
  assert.deepEqual(names(await contents(page), /./), names(NIGHT, /./));

  await page.click("[data-action=start-watching]");
  await Promise.all([taken(page, "ORDERS_20260914.dat"), taken(page, "ORDERS_20260916.dat")]);
  const files = await contents(page);
  assert.deepEqual(files["processed/DAY/ORDERS_20260914.dat"], good["ORDERS_20260914.dat"]);
  assert.deepEqual(gunzipSync(files["archive/20260914/ORDERS_20260914.dat.gz"]), good["ORDERS_20260914.dat"]);
  assert.deepEqual(files["errors/ORDERS_20260916.dat"], broken["ORDERS_20260916.dat"]);
  assert.equal(JSON.parse(files["errors/ORDERS_20260916.dat.report.json"]).outcome, "failed");
  assert.deepEqual(names(files, /^[^/]*$/), ["ORDERS_20260917.dat", "layout.md", "tallyline.toml"]);
  assert.match(await page.textContent('[data-waiting="ORDERS_20260917.dat"]'), /Waiting for ORDERS_20260917\.ok/);
  assert.match(
    String(await clickToDownload(page, '[data-taken="ORDERS_20260916.dat"] [data-report]')),
    /ORDERS_20260916\.dat/,
  );
  await assertAccessible(page, "watching");

  assert.match(await page.title(), /^⚠ 1 alarm in inbox/);
  assert.match((await page.evaluate("notified")).join("|"), /^ORDERS_20260916\.dat failed[^|]*$/);
  await page.click("[data-action=acknowledge]");
  assert.match(await page.title(), /^Watching inbox/);

  await put(page, some(good, "ORDERS_20260914.csv"));
  assert.match(await (await taken(page, "ORDERS_20260914.csv")).textContent(), /OK/);
  await page.click("[data-action=stop-watching]");
  await page.waitForSelector("[data-watch=preview]");
  assert.equal(await page.title(), "Tallyline");
});

test("a reload resumes with one click, and a second tab is refused", async (t) => {
  const page = await picked(t, NIGHT);
  await page.click("[data-action=start-watching]");
  await taken(page, "ORDERS_20260916.dat");

  const second = await page.context().newPage();
  await second.goto(url);
  await second.click("[data-watch=paused] [data-action=start-watching]");
  await second.getByText("Another tab is already watching").waitFor();
  await second.close();

  await page.reload();
  await page.waitForSelector("[data-watch=paused]");
  assert.match(await page.title(), /^⚠ Not watching inbox/);
  await put(page, { "ORDERS_20260917.ok": "" });
  await page.click("[data-action=start-watching]");
  await taken(page, "ORDERS_20260917.dat");
  assert.equal(await page.locator("[data-taken]").count(), 3);
  assert.match(await page.textContent("[data-alarm=inbox-failed]"), /ORDERS_20260916\.dat/);
});

test("another watcher's heartbeat keeps the page from starting", async (t) => {
  const [at, until] = [new Date(), new Date(Date.now() + 3_600_000)];
  const files = {
    ...NIGHT,
    ".tallyline/watchers/server.json": JSON.stringify({ version: 1, watcher: "the server", at, until }),
  };
  const page = await picked(t, files);
  await page.getByText("Another watcher, the server,").waitFor();
  await page.click("[data-action=start-watching]");
  assert.match(await page.textContent("[data-watch=paused] [role=alert]"), /Another watcher, the server,/);
  assert.deepEqual(names(await contents(page), /./), names(NIGHT, /./));
});

test("a withdrawn permission is an alarm, and a move that the browser lacks is a checked copy", async (t) => {
  const page = await picked(t, NIGHT);
  const inWorkers = (script) => Promise.all(page.workers().map((worker) => worker.evaluate(script)));
  await inWorkers(() => {
    const { prototype } = FileSystemFileHandle;
    self.createWritable = prototype.createWritable;
    prototype.move = prototype.createWritable = () => Promise.reject(new DOMException("withdrawn", "NotAllowedError"));
  });
  await page.click("[data-action=start-watching]");
  assert.match(await page.textContent("[data-alarm=watch-trouble]"), /NotAllowedError/);
  await inWorkers(() => {
    FileSystemFileHandle.prototype.createWritable = self.createWritable;
  });
  await taken(page, "ORDERS_20260914.dat");
  const files = await contents(page);
  assert.deepEqual(
    [files["processed/DAY/ORDERS_20260914.dat"], files["ORDERS_20260914.dat"]],
    [good["ORDERS_20260914.dat"], undefined],
  );
  assert.equal(await page.locator("[data-alarm=watch-trouble]").count(), 0);
});

test("a browser that cannot write to folders says so, and reads the inbox once", async (t) => {
  const page = await open(t, { init: "window.showDirectoryPicker = undefined" });
  await page.click("[data-action=watch]");
  await page.getByText("cannot write to folders").waitFor();
  await page.setInputFiles(
    "[data-action=read-once]",
    folder({ ...NIGHT, "errors/OLD.dat": "gone already", "errors/OLD.ok": "" }),
  );
  await state(page, "done");
  assert.deepEqual(await verdicts(page), {
    "ORDERS_20260914.dat": "passed",
    "ORDERS_20260916.dat": "failed",
    "ORDERS_20260917.dat": "waiting",
  });
});
