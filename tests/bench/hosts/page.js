// Times the built page in Chromium, opened from file://, from the drop to the result.

import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { checkOutput, checkReport } from "../checks.js";
import { PAGE } from "../setup.js";
import { best } from "../timing.js";
import { patience, startChromium } from "./browser.js";
import { instrument } from "./in-page.js";

export const INPUT = "input[type=file][data-action=open]";

export function address() {
  assert(fs.existsSync(PAGE), `${PAGE} is not built`);
  return pathToFileURL(PAGE).href;
}

export async function open() {
  const [url, browser] = [address(), await startChromium("chromium")];
  const once = (scenario, drop, count, isFirst) => async (page) => {
    await page.waitForSelector("body[data-state=idle]", { state: "attached" });
    if (scenario.probe) return scenario.probe(page, drop, count);
    return timeDrop(browser, page, scenario, drop, count, isFirst);
  };
  return {
    measure: (...row) => best((isFirst) => browser.inTab(url, once(...row, isFirst), instrument)),
    close: browser.close,
  };
}

/** Drops the files, and gives the time to the verdicts or, given paths, to those outputs. */
export async function dropFiles(page, drop, paths) {
  await page.evaluate((paths) => bench.start(paths), paths);
  await page.setInputFiles(INPUT, drop.paths);
  const fault = page.waitForEvent("pageerror", { timeout: patience(drop) }).then((error) => Promise.reject(error));
  return Promise.race([page.evaluate(() => bench.timed), fault]);
}

async function timeDrop(browser, page, { output }, drop, count, isFirst) {
  const downloadOf = (path) =>
    page.waitForEvent("download", {
      predicate: (download) => download.suggestedFilename() === path.split("/").at(-1),
      timeout: patience(drop),
    });
  const [timed, ...downloads] = await Promise.all([
    browser.watchingMemory(() => dropFiles(page, drop, output?.paths)),
    ...(output?.paths ?? []).map(downloadOf),
  ]);
  const files = await Promise.all(downloads.map((download) => download.path()));
  const goals = isFirst ? await checkOutput(output, files, count) : undefined;
  await Promise.all(downloads.map((download) => download.delete()));
  const [report] = await Promise.all([downloadOf("report.json"), page.evaluate(() => bench.make("report.json"))]);
  checkReport(JSON.parse(fs.readFileSync(await report.path(), "utf8")), drop.want);
  return { ...timed, goals };
}
