// Files coming to the page: in several drops, as folders, by the thousand, and cancelled.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "../../www/scripts/serve.js";
import { NAME, orders, RECORDS } from "./orders.js";
import {
  changed,
  download,
  drop,
  eventually,
  fixture,
  folder,
  open,
  PAGE,
  report,
  some,
  state,
  texts,
  verdicts,
} from "./support.js";

const good = fixture("good");
const unflagged = some(good, "layout.md", NAME, "ORDERS_20260914.csv");
const outcome = (page) => page.getAttribute("[data-outcome]", "data-outcome");

test("a file and its target wait until the flag is dropped after them", async (t) => {
  const page = await open(t);
  await drop(page, unflagged);
  assert.deepEqual(Object.values(await verdicts(page)), ["waiting", "waiting"]);
  assert.equal(await outcome(page), "nothing-processed");
  assert.equal(await page.locator("[data-file] [data-download]").count(), 0);
  await drop(page, some(good, "ORDERS_20260914.ok"));
  assert.deepEqual([(await verdicts(page))[NAME], await outcome(page)], ["passed", "passed"]);
});

test("checking without the flag is recorded, and holds for that run alone", async (t) => {
  const page = await open(t);
  await drop(page, unflagged);
  await page.click("[data-action=check-anyway]");
  await state(page, "done");
  const file = (await report(page)).files.find(({ name }) => name === NAME);
  assert.deepEqual([file.verdict, file.findings.map(({ rule }) => rule)], ["passed", ["flag-overridden"]]);
  assert.equal(String(await download(page, "pick.txt")), "");
  await drop(page, { "other.csv": "a,b\n1,2\n" });
  assert.equal((await verdicts(page))[NAME], "waiting");
});

test("a file that is dropped again replaces the first and its verdict, and can be removed", async (t) => {
  const page = await open(t);
  await drop(page, good);
  await drop(page, { [NAME]: changed(good[NAME], "000000434000", "000000434001") });
  assert.equal((await verdicts(page))[NAME], "failed");
  assert.equal(await page.locator(`[data-download*="${NAME}"]`).count(), 0);
  await page.click("[data-action=remove]");
  await state(page, "done");
  assert.deepEqual(await verdicts(page), { "ORDERS_20260914.csv": "unverified" });
  await page.locator("[data-rule=flag-orphan]").waitFor();
});

// Chromium gives a dragged folder to a page on a disk in another way than to one on a host.
const server = await serve(0);
after(() => server.close().closeAllConnections());

for (const url of [PAGE, `http://127.0.0.1:${server.address().port}/`])
  test(`a folder that is dragged or chosen is the drop, with the paths inside it: ${new URL(url).protocol}`, async (t) => {
    const root = folder({ ...good, "late/other.csv": "a,b\n1,2\n", "notes.pdf": "" });
    const wanted = { [NAME]: "passed", "ORDERS_20260914.csv": "unverified", "late/other.csv": "unverified" };
    const page = await open(t, { url });
    const [mouse, data] = [
      await page.context().newCDPSession(page),
      { items: [], files: [root], dragOperationsMask: 1 },
    ];
    for (const type of ["dragEnter", "dragOver", "drop"])
      await mouse.send("Input.dispatchDragEvent", { type, x: 60, y: 600, data });
    await state(page, "done");
    assert.deepEqual(await verdicts(page), wanted);
    assert.match((await texts(page, "[data-ignored]"))[0], /notes\.pdf/);
    await page.click("[data-action=clear]");
    await page.setInputFiles("[data-action=open-folder]", root);
    await eventually(() => verdicts(page), wanted);
  });

test("cancelled work gives no verdict, and can be started again", async (t) => {
  const page = await open(t);
  // The click comes from within the page, so that it cannot come too late.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".progress .what")?.textContent.includes("Verifying")) return;
      observer.disconnect();
      document.querySelector("[data-action=cancel]").click();
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await page.setInputFiles("[data-action=open]", orders(RECORDS / 4));
  await page.locator("[data-action=check]").waitFor();
  await state(page, "idle");
  assert.equal(await page.locator("[data-verdict], [data-download]").count(), 0);
  await page.click("[data-action=check]");
  await state(page, "done");
  assert.deepEqual(await verdicts(page), { [NAME]: "passed" });
});

test("when 2,000 files are done, each has its verdict and its outputs, and they came in slices", async (t) => {
  const files = { "layout.md": good["layout.md"] };
  for (let at = 0; at < 2000; at++) Object.assign(files, { [`O${at}.dat`]: good[NAME], [`O${at}.ok`]: "" });
  const page = await open(t);
  await page.evaluate(() => {
    window.seen = [];
    const count = (selector) => document.querySelectorAll(selector).length;
    const note = () =>
      seen.push([
        document.body.dataset.state,
        count("[data-file][data-verdict=passed]"),
        count("[data-file] [data-download]"),
      ]);
    new MutationObserver(note).observe(document.body, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-state"],
    });
  });
  await drop(page, files);
  const seen = await page.evaluate(() => window.seen);
  assert.deepEqual(
    seen.find(([state]) => state === "done"),
    ["done", 2000, 6000],
  );
  assert(seen.every(([, rows], at) => rows - (seen[at - 1]?.[1] ?? 0) <= 100));
  assert.deepEqual(await download(page, "files/O999.dat/parsed.txt"), await download(page, "files/O0.dat/parsed.txt"));
});
