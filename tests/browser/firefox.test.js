import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, fixture, folder, native, PAGE, program, unzip, verdicts } from "./support.js";

test("Firefox gives the native host's verdicts and tree, and shows the bytes at fault", async (t) => {
  const [files, downloads, faults] = [fixture("broken"), folder(), []];
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: program(process.env.FIREFOX ?? "firefox-esr"),
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
    defaultViewport: { width: 1280, height: 720 },
  });
  t.after(() => browser.close());
  const [page, root, { tree }] = [await browser.newPage(), folder(files), native(files)];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(PAGE);
  await page.waitForSelector("body[data-state=idle]");
  await (await page.$("[data-action=open]")).uploadFile(...Object.keys(files).map((name) => join(root, name)));
  await page.waitForSelector("body[data-state=done]");
  const wanted = JSON.parse(tree["report.json"]).files.map(({ name, verdict }) => [name, verdict]);
  assert.deepEqual(await verdicts(page), Object.fromEntries(wanted));
  await page.locator("[data-action=show-finding]").click();
  await page.waitForSelector('.grid [data-record="23"] [data-marked="2+9"]');
  await page.click("[data-download=all]");
  const zip = join(downloads, "tallyline-results.zip");
  await eventually(() => existsSync(zip) && readFileSync(zip).length > 0, true);
  assert.deepEqual(unzip(readFileSync(zip)), tree);
  assert.deepEqual(faults, []);
});
