// Times the built page in Chromium, opened from file://, from the drop to the result.

import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { checkReport } from "../checks.js";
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

/** Drops the files, and gives the time to the verdicts or, given a path, to that output. */
export async function dropFiles(page, drop, path) {
  await page.evaluate((path) => bench.start(path), path);
  await page.setInputFiles(INPUT, drop.paths);
  const fault = page.waitForEvent("pageerror", { timeout: patience(drop) }).then((error) => Promise.reject(error));
  return Promise.race([page.evaluate(() => bench.timed), fault]);
}

async function timeDrop(browser, page, { output }, drop, count, isFirst) {
  const nextDownload = () => page.waitForEvent("download", { timeout: patience(drop) });
  const [timed, download] = await Promise.all([
    browser.watchingMemory(() => dropFiles(page, drop, output?.path)),
    output && nextDownload(),
  ]);
  const goals = isFirst ? await output?.check(await download.path(), count) : undefined;
  await download?.delete();
  const [report] = await Promise.all([nextDownload(), page.evaluate(() => bench.make("report.json"))]);
  checkReport(JSON.parse(fs.readFileSync(await report.path(), "utf8")), drop.want);
  return { ...timed, goals };
}
