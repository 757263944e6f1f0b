import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  changed,
  drop,
  eventually,
  fixture,
  native,
  open,
  report,
  show,
  some,
  state,
  texts,
  verdicts,
} from "./support.js";

const [NAME, STORE] = ["ORDERS_20260914.dat", "tallyline.profiles"];
const good = fixture("good");
const bare = some(good, NAME, "ORDERS_20260914.ok", "ORDERS_20260914.csv");
/** Written by the first release. It is never changed: every later one must open it. */
const VERSION_1 = String(fixture("profiles")["stored-1.json"]);

const holding = (text) => ({ init: `localStorage.setItem("${STORE}", ${JSON.stringify(text)})` });
const stored = (page) => page.evaluate((key) => localStorage.getItem(key), STORE);

async function settings(t, files, options) {
  const page = await open(t, options);
  await drop(page, files);
  await show(page, NAME, "settings");
  await page.locator("[data-key=match]").waitFor();
  return page;
}

async function set(page, key, value) {
  await page.fill(`[data-key="${key}"]`, value);
  await page.keyboard.press("Tab");
}

test("every key in the manual has a control, and no other does", async (t) => {
  const page = await settings(t, good);
  const manual = readFileSync(new URL("../../docs/profile.md", import.meta.url), "utf8")
    .split("## Keys")[1]
    .split(/^## /m)[0];
  const keys = manual.split(/^### /m).flatMap((part) => {
    const section = part.match(/^`\[(\w+)\]`/)?.[1];
    return [...part.matchAll(/^\| `(\w+)`/gm)].map(([, key]) => (section ? `${section}.${key}` : key));
  });
  const controls = await page.$$eval(".setting [data-key]", (all) => all.map((control) => control.dataset.key));
  assert.deepEqual(["version", ...controls].sort(), keys.sort());
  assert.equal((await texts(page, "[data-key=encoding] :checked"))[0], "EUC-KR (guessed)");
});

test("a setting is checked at once, and one that cannot be used is refused with its reason", async (t) => {
  const page = await settings(t, good);
  await page.getByText("Completion flag").click();
  await set(page, "flag.suffix", ".done");
  await eventually(async () => (await verdicts(page))[NAME], "waiting");
  await set(page, "flag.suffix", "");
  await eventually(async () => (await verdicts(page))[NAME], "passed");
  await page.fill("[data-action=profile-name]", "Orders");
  await set(page, "match", "SALES_*");
  await page.locator("[role=alert]", { hasText: `a pattern that fits ${NAME}` }).waitFor();
  assert(await page.isDisabled("[data-action=save-profile]"));
  await set(page, "match", "");
  await page.locator("[role=alert]").waitFor({ state: "detached" });
  assert(await page.isDisabled("[data-action=save-profile]"), "a profile with no pattern can be saved");
});

test("a profile is saved with its layout and none of the data, and its files work in the native host", async (t) => {
  const page = await settings(t, good);
  await page.fill("[data-action=profile-name]", "Orders");
  await page.getByText("[reconcile]").click();
  await set(page, "reconcile.key", "ORDER_NO");
  await page.fill("[data-key=match]", "ORDERS_*");
  await page.click("[data-action=save-profile]");
  await page.locator("[data-saved=Orders]").waitFor();
  const text = await stored(page);
  const { version, profiles } = JSON.parse(text);
  assert.equal(version, 1);
  assert.match(profiles[0].profile, /match = "ORDERS_\*".*key = \["ORDER_NO"\]/s);
  for (const data of ["NORTHWIND", "A000001041", "16347200", "20260914"]) assert(!text.includes(data), data);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), [STORE]);

  const files = {};
  page.on("download", async (download) => {
    files[download.suggestedFilename()] = readFileSync(await download.path());
  });
  await page.click("[data-action=download-profile]");
  await eventually(() => Object.keys(files).sort(), ["Orders.layout.md", "Orders.tallyline.toml"]);
  const { status, tree } = native({ ...bare, ...files });
  assert.deepEqual([status, JSON.parse(tree["report.json"]).files[1].reconciliation.key], [0, ["ORDER_NO"]]);
});

test("a profile that was stored in format 1 opens, and is named where it is used", async (t) => {
  const page = await open(t, holding(VERSION_1));
  await drop(page, bare);
  const { verdict, profile, reading, reconciliation } = (await report(page)).files[1];
  assert.deepEqual(
    [verdict, profile, reading.layout, reading.encoding_guessed, reconciliation.key],
    ["passed", "Orders", "Orders.layout.md", false, ["ORDER_NO"]],
  );
  await show(page, NAME, "overview");
  assert.deepEqual(await texts(page, "[data-profile]"), ["Orders"]);
  assert.equal(await stored(page), VERSION_1);
});

test("a layout or a profile in the drop wins over a saved one", async (t) => {
  const page = await open(t, holding(VERSION_1));
  await drop(page, { ...bare, "layout.md": changed(good["layout.md"], "sum(D.AMOUNT)", "sum(D.UNITS)") });
  assert.equal((await verdicts(page))[NAME], "failed");
  await drop(page, { "layout.md": good["layout.md"], "tallyline.toml": "version = 1\n" });
  assert.equal((await report(page)).files[1].profile, "tallyline.toml");
});

test("a saved profile can be deleted", async (t) => {
  const page = await open(t, holding(VERSION_1));
  page.on("dialog", (dialog) => dialog.accept());
  await page.locator("[data-saved=Orders]").getByText("Delete").click();
  await drop(page, bare);
  assert.equal((await report(page)).outcome, "unusable");
});

for (const text of ['{"version":2,"profiles":[]}', '{"version":1,"profiles":[{"name":1}]}']) {
  test(`what this release cannot read is never written over: ${text}`, async (t) => {
    const page = await settings(t, good, holding(text));
    await state(page, "done");
    await page.fill("[data-action=profile-name]", "Orders");
    await page.click("[data-action=save-profile]");
    await page.getByText("This browser would not keep it.").waitFor();
    assert.equal(await stored(page), text);
  });
}
