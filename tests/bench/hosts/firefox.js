// Times the built page in Firefox, from the drop to the verdicts.

import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";
import { program } from "../setup.js";
import { best } from "../timing.js";
import { instrument } from "./in-page.js";
import { address, INPUT } from "./page.js";

export async function open() {
  const [url, executablePath] = [address(), program("firefox-esr", "firefox")];
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  return { measure: (_, drop) => best(() => timeDrop(browser, url, drop)), close: () => browser.close() };
}

async function timeDrop(browser, url, drop) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForSelector("body[data-state=idle]");
  await page.evaluate(instrument);
  await page.evaluate(() => bench.start());
  await (await page.$(INPUT)).uploadFile(...drop.paths);
  const { seconds } = await page.evaluate(() => bench.timed);
  for (const [name, { verdict }] of Object.entries(drop.want)) {
    assert.equal(await page.$eval(`[data-file="${name}"]`, (file) => file.dataset.verdict), verdict);
  }
  await page.close();
  return { seconds };
}
