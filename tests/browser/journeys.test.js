// Whole errands, as a new user would run them: by the words on the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { NAME, orderNumber, orders, RECORD_BYTES, RECORDS } from "./orders.js";
import { drop, eventually, fixture, folder, native, open, some, state, texts, verdicts } from "./support.js";

const [good, broken] = [fixture("good"), fixture("broken")];
const press = (page, name) => page.getByRole("button", { name }).click();

test("from a data file and its flag to a saved profile, which checks the next days' files unasked", async (t) => {
  const page = await open(t);
  await t.test("with no layout, to a saved profile and a pass", async () => {
    await drop(page, some(good, NAME, "ORDERS_20260914.ok"));
    await press(page, "Propose a layout from the data");
    await page.getByText("COUNT_1 = count(D), TOTAL_2 = sum(D.NUM_6)").waitFor();
    assert.deepEqual(await verdicts(page), { [NAME]: "waiting" });
    await page.getByLabel("Name 7").fill("AMOUNT");
    await press(page, "Accept and check");
    await press(page, "Save as a profile…");
    await page.getByLabel("Profile name").fill("Orders");
    await press(page, "Save in this browser");
    await page.getByText("Saved. Files like ORDERS_????????.dat will use it.").waitFor();
    await eventually(() => verdicts(page), { [NAME]: "passed" });
  });
  await t.test("after a reload, a drop gives verdicts with no click", async () => {
    await page.reload();
    await state(page, "idle");
    await drop(
      page,
      some(broken, "ORDERS_20260915.dat", "ORDERS_20260915.ok", "ORDERS_20260916.dat", "ORDERS_20260916.ok"),
    );
    assert.deepEqual(await verdicts(page), { "ORDERS_20260915.dat": "passed", "ORDERS_20260916.dat": "failed" });
    assert.deepEqual(await texts(page, "[data-profile]"), ["Orders"]);
  });
});

test(`from a failed verdict to the bad byte among ${RECORDS} records`, async (t) => {
  const [page, damaged] = [await open(t), Math.floor(RECORDS * 0.777)];
  await page.setInputFiles("[data-action=open]", orders(RECORDS, { damaged }));
  await state(page, "done");
  assert.deepEqual(await verdicts(page), { [NAME]: "failed" });
  await press(page, "Show in the file");
  const row = page.locator(`[data-record="${damaged + 2}"][aria-selected=true]`, { hasText: orderNumber(damaged) });
  await row.locator('[data-marked="53+12"]').waitFor();
  assert.match(await row.locator("[data-field=AMOUNT]").textContent(), /^O\d{11}$/);
  const [frame, box] = [await page.locator(".grid").boundingBox(), await row.boundingBox()];
  assert(box.y > frame.y && box.y + box.height < frame.y + frame.height, "the record is out of view");
  const offset = ((damaged + 1) * RECORD_BYTES + 52).toLocaleString("en");
  await page.locator(".inspector", { hasText: `offset ${offset} · AMOUNT` }).waitFor();
  await page.locator(".grid:focus").press("End");
  await page.locator(`[data-record="${RECORDS + 2}"][aria-selected=true] [data-field=ORDER_COUNT]`).waitFor();
});

test("a night's drop with the keyboard alone", async (t) => {
  const files = { ...some(good, NAME, "ORDERS_20260914.ok"), ...broken };
  const [page, root, { tree }] = [await open(t), folder(files), native(files)];
  const { keyboard } = page;
  const tabTo = async (selector, key = "Tab") => {
    for (let stops = 0; !(await page.locator(`${selector}:focus-visible`).count()); stops++) {
      assert(stops < 60, `${key} never reaches ${selector}`);
      await keyboard.press(key);
    }
  };
  const fetchWithEnter = async (path) => {
    await tabTo(`[data-download="${path}"]`);
    const [download] = await Promise.all([page.waitForEvent("download"), keyboard.press("Enter")]);
    return readFileSync(await download.path());
  };

  const choosing = page.waitForEvent("filechooser");
  await tabTo("[data-action=open]");
  await keyboard.press("Enter");
  await (await choosing).setFiles(Object.keys(files).map((name) => join(root, name)));
  await state(page, "done");
  assert.match(await page.getByRole("status").first().textContent(), /Failed 2 failed/);

  await tabTo("[data-action=show-finding]");
  await keyboard.press("Enter");
  await page.locator(".grid:focus").waitFor();
  await page.locator(".inspector [data-rule=trailer-count]").waitFor();
  await keyboard.press("n");
  await page.locator(".inspector [data-rule=trailer-total]").waitFor();

  await tabTo('[data-file="returns.csv"] .file', "Shift+Tab");
  await keyboard.press("ArrowDown");
  const [source, recon] = ["ORDERS_20260915.dat", "files/ORDERS_20260915.dat/recon.csv"];
  assert.deepEqual(await fetchWithEnter(recon), tree[recon]);
  assert.deepEqual(gunzipSync(await fetchWithEnter(`archive/20260915/${source}.gz`)), files[source]);
  await tabTo("[data-tab=records]");
  await keyboard.press("ArrowRight");
  await page.locator(".grid .changed").waitFor();
  await tabTo("[data-kind=missing]");
  await keyboard.press("Space");
  await eventually(() => texts(page, ".grid .kind"), ["− Missing"]);

  await tabTo("[data-action=check-anyway]", "Shift+Tab");
  await keyboard.press("Enter");
  await eventually(async () => (await verdicts(page))["ORDERS_20260917.dat"], "passed");
});
