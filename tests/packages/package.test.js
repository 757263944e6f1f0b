// Runs where the npm package is installed. FIXTURES holds the drops, and EXPECTED what the native host made of `good`.

import assert from "node:assert/strict";
import { createReadStream, openAsBlob, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check } from "tallyline";

const { FIXTURES, EXPECTED } = process.env;
const drop = (folder, open) =>
  Promise.all(
    readdirSync(join(FIXTURES, folder)).map(async (name) => [name, await open(join(FIXTURES, folder, name))]),
  );

for (const open of [readFileSync, openAsBlob, createReadStream]) {
  test(`a drop from ${open.name} gives the bytes that the native host does`, async () => {
    const checked = await check(await drop("good", open));
    const tree = await checked.outputs(["parsed", "recon", "parquet", "xlsx"]);
    assert.deepEqual([checked.accepted, checked.report.outcome], [true, "passed"]);
    assert.ok(tree.has("files/ORDERS_20260914.dat/data.parquet"));
    for (const [path, blob] of tree) {
      assert.ok(readFileSync(join(EXPECTED, path)).equals(Buffer.from(await blob.arrayBuffer())), path);
    }
    await checked.close();
  });
}

test("a bad file is a result, and gives no table", async () => {
  const checked = await check({ "era.835": readFileSync(join(FIXTURES, "x12/REMIT_20260914.835")).subarray(0, 500) });
  assert.deepEqual([checked.status, checked.report.files[0].findings[0].rule], [1, "trailer-missing"]);
  await assert.rejects(checked.output("files/era.835/claims.parquet"), /no output/);
});

test("outputs of a file of several jobs can be asked for at once", async () => {
  const checked = await check({ "a.csv": ["id,n\n", "1234567,7654321\n".repeat(200_000)], "a.ctl": "count=200000" });
  const [csv, counts] = await Promise.all(
    ["rows.csv", "csvcheck.txt"].map((name) => checked.output(`files/a.csv/${name}`)),
  );
  assert.ok((await csv.text()).endsWith("\n200000,200001,1234567,7654321\n"));
  assert.equal(await counts.text(), "rows=200000 fields=2 bad=0\n");
});
