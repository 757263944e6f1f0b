// Opens the built page in Chromium, from file:// and offline, and uses it as an operator does.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

export const PAGE = new URL("../../www/dist/index.html", import.meta.url).href;
const FIXTURES = fileURLToPath(new URL("../fixtures", import.meta.url));
const CYCLE = process.env.CYCLE ?? fileURLToPath(new URL("../../target/release/examples/cycle", import.meta.url));
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const program = (name) => execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();

const scratch = mkdtempSync(join(tmpdir(), "tallyline-"));
let browser;
after(async () => {
  await (await browser)?.close();
  rmSync(scratch, { recursive: true });
});

/** A new folder that holds these files, given by path. */
export function folder(files = {}) {
  const root = mkdtempSync(join(scratch, "drop-"));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
  return root;
}

/** Every file below a folder, by path. */
export function read(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(root, path))]));
}

export const fixture = (name) => read(join(FIXTURES, name));

export const some = (files, ...names) => Object.fromEntries(names.map((name) => [name, files[name]]));

/** A file's bytes with a text replaced, whatever their encoding. */
export function changed(bytes, from, to) {
  const text = bytes.toString("latin1");
  assert(text.includes(from), `no ${from} to replace`);
  return Buffer.from(text.replaceAll(from, to), "latin1");
}

/** The entries of a zip by name, as `unzip` reads them. */
export function unzip(bytes) {
  const zip = join(folder({ "tree.zip": bytes }), "tree.zip");
  const names = execFileSync("unzip", ["-Z1", zip], { encoding: "utf8" }).trimEnd().split("\n");
  return Object.fromEntries(names.sort().map((name) => [name, execFileSync("unzip", ["-p", zip, name])]));
}

/** The native host's exit status and tree for these files. */
export function native(files, ...options) {
  const out = folder();
  return { status: spawnSync(CYCLE, [folder(files), out, ...options]).status, tree: read(out) };
}

/** A page that is ready for a drop. The test fails if it logs an error or asks the network for anything. */
export async function open(test, { url = PAGE, init, ...options } = {}) {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
  browser ??= chromium.launch({ executablePath: program(process.env.CHROMIUM ?? "chromium"), args });
  const context = await (await browser).newContext({
    viewport: { width: 1280, height: 720 },
    offline: url === PAGE,
    ...options,
  });
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on(
    "request",
    (request) => !request.url().startsWith(url) && /^(http|ws)/.test(request.url()) && faults.push(request.url()),
  );
  page.faults = faults;
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (init) await page.addInitScript(init);
  await page.goto(url);
  await state(page, "idle");
  return page;
}

export const state = (page, name) =>
  page.waitForSelector(`body[data-state=${name}]`, { state: "attached", timeout: 60_000 });

/** Chooses these files with the file button, and waits for the verdicts. */
export async function drop(page, files) {
  const root = folder(files);
  await page.setInputFiles(
    "[data-action=open]",
    Object.keys(files).map((name) => join(root, name)),
  );
  await state(page, "done");
  return root;
}

export async function openSample(page, name) {
  if (await page.locator("[data-action=clear]").count()) await page.click("[data-action=clear]");
  await page.click(`[data-sample=${name}]`);
  await state(page, "done");
}

/** Waits until `look` gives `wanted`, and fails with the difference if it never does. */
export async function eventually(look, wanted) {
  const end = Date.now() + 20_000;
  let found = await look();
  while (!isDeepStrictEqual(found, wanted) && Date.now() < end) {
    await sleep(25);
    found = await look();
  }
  assert.deepEqual(found, wanted);
}

/** The text of each element that matches. */
export const texts = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent.trim()));

/** The texts of the cells of each row that matches. */
export const cells = (page, selector) =>
  page.$$eval(selector, (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim())));

export const report = async (page) => JSON.parse(await download(page, "report.json"));

export const verdicts = (page) =>
  page.$$eval("[data-file]", (rows) => Object.fromEntries(rows.map((row) => [row.dataset.file, row.dataset.verdict])));

/** Shows one tab of one file. */
export async function show(page, file, tab) {
  await page.locator(`[data-file=${JSON.stringify(file)}] .file`).click();
  await page.click(`[data-tab=${tab}]`);
}

/** The bytes that a click downloads. */
export async function clickToDownload(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(selector).click()]);
  return readFileSync(await download.path());
}

export const download = (page, path) => clickToDownload(page, `[data-download=${JSON.stringify(path)}]`);

/** Fails on any serious or critical fault that axe-core finds in the view on screen. */
export async function assertAccessible(page, view) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    grave.map(({ id, nodes }) => `${view}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}
