// browser.js FOLDER: loads the npm package that is installed there into Chromium, with no bundler, and checks a remittance.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    const file = { path: join(process.argv[2], pathname) };
    return route.fulfill(pathname === "/" ? { contentType: "text/html", body: "" } : file);
  });
  await page.goto("http://localhost/");
  const remittance = readFileSync(new URL("../fixtures/x12/REMIT_20260914.835", import.meta.url), "utf8");
  const found = await page.evaluate(async (text) => {
    const { check } = await import("/index.js");
    const checked = await check({ "era.835": new Blob([text]).stream() });
    const table = await checked.output("files/era.835/claims.parquet");
    return [checked.report.outcome, checked.report.files[0].records, await table.slice(0, 4).text()];
  }, remittance);
  assert.deepEqual(found, ["passed", 4, "PAR1"]);
} finally {
  await browser.close();
}
