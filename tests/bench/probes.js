// How quickly the page answers a person. Each probe is given a page that is ready for a drop, and gives `{ seconds }`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dropFiles, INPUT } from "./hosts/page.js";
import { order } from "./inputs/orders.js";
import { PAGE } from "./setup.js";
import { atMost } from "./table.js";

const PATIENCE_MS = 30_000;

/** What the page's `bench.timed` comes to, or else an error with this `complaint`. */
async function outcome(page, complaint) {
  const value = await page.evaluate(
    (patience) => Promise.race([bench.timed, new Promise((resolve) => setTimeout(resolve, patience))]),
    PATIENCE_MS,
  );
  assert(value !== undefined, complaint);
  return value;
}

export async function ready(page) {
  const goals = [atMost("index.html", fs.statSync(PAGE).size / 1e6, 4, " MB")];
  return { seconds: (await page.evaluate(() => bench.ready)) / 1000, goals };
}

/** Cancels a tenth of a second into the work. */
export async function cancel(page, drop) {
  await page.evaluate(() => {
    bench.timed = (async () => {
      const button = () => document.querySelector("[data-action=cancel]");
      await bench.state("busy");
      await new Promise((resolve) => setTimeout(resolve, 100));
      await bench.when(() => button() || document.body.dataset.state !== "busy");
      if (document.body.dataset.state !== "busy") return -1;
      const start = performance.now();
      button().click();
      return (await bench.when(() => document.body.dataset.state !== "busy")) - start;
    })();
  });
  await page.setInputFiles(INPUT, drop.paths);
  const milliseconds = await outcome(page, "the work was never cancelled");
  assert(milliseconds >= 0, "the work ended before it could be cancelled: use a larger --scale");
  assert.equal(await page.locator("[data-verdict=passed]").count(), 0, "a cancelled file passed");
  return { seconds: milliseconds / 1000 };
}

/** The seconds from the `event` that `act` causes until an element that matches `selector` holds `text`. */
async function response(page, event, act, selector, text) {
  await page.evaluate(
    ([event, selector, text]) => {
      const shown = () => [...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text));
      bench.timed = Promise.all([bench.event(event), bench.when(shown)]);
    },
    [event, selector, text],
  );
  await act();
  const times = await outcome(page, `${selector} never showed ${text}`);
  return (times[1] - times[0]) / 1000;
}

/** The slowest of several jumps. The header is record 1, so the first order is record 2. */
export async function jump(page, drop, count) {
  await dropFiles(page, drop);
  await page.click("[data-tab=records]");
  const [box, times] = [page.locator("input[data-action=go-to]"), []];
  for (const share of [0.5, 0.999, 0.13, 0.77]) {
    const index = Math.floor(count * share);
    await box.fill(String(index + 2));
    const number = `A${String(order.number(index)).padStart(9, "0")}`;
    times.push(await response(page, "keydown", () => box.press("Enter"), `[data-record="${index + 2}"]`, number));
  }
  return { seconds: Math.max(...times) };
}

/** The slowest of several renamings of one field. */
export async function edit(page, drop) {
  await dropFiles(page, drop);
  await page.click("[data-tab=layout]");
  const [boxes, times] = [page.locator("input[data-edit=name]"), []];
  await boxes.first().waitFor();
  const box = boxes.nth(await boxes.evaluateAll((all) => all.findIndex((input) => input.value === "BUYER")));
  for (const name of ["CUSTOMER", "CLIENT", "SHOPPER"]) {
    times.push(await response(page, "input", () => box.fill(name), "[data-preview]", name));
  }
  return { seconds: Math.max(...times) };
}
