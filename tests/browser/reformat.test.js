// The reformat tab: DFSORT statements beside their preview, and writing an interface file with no profile typed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { SORTED, toSort } from "./sales.js";
import { assertAccessible, download, drop, fixture, folder, native, open, show, state, verdicts } from "./support.js";

const STOCK = fixture("reformat");
const REFUNDS = fixture("reformat-write");
const BOX = "[data-edit=statements]";
const REFORMATTED = "files/stock.csv/reformatted.dat";

const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
const records = (page, side) => page.locator(`[data-${side}] [data-from] .line`).allTextContents();
const offered = (page, name) => shows(page, "[data-products] button", name);

async function opened(t, files, name, options) {
  const page = await open(t, options);
  await drop(page, files);
  await show(page, name, "reformat");
  return page;
}

test("statements are tried as they are typed, and give the native host's bytes", async (t) => {
  const page = await opened(t, { "stock.csv": STOCK["stock.csv"] }, "stock.csv");
  const text = STOCK["stock.sort"].toString();
  await page.fill(BOX, text.replace("SKIPREC", "SKIPRECS"));
  await shows(page, "[data-underlined]", /^SKIPRECS$/);
  assert(await page.isDisabled("[data-action=reformat]"));
  assert.equal((await records(page, "before"))[2], "B02,Hinge,48,12.90");
  assert.deepEqual(await records(page, "after"), []);

  await page.press("[data-action=show-fault]", "Enter");
  await page.keyboard.type("SKIPREC");
  await shows(page, "[data-after]", "Hinge");
  const wanted = native(STOCK).tree[REFORMATTED];
  assert.deepEqual(await records(page, "after"), wanted.toString().replaceAll(" ", "·").trimEnd().split("\n"));
  assert.equal(await page.locator("[data-underlined]").count(), 0);

  await page.click("[data-tab=overview]");
  await page.click("[data-tab=reformat]");
  await page.press(BOX, "Control+Enter");
  await offered(page, "reformatted.dat");
  assert.deepEqual(await download(page, REFORMATTED), wanted);

  await page.press(BOX, "Control+Enter");
  await page.fill(BOX, `${text}* typed while it ran`);
  await page.click("[data-action=stop-reformatting]");
  await page.waitForSelector("[data-action=stop-reformatting]", { state: "detached" });
  assert.equal(await page.locator(`[data-download="${REFORMATTED}"]`).count(), 0);
  assert.equal(await page.inputValue(BOX), `${text}* typed while it ran`);
});

test("a value that would be cut shows at once, and fails the file unless cutting is allowed", async (t) => {
  const page = await opened(t, STOCK, "stock.csv");
  await offered(page, "reformatted.dat");
  await page.fill(BOX, (await page.inputValue(BOX)).replace("FIXLEN=16", "FIXLEN=9"));
  await page.waitForSelector(".panel [data-rule=value-cut]");
  await page.waitForSelector("[data-unapplied]");
  assert.equal(await page.locator("[data-products] button").count(), 0);
  await page.click("[data-action=reformat]");
  await page.waitForSelector("[data-verdict=failed]");
  assert.equal(await page.locator(`[data-download="${REFORMATTED}"]`).count(), 0);

  await page.selectOption("[data-key=allow_cut]", "true");
  await page.click("[data-action=reformat]");
  await offered(page, "reformatted.dat");
  assert.match((await download(page, REFORMATTED)).toString(), /^A17 Washer, {7}01200/m);
});

test("statements are generated from a CSV's columns, in the bytes of the chosen encoding", async (t) => {
  const page = await opened(t, { "stock.csv": "item,name,units\nA17,경첩,1200\nB2,Pin,48\n" }, "stock.csv");
  await page.selectOption("[data-key=encoding]", "EUC-KR");
  await page.click("[data-action=generate]");
  await shows(page, "[data-after]", "11 bytes each");
  await page.click("[data-action=reformat]");
  await offered(page, "reformatted.dat");
  assert.equal(new TextDecoder("euc-kr").decode(await download(page, REFORMATTED)), "A17경첩1200\nB2 Pin 0048\n");
});

test("dropped statements that are invalid are mended in the page, and others opened", async (t) => {
  const files = {
    "in.txt": "b2\na1\n",
    "stock.sort": " SORT FIELD=(1,1,CH,A)",
    "tallyline.toml": STOCK["tallyline.toml"],
  };
  const page = await opened(t, files, "in.txt");
  assert.deepEqual(await verdicts(page), { "in.txt": "waiting" });
  await shows(page, "[data-underlined]", /^FIELD$/);
  await page.fill(BOX, " SORT FIELDS=(1,1,CH,A)");
  await page.click("[data-action=reformat]");
  await offered(page, "reformatted.dat");
  assert.equal((await download(page, "files/in.txt/reformatted.dat")).toString(), "a1\nb2\n");

  const split = " OPTION COPY\n OUTFIL FNAMES=A,INCLUDE=(1,1,CH,EQ,C'a')\n OUTFIL FNAMES=REST,SAVE\n";
  await page.setInputFiles("[data-action=open-statements]", join(folder({ "split.txt": split }), "split.txt"));
  await offered(page, "REST.dat");
  assert.equal(await page.inputValue(BOX), split);
  await page.selectOption("[data-action=output]", "REST.dat");
  assert.deepEqual(await records(page, "after"), ["b2"]);
});

test("a file is written from a CSV and a layout, and passes when it is dropped back in", async (t) => {
  const page = await opened(t, { "REFUNDS.csv": REFUNDS["REFUNDS.csv"] }, "REFUNDS.csv");
  await page.click("[data-way=layout]");
  await page.setInputFiles("[data-action=open-layout]", join(folder({ "spec.md": REFUNDS["layout.md"] }), "spec.md"));
  await page.waitForSelector(".panel [data-rule=value-missing]");
  assert.equal(await page.locator("[data-products] button").count(), 0);
  await page.selectOption("[data-key=encoding]", "EUC-KR");
  await page.selectOption("[data-key=control]", "true");
  await page.focus("[data-header=RUN_DT]");
  await page.keyboard.type("2026-09-30");
  await page.keyboard.press("Tab");
  await page.keyboard.type("SEOUL", { delay: 120 });
  await page.click("[data-action=write]");
  await offered(page, "REFUNDS.ctl");
  await state(page, "done");

  const written = { "layout.md": REFUNDS["layout.md"] };
  for (const name of ["REFUNDS.dat", "REFUNDS.ctl", "REFUNDS.ok"])
    written[name] = await download(page, `files/REFUNDS.csv/${name}`);
  assert.deepEqual(written["REFUNDS.dat"], native(REFUNDS).tree["files/REFUNDS.csv/REFUNDS.dat"]);
  await page.click("[data-action=clear]");
  await drop(page, written);
  assert.deepEqual(await verdicts(page), { "REFUNDS.dat": "passed" });
});

test("a nested file is written back from its tables, as CSV or as workbooks", async (t) => {
  const good = fixture("good");
  for (const kind of ["csv", "xlsx"]) {
    const { tree } = native(good, "--outputs", kind);
    const table = (name) => [`${name}.${kind}`, tree[`files/ORDERS_20260914.dat/${name}.${kind}`]];
    const tables = Object.fromEntries(["header", "data", "trailer"].map(table));
    const page = await opened(t, { ...tables, "layout.md": good["layout.md"] }, `data.${kind}`);
    await page.click("[data-way=layout]");
    await page.click("[data-action=write]");
    await page.selectOption("[data-key=encoding]", "EUC-KR");
    await page.check("[data-action=every-table]");
    await offered(page, "data.dat");
    assert.deepEqual(await download(page, `files/data.${kind}/data.dat`), good["ORDERS_20260914.dat"]);
  }
});

for (const options of [
  { colorScheme: "light", locale: "en-US" },
  { colorScheme: "dark", locale: "ko-KR" },
]) {
  test(`both views are accessible: ${options.colorScheme}, ${options.locale}`, async (t) => {
    const page = await opened(t, STOCK, "stock.csv", options);
    await shows(page, "[data-after]", "Hinge");
    await assertAccessible(page, "statements");
    await page.fill(BOX, " OPTION COPPY");
    await page.waitForSelector("[data-underlined]");
    await assertAccessible(page, "a fault");
    await page.click("[data-action=clear]");
    await drop(page, REFUNDS);
    await show(page, "REFUNDS.csv", "reformat");
    await offered(page, "REFUNDS.dat");
    assert.equal(await page.inputValue("[data-header=BRANCH]"), "SEOUL");
    await assertAccessible(page, "writing");
  });
}

for (const [name, count, width] of [
  ["that the workers hold", 450_000, 81],
  ["too large for the workers to hold", 60_000, 10_000],
]) {
  test(`a sort ${name} is whole and stable`, async (t) => {
    const [page, { files, sorted }] = [await open(t), toSort(count, width)];
    await drop(page, files);
    assert(sorted.equals(await download(page, SORTED)));
  });
}
