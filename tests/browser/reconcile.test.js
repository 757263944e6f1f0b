import assert from "node:assert/strict";
import { test } from "node:test";
import { amountOf, NAME, orderNumber, orders, RECORDS } from "./orders.js";
import {
  cells,
  changed,
  download,
  drop,
  eventually,
  fixture,
  native,
  open,
  report,
  show,
  some,
  state,
  texts,
} from "./support.js";

const [SOURCE, TARGET] = ["ORDERS_20260915.dat", "ORDERS_20260915.csv"];
const keyless = some(fixture("broken"), "layout.md", SOURCE, "ORDERS_20260915.ok", TARGET);
const keyed = { ...keyless, ...some(fixture("broken"), "tallyline.toml") };

const rows = (page) => cells(page, ".grid [aria-selected]");
const kinds = async (page) => (await rows(page)).map(([kind]) => kind);
const reconciliation = ({ files }) => files.find((file) => file.reconciliation).reconciliation;
const natively = (files) => reconciliation(JSON.parse(native(files).tree["report.json"]));

async function differences(t, files, source = SOURCE) {
  const page = await open(t);
  await drop(page, files);
  await show(page, source, "differences");
  return page;
}

test("the figures, the gap and the differences are those of the native host", async (t) => {
  const [page, { tree }] = [await differences(t, keyed), native(keyed)];
  const plain = (text) => text.replace(/[,✓≠ ]/g, "");
  const figures = (await cells(page, "[data-recon] tbody tr")).map((row) => row.slice(1).map(plain));
  const recon = String(tree[`files/${SOURCE}/recon.csv`]).trim().split("\n").slice(1);
  assert.deepEqual(
    figures,
    recon.map((line) => line.split(",").slice(1)),
  );
  const [missing, extra, changes, total] = (await texts(page, "[data-gap] b")).map((text) =>
    BigInt(text.replace(/[,()]/g, "")),
  );
  assert.deepEqual([missing + extra + changes, String(total)], [total, figures[1][2]]);
  const listed = String(tree[`files/${SOURCE}/differences.csv`]).trim().split("\n").slice(1);
  const places = async () =>
    (await rows(page)).map(([kind, source, target]) => `${kind.slice(2).toLowerCase()},${source},${target}`);
  await eventually(
    places,
    listed.map((line) => line.split(",").slice(0, 3).join()),
  );
  assert.deepEqual(await texts(page, ".grid .changed"), ["219600 → 220500"]);
  await page.locator(".panel [data-rule=loaded-twice]").waitFor();
});

test("differences filter by kind and by column", async (t) => {
  const page = await differences(t, { ...keyed, [TARGET]: changed(keyed[TARGET], "IT-5305", "IT-0000") });
  await eventually(async () => (await kinds(page)).sort(), ["+ Extra", "− Missing", "≠ Changed", "≠ Changed"]);
  await page.click("[data-kind=missing]");
  await eventually(() => kinds(page), ["− Missing"]);
  await page.click("[data-kind=changed]");
  await eventually(() => kinds(page), ["≠ Changed", "≠ Changed"]);
  await page.selectOption("[data-filter=column]", { label: "ITEM (1)" });
  await eventually(() => texts(page, ".grid .changed"), ["IT-5305 → IT-0000"]);
});

test("a key is proposed from the data, and pairs the changes", async (t) => {
  const page = await differences(t, keyless);
  await eventually(() => texts(page, "[data-kind]"), ["All 4", "Missing 2", "Extra 2", "Changed 0"]);
  await eventually(() => texts(page, "[data-action=use-key]"), ["Use ORDER_NO as the key"]);
  await page.click("[data-action=use-key]");
  await state(page, "done");
  assert.deepEqual(reconciliation(await report(page)), natively(keyed));
});

test("the key, the amount and the pairs are chosen in the page", async (t) => {
  const files = {
    "ledger.csv": "id,net,memo\n001,10.50,a\n002,20.00,b\n003,5,c\n",
    "bank.csv": "Reference,Paid\n003,5.00\n002,21\n001,10.5\n",
    "tallyline.toml": '[reconcile]\nsource = "ledger.csv"\ntarget = "bank.csv"\n',
  };
  const page = await differences(t, files, "ledger.csv");
  await page.locator(".panel [data-rule=column-missing]").first().waitFor();
  await page.click("[data-action=pairing]");
  await page.getByLabel("id: target column").selectOption("=Reference");
  await page.getByLabel("net: target column").selectOption("=Paid");
  await page.getByLabel("memo: target column").selectOption("=");
  await page.getByLabel("id: key").check();
  await page.getByLabel("net: amount").check();
  await state(page, "done");
  await page.click("[data-action=pairing]");
  await eventually(() => texts(page, ".grid .changed"), ["20.00 → 21.00"]);
  const settings = 'key = ["id"]\namount = "net"\nignore = ["memo"]\ncolumns = { id = "Reference", net = "Paid" }\n';
  const wanted = { ...files, "tallyline.toml": files["tallyline.toml"] + settings };
  assert.deepEqual(reconciliation(await report(page)), natively(wanted));
  const path = "files/ledger.csv/differences.csv";
  assert.deepEqual(await download(page, path), native(wanted).tree[path]);
  assert.match((await texts(page, ".facts.stacked"))[0], /id = Reference, net = Paid.*Ignoredmemo/);
});

test("a million differences scroll to any place, and a wheel moves them by a few rows", async (t) => {
  const [page, count] = [await open(t), RECORDS / 4];
  await page.setInputFiles("[data-action=open]", orders(count, { target: true }));
  await state(page, "done");
  await show(page, NAME, "differences");
  const grid = page.locator(`.grid[aria-rowcount="${count + 1}"]`);
  const first = async () =>
    Number(await page.locator(".grid [aria-selected][data-record]").first().getAttribute("aria-rowindex"));
  await grid.evaluate((frame) => frame.scrollTo(0, frame.scrollHeight / 2));
  await eventually(async () => Math.round((100 * (await first())) / count), 50);
  const before = await first();
  await grid.hover();
  await page.mouse.wheel(0, 120);
  await eventually(first, before + 5);
  await grid.evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await page.locator(`[aria-rowindex="${count + 1}"][data-record]`).waitFor();
  const drawn = await rows(page);
  assert(drawn.length < 40);
  for (const [, source, , number, ...rest] of drawn) {
    assert.deepEqual(
      [number, rest.at(-1)],
      [orderNumber(source - 2), `${amountOf(source - 2)} → ${amountOf(source - 2) + 1}`],
    );
  }
});
