// What the page hands on is what the native host writes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { NAME, orders } from "./orders.js";
import {
  changed,
  download,
  drop,
  eventually,
  fixture,
  native,
  open,
  read,
  report,
  show,
  state,
  texts,
  unzip,
  verdicts,
} from "./support.js";

for (const name of ["good", "broken", "nacha", "copybook", "x12"]) {
  test(`${name}: single downloads and the zip are the native host's tree`, async (t) => {
    const [page, files] = [await open(t), fixture(name)];
    const { tree } = native(files);
    await drop(page, files);
    const offered = await page.$$eval(".files [data-download]", (all) => all.map((link) => link.dataset.download));
    assert.deepEqual(offered.sort(), Object.keys(tree));
    for (const [path, bytes] of Object.entries(tree)) assert.deepEqual(await download(page, path), bytes, path);
    assert.deepEqual(unzip(await download(page, "all")), tree);
  });
}

test("gunzip gives back the bytes that were dropped", async (t) => {
  const [page, files] = [await open(t), fixture("good")];
  await drop(page, files);
  const input = await download(page, `archive/20260914/${NAME}.gz`);
  assert.deepEqual(execFileSync("gunzip", { input }), files[NAME]);
});

test("every table of an 835 comes in every format, as from the native host", async (t) => {
  const [page, files] = [await open(t), fixture("x12")];
  const tables = Object.entries(native(files, "--outputs", "csv,jsonl,xlsx,parquet").tree).filter(([path]) =>
    path.startsWith("files/"),
  );
  assert.equal(tables.length, 5 * 4);
  await drop(page, files);
  for (const [path, bytes] of tables) assert.deepEqual(await download(page, path), bytes, path);
});

test("a failed file offers no table and no output", async (t) => {
  const page = await open(t);
  await drop(page, fixture("broken"));
  await show(page, "ORDERS_20260916.dat", "overview");
  await page.getByText("Nothing is handed on from this file.").waitFor();
  assert.equal(await page.locator("[data-download*=ORDERS_20260916]").count(), 0);
});

test("a file that changes after its verdict fails when an output is asked for", async (t) => {
  const page = await open(t);
  // A small file is held in memory from the start, so only a larger one is read again.
  const paths = orders(50_000);
  await page.setInputFiles("[data-action=open]", paths);
  await state(page, "done");
  appendFileSync(paths.at(-1), "more");
  page.on("download", () => page.faults.push("a changed file was handed on"));
  await page.click(`[data-download="files/${NAME}/parsed.txt"]`);
  await eventually(async () => (await verdicts(page))[NAME], "failed");
  assert.equal(await page.getAttribute("[data-outcome]", "data-outcome"), "failed");
  await page.locator("[data-rule=input-changed]").waitFor();
});

test("report.html holds what an auditor needs, and prints within the page", async (t) => {
  const [page, files] = [await open(t), { ...fixture("nacha"), "plain.csv": "a,b\n1,2\n" }];
  await drop(page, files);
  const [html, paper] = [await download(page, "report.html"), await page.context().newPage()];
  await paper.setViewportSize({ width: 680, height: 1000 });
  await paper.emulateMedia({ media: "print" });
  await paper.setContent(html.toString());
  const text = await paper.innerText("body");
  for (const [name, bytes] of Object.entries(files)) {
    for (const fact of [name, `${bytes.length} bytes`, createHash("sha256").update(bytes).digest("hex")])
      assert(text.includes(fact), fact);
  }
  assert.match(text, /TOTAL_CREDIT\s+6542\.65\s+6542\.65\s+agrees\s+sum\(ENTRY\.AMOUNT/);
  assert.match(text, /Layout nacha/);
  assert.equal(await paper.evaluate(() => document.documentElement.scrollWidth), 680);
});

test("a result copies as plain text, failures first", async (t) => {
  const page = await open(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await drop(page, fixture("broken"));
  await page.click("[data-action=copy]");
  await page.getByText("Copied").waitFor();
  const lines = (await page.evaluate(() => navigator.clipboard.readText())).split("\n");
  assert.equal(lines.length, 5);
  assert.match(lines[0], /^failed +ORDERS_20260916\.dat .*declares 24; the file has 21/);
});

test("names and values that look like markup or paths stay text in the page, the report and the zip", async (t) => {
  const [page, good, tag] = [await open(t), fixture("good"), "<img src=x>"];
  const files = {
    "layout.md": changed(good["layout.md"], "BUYER", `\\${tag}`),
    [`${tag}.dat`]: changed(good[NAME], "NORTHWIND  ", tag),
    [`${tag}.ok`]: "",
    [`${tag}.csv`]: changed(changed(good["ORDERS_20260914.csv"], "BUYER", tag), "NORTHWIND", `${tag}!`),
    "bad.dat": changed(good[NAME], "000000434000", `${tag} `),
    "bad.ok": "",
    "../x.csv": `${tag},b\n../x,2\n`,
    [`${tag}.pdf`]: "",
  };
  const chosen = Object.entries(files).map(([name, bytes]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(bytes),
  }));
  await page.setInputFiles("[data-action=open]", chosen);
  await state(page, "done");
  assert.deepEqual(await verdicts(page), {
    "bad.dat": "failed",
    [`${tag}.dat`]: "passed",
    [`${tag}.csv`]: "unverified",
    "../x.csv": "unverified",
  });
  assert.match((await texts(page, "[data-ignored]"))[0], /<img src=x>\.pdf/);
  const views = [
    ["bad.dat", "overview", ".finding-line"],
    ["../x.csv", "records", ".grid"],
    [`${tag}.dat`, "differences", ".grid"],
    [`${tag}.dat`, "layout", "[data-preview]"],
  ];
  for (const [file, tab, part] of views) {
    await show(page, file, tab);
    await page.locator(`.panel ${part}`, { hasText: tag }).first().waitFor();
    assert.equal(await page.locator("img").count(), 0);
  }
  assert((await report(page)).files.some(({ name }) => name === "../x.csv"));
  const tree = unzip(await download(page, "all"));
  assert.deepEqual(
    Object.keys(tree).filter((path) => /^\/|(^|\/)\.\.(\/|$)/.test(path)),
    [],
  );
  assert.equal(String(tree["files/%2E%2E/x.csv/csvcheck.txt"]).trim(), "rows=1 fields=2 bad=0");
  const paper = await page.context().newPage();
  await paper.setContent(String(tree["report.html"]));
  assert.equal(await paper.locator("img").count(), 0);
  assert((await paper.innerText("body")).includes(`${tag}.dat`));
});

test("the archive of a file that several workers share is the native host's, byte for byte", async (t) => {
  const [page, paths, archive] = [await open(t), orders(120_000), `archive/20260914/${NAME}.gz`];
  await page.setInputFiles("[data-action=open]", paths);
  await state(page, "done");
  const { tree } = native(read(dirname(paths[0])), "--outputs", "archive");
  assert((await download(page, archive)).equals(tree[archive]));
});
