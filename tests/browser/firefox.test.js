import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { SORTED, toSort } from "./sales.js";
import { eventually, fixture, folder, native, PAGE, program, unzip, verdicts } from "./support.js";

async function dropped(t, files) {
  const [downloads, faults] = [folder(), []];
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: program(process.env.FIREFOX ?? "firefox-esr"),
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
    defaultViewport: { width: 1280, height: 720 },
  });
  t.after(() => browser.close());
  const [page, root] = [await browser.newPage(), folder(files)];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(PAGE);
  await page.waitForSelector("body[data-state=idle]");
  await (await page.$("[data-action=open]")).uploadFile(...Object.keys(files).map((name) => join(root, name)));
  await page.waitForSelector("body[data-state=done]");
  const download = async (path, name) => {
    await page.locator(`[data-download="${path}"]`).click();
    const file = join(downloads, name);
    await eventually(() => existsSync(file) && readFileSync(file).length > 0, true);
    return readFileSync(file);
  };
  return { page, faults, download };
}

test("Firefox gives the native host's verdicts and tree, and shows the bytes at fault", async (t) => {
  const files = fixture("broken");
  const [{ page, faults, download }, { tree }] = [await dropped(t, files), native(files)];
  const wanted = JSON.parse(tree["report.json"]).files.map(({ name, verdict }) => [name, verdict]);
  assert.deepEqual(await verdicts(page), Object.fromEntries(wanted));
  await page.locator("[data-action=show-finding]").click();
  await page.waitForSelector('.grid [data-record="23"] [data-marked="2+9"]');
  assert.deepEqual(unzip(await download("all", "tallyline-results.zip")), tree);
  assert.deepEqual(faults, []);
});

test("Firefox's workers share a sort", async (t) => {
  const { files, sorted } = toSort(200_000, 81);
  const { faults, download } = await dropped(t, files);
  assert(sorted.equals(await download(SORTED, "reformatted.dat")));
  assert.deepEqual(faults, []);
});
