import assert from "node:assert/strict";
import { test } from "node:test";
import { cells, changed, drop, eventually, fixture, open, show, some, texts } from "./support.js";

const NAME = "ORDERS_20260914.dat";
const good = some(fixture("good"), "layout.md", NAME, "ORDERS_20260914.ok");

/** The selected record, and the start and length of its underlined bytes. */
const selected = (page) =>
  page.evaluate(() => [
    document.querySelector("[data-selection]")?.dataset.selection,
    document.querySelector(".inspector [data-marked]")?.dataset.marked,
  ]);

async function viewer(t, files, name = NAME) {
  const page = await open(t);
  await drop(page, files);
  await show(page, name, "records");
  await page.locator("[data-selection]").waitFor();
  return page;
}

/** Presses the key of a box, and enters a text in place of what it held. */
async function enter(page, key, text) {
  await page.keyboard.press(key);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

test("one selection joins a cell and its bytes, by mouse and by keys", async (t) => {
  const page = await viewer(t, good);
  await page.click('[data-record="4"] [data-column="2"]');
  await eventually(() => selected(page), ["4", "20+20"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await eventually(() => selected(page), ["5", "40+8"]);
  await page.keyboard.press("h");
  await eventually(async () => (await texts(page, ".inspector .hex"))[0]?.slice(0, 8), "44 41 30");
  await page.selectOption("[data-action=table]", { label: "Bytes (26)" });
  await page.click('[data-record="7"] [data-field=AMOUNT]');
  await eventually(() => selected(page), ["7", "53+12"]);
  await page.selectOption("[data-action=table]", { label: "data (24)" });
  await eventually(() => texts(page, ".grid .selected"), ["272700"]);
});

test("keys go to a record, search, and filter by the selected field", async (t) => {
  const page = await viewer(t, good);
  await enter(page, "g", "20");
  await eventually(() => selected(page), ["20", "2+10"]);
  await enter(page, "/", "northwind");
  await eventually(() => selected(page), ["3", "20+20"]);
  await page.keyboard.press("Enter");
  await eventually(() => selected(page), ["17", "20+20"]);
  await page.keyboard.press("Escape");
  await enter(page, "f", "blue");
  await eventually(async () => (await cells(page, ".grid [data-record]")).map(([record]) => record), ["7", "21"]);
  assert.deepEqual(await texts(page, "[data-notice]"), ["BUYER blue: 2 / 24"]);
  await enter(page, "f", "");
  await page.locator('.grid[aria-rowcount="25"]:focus').waitFor();
  await enter(page, "/", "nowhere");
  await eventually(() => texts(page, "[data-notice]"), ["Not found"]);
  await page.keyboard.press("Escape");
  await enter(page, "g", "999");
  await page.locator('[data-record="26"][aria-selected=true]', { hasText: "T000000024" }).waitFor();
});

test("n steps through the findings of a failed file, and wraps round", async (t) => {
  const page = await viewer(t, {
    ...good,
    [NAME]: changed(changed(good[NAME], "000000435000", "00000O435000"), "106920260914", "106920261314"),
  });
  for (const [key, record, bytes, rule] of [
    ["n", "3", "53+12", "bad-number"],
    ["n", "6", "12+8", "bad-date"],
    ["n", "3", "53+12", "bad-number"],
    ["N", "6", "12+8", "bad-date"],
  ]) {
    await page.keyboard.press(key);
    await eventually(() => selected(page), [record, bytes]);
    await page.locator(`.inspector [data-rule=${rule}]`).waitFor();
    assert.equal(await page.locator(`[data-record="${record}"] .selected.faulty`).count(), 1);
  }
});

test("a ragged row of a CSV can be seen", async (t) => {
  const page = await viewer(t, some(fixture("broken"), "returns.csv"), "returns.csv");
  await page.keyboard.press("n");
  await page.locator(".inspector [data-rule=csv-ragged]").waitFor();
  assert.deepEqual(await texts(page, ".inspector .line"), ["503,Bae·Jian,too·small,·wants·a·refund↓"]);
});

test("the summary has each column's blanks, extremes, total and commonest values", async (t) => {
  const page = await viewer(t, good);
  await page.click("[data-action=summary]");
  const row = async (name) => (await cells(page, "[data-summary] tbody tr")).find(([column]) => column === name);
  await eventually(() => row("ORDER_DATE"), ["ORDER_DATE", "0", "20260914", "20260914", "", "20260914 ×24"]);
  assert.deepEqual((await row("AMOUNT")).slice(1, 5), ["0", "35400", "2323200", "16,347,200"]);
});
