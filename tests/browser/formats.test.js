// The samples, and what nested formats add to the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cells, changed, drop, eventually, fixture, native, open, openSample, texts, verdicts } from "./support.js";

const REMITTANCE = "REMIT_20260914.835";

test("each sample opens with one click, and shows its groups' declared and computed figures", async (t) => {
  const page = await open(t);
  const samples = await page.$$eval("[data-sample]", (all) => all.map((button) => button.dataset.sample));
  assert.deepEqual(samples, ["good", "broken", "nacha", "aba", "zengin", "cnab240", "copybook", "x12"]);
  for (const sample of samples) {
    const { outcome, files } = JSON.parse(native(fixture(sample)).tree["report.json"]);
    assert.equal(outcome, sample === "broken" ? "failed" : "passed");
    await openSample(page, sample);
    assert.deepEqual(await verdicts(page), Object.fromEntries(files.map(({ name, verdict }) => [name, verdict])));
    const file = files.findLast(({ figures }) => figures.length > 0);
    await page.click(`[data-file="${file.name}"] .file`);
    const shown = await cells(page, "[data-figures] tbody tr");
    assert.deepEqual(
      shown.map(([, field, declared, computed]) => [field, declared.replaceAll(",", ""), computed.replaceAll(",", "")]),
      file.figures.map(({ field, declared = "", computed = "" }) => [field, declared, computed]),
    );
    for (const { group } of file.figures)
      assert(
        shown.some(([name]) => name.startsWith(group === "file" ? "Whole file" : group)),
        group,
      );
  }
});

test("a failure shows what was declared, what was found, and the bytes at fault", async (t) => {
  const page = await open(t);
  await openSample(page, "broken");
  assert.match((await texts(page, "[data-outcome]"))[0], /Failed.*ORDERS_20260916\.dat.*declares 24; the file has 21/);
  await eventually(
    () => page.$$eval(".finding [data-marked]", (all) => all.map((mark) => mark.dataset.marked)),
    ["2+9", "11+15"],
  );
});

test("the encoding is shown as a guess, and another one can be chosen", async (t) => {
  const page = await open(t);
  await openSample(page, "good");
  await page.click('[data-file="ORDERS_20260914.dat"] .file');
  assert.equal(await page.inputValue("[data-action=encoding]"), "EUC-KR");
  await page.getByText("guessed").waitFor();
  await page.selectOption("[data-action=encoding]", "UTF-8");
  await eventually(async () => (await verdicts(page))["ORDERS_20260914.dat"], "failed");
  await page.locator(".finding .bytes .bad").first().waitFor();
  await page.click("[data-action=discard]");
  await eventually(async () => (await verdicts(page))["ORDERS_20260914.dat"], "passed");
});

test("an 835's findings filter by level and rule, and lead to their bytes", async (t) => {
  const faults = [
    ["SE*44", "SE*45"],
    ["CAS*PR*1*150", "CAS*XX*1*150"],
    ["DTM*232*20260901", "DTM*232*20261301"],
    ["CAS*CO*197*95", "CAS*CO*197*94"],
  ];
  const page = await open(t);
  await drop(page, {
    [REMITTANCE]: faults.reduce((bytes, fault) => changed(bytes, ...fault), fixture("x12")[REMITTANCE]),
  });
  const rules = () => page.$$eval("[data-findings] [data-rule]", (all) => all.map((line) => line.dataset.rule).sort());
  assert.deepEqual(await rules(), ["bad-date", "claim-balance", "element-code", "service-balance", "trailer-count"]);
  await page.selectOption("[data-filter=level]", "2");
  await eventually(rules, ["bad-date", "element-code"]);
  await page.selectOption("[data-filter=rule]", "bad-date");
  await eventually(rules, ["bad-date"]);
  assert.match(
    (await texts(page, ".finding"))[0],
    /record 19 · interchange#1\/group#1\/transaction#1\/2000#1\/2100#1.*offset \d+.*SNIP 2/,
  );
  await page.click("[data-action=show-finding]");
  await page.locator('[data-selection="19"] [data-rule=bad-date]').waitFor();
  assert.match((await texts(page, ".inspector .line"))[0], /DTM\*232\*20261301/);
});

test("an 835's tables are in the viewer", async (t) => {
  const page = await open(t);
  await openSample(page, "x12");
  await page.click("[data-tab=records]");
  const tables = ["payments (1)", "claims (4)", "services (4)", "adjustments (8)", "provider_adjustments (2)"];
  await eventually(() => texts(page, "[data-action=table] option"), tables);
  await page.selectOption("[data-action=table]", { label: "services (4)" });
  await eventually(
    async () => (await cells(page, ".grid [data-record]")).map(([record]) => record),
    ["21", "27", "33", "38"],
  );
  assert.match((await texts(page, '[data-record="33"]'))[0], /29881.*1500\.00.*1230\.00/);
});
