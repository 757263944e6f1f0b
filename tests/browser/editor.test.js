import assert from "node:assert/strict";
import { test } from "node:test";
import {
  changed,
  clickToDownload,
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

const NAME = "ORDERS_20260914.dat";
const bare = some(fixture("good"), NAME, "ORDERS_20260914.ok");
const good = { ...bare, ...some(fixture("good"), "layout.md") };

const values = (page, key) => page.$$eval(`[data-edit=${key}]`, (all) => all.map((input) => input.value).join(" "));
const verdict = async (page) => (await verdicts(page))[NAME];

async function editor(t, files) {
  const page = await open(t);
  await drop(page, files);
  await show(page, NAME, "layout");
  await page.locator("[data-preview] .line").first().waitFor();
  return page;
}

/** Clicks the ruler just before a position, counted from 1. */
async function clickRuler(page, position) {
  const strip = page.locator("[data-preview]");
  const [{ width }, end] = [await strip.boundingBox(), await strip.getAttribute("aria-valuemax")];
  await strip.click({ position: { x: (width * (position - 1)) / (end - 1), y: 26 } });
}

test("nothing passes on a proposal, however it is edited, until it is accepted", async (t) => {
  const page = await editor(t, bare);
  await page.getByLabel("Name 7").fill("");
  await page.getByLabel("Name 7").pressSequentially("NET AMOUNT");
  await page.locator("[data-proposal]", { hasText: 'sum(D."NET AMOUNT")' }).waitFor();
  await page.click("[data-tab=overview]");
  await page.click("[data-tab=layout]");
  assert.equal(await page.getByLabel("Name 7").inputValue(), "NET AMOUNT");
  assert.deepEqual([(await report(page)).outcome, await verdict(page)], ["unusable", "waiting"]);
  await page.click("[data-action=accept]");
  await eventually(() => verdict(page), "passed");
});

test("the ruler splits and joins fields, and undo takes each step back", async (t) => {
  const page = await editor(t, good);
  await clickRuler(page, 43);
  assert.equal(await values(page, "length"), "1 10 8 20 3 5 5 12");
  await eventually(async () => (await texts(page, ".form .value")).slice(4, 6), ["IT-", "5305"]);
  await clickRuler(page, 12);
  assert.equal(await values(page, "length"), "1 18 20 3 5 5 12");
  await page.click("[data-action=undo]");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await values(page, "length"), "1 10 8 20 8 5 12");
  await page.click("[data-action=redo]");
  await page.selectOption("[data-action=origin]", "0");
  assert.equal(await values(page, "start"), "0 1 11 19 39 42 47 52");
});

test("an edit takes the verdict off the screen at once, and overlaps and gaps are marked", async (t) => {
  const page = await editor(t, good);
  const left = await page.getByLabel("Length 4").evaluate(async (input) => {
    input.value = "22";
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    return document.querySelectorAll("[data-verdict], [data-outcome], [data-download], .badge.good").length;
  });
  assert.equal(left, 0);
  await page.locator(".editor [data-rule=layout-overlap]").waitFor();
  assert.equal(await page.locator(".strip .overlap").count(), 1);
  await page.getByLabel("Length 4").fill("18");
  await page.locator(".editor [data-rule=layout-gap]").waitFor();
  assert.deepEqual([await page.locator(".strip .gap").count(), await page.locator(".strip .overlap").count()], [1, 0]);
  await page.getByLabel("Length 4").fill("20");
  await eventually(() => verdict(page), "passed");
});

test("rows are added, moved and deleted", async (t) => {
  const page = await editor(t, good);
  await page.getByLabel("Move up: UNITS").click();
  await page.getByLabel("Delete: BUYER").click();
  await page.click("[data-action=add-field]");
  assert.equal(await values(page, "name"), "REC_TYPE ORDER_NO ORDER_DATE UNITS ITEM AMOUNT FIELD_7");
  assert.equal(await values(page, "start"), "1 2 12 40 45 53 65");
});

test("a pasted table becomes the record, and the download is a layout that the native host reads", async (t) => {
  const page = await editor(t, good);
  await page.click("[data-action=paste]");
  await page.fill(
    "[data-action=pasted]",
    "Name\tLength\tType\nKIND\t1\tCHAR\nREF\t18\tCHAR\nREST\t33\tCHAR\nAMOUNT\t12\tNUM\n",
  );
  await page.click("[data-action=use-pasted]");
  await eventually(() => values(page, "start"), "1 2 20 53");
  await state(page, "done");
  assert.equal(await verdict(page), "passed");
  const { status, tree } = native({
    ...bare,
    "layout.md": await clickToDownload(page, "[data-action=download-layout]"),
  });
  assert.equal(status, 0);
  assert.match(String(tree["layout.csv"]), /2,REF,2,18,CHAR/);
});

test("a layout that cannot be used opens as it is, and can be mended", async (t) => {
  const page = await editor(t, { ...good, "layout.md": changed(good["layout.md"], "BUYER | 20", "BUYER | 21") });
  assert.equal(await page.getAttribute("[data-outcome]", "data-outcome"), "unusable");
  assert.equal(await values(page, "length"), "1 10 8 21 8 5 12");
  await page.getByLabel("Length 4").fill("20");
  await page.getByText("Work out starts from lengths").click();
  await eventually(() => verdict(page), "passed");
});
