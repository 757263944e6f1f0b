// The native host's peers, each as `{ name, run(count) }`. `run` checks the answer and gives `{ seconds, memory }`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { checkBytes, checkGzip, checkQuery } from "../checks.js";
import { orders, ordersCsv, ordersUtf8, parsedOrders } from "../inputs/orders.js";
import { remittance } from "../inputs/remittance.js";
import { fixedSales, sales, sortedLines } from "../inputs/sales.js";
import { emptyFolder, HERE, program, python, remove } from "../setup.js";
import { best, RUNS, SHORT_SECONDS, timeProcess } from "../timing.js";
import * as sql from "./sql.js";

/** Runs a job of peers.py, which times itself. */
function inPython(job, args, wanted = null) {
  const ran = timeProcess(python(), [path.join(HERE, "peers/peers.py"), job, RUNS, SHORT_SECONDS, ...args]);
  const { seconds, answer } = JSON.parse(ran.stdout);
  assert.deepEqual(answer, wanted);
  return { seconds, memory: ran.memory };
}

/** Gives `make` the path of a file to write, then checks that file and removes it. */
async function writing(make, check) {
  const file = path.join(emptyFolder("out"), "output");
  const result = await make(file);
  await check(file);
  remove(file);
  return result;
}

/** A program that writes its answer to standard output. */
const command = (name, args, check, env) => ({
  name,
  run(count) {
    const [found, given] = [program(name), args(count)];
    return writing(
      (into) => best(() => timeProcess(found, given, { into, env })),
      (file) => check(file, count),
    );
  },
});

export const polarsVerify = {
  name: "Polars",
  run: (count) => inPython("polars.verify", [ordersUtf8(count).path], [count, orders(count).total]),
};

export const polarsParse = {
  name: "Polars",
  run: (count) =>
    writing(
      (file) => inPython("polars.parse", [ordersUtf8(count).path, file]),
      (file) => checkBytes(file, parsedOrders(count)),
    ),
};

export const polarsParquet = {
  name: "Polars",
  run: (count) =>
    writing(
      (file) => inPython("polars.parquet", [ordersUtf8(count).path, file]),
      (file) => checkQuery(sql.checkOrders(file), [count, orders(count).total]),
    ),
};

export const polarsReconcile = (changes) => ({
  name: "Polars",
  run(count) {
    const target = ordersCsv(changes)(count);
    return inPython("polars.reconcile", [ordersUtf8(count).path, target.path], [0, 0, target.changed]);
  },
});

export const duckdbCsv = (file) => ({
  name: "DuckDB",
  run: (count) => inPython("duckdb.query", [sql.checkCsv(file(count).path)], [count]),
});

export const pigz = command(
  "pigz",
  (count) => ["-6", "--stdout", orders(count).path],
  (file, count) => checkGzip(file, orders(count)),
);

export const iconv = command(
  "iconv",
  (count) => ["-f", "CP949", "-t", "UTF-8", orders(count).path],
  (file, count) => checkBytes(file, ordersUtf8(count)),
);

export const mawk = command(
  "mawk",
  (count) => ['/^D/ { n++; total += substr($0, 53) } END { printf "%.0f %.0f", n, total }', orders(count).path],
  (file, count) => assert.equal(fs.readFileSync(file, "utf8"), `${count} ${orders(count).total}`),
);

export const mawkToFixed = command(
  "mawk",
  (count) => ["-F,", '{ printf "D%-8s%-10s%-20s%-8s%05d%012d\\n", $1, $2, $3, $4, $5, $6 }', sales(count).path],
  (file, count) => checkBytes(file, fixedSales(count)),
);

export const sort = command(
  "sort",
  (count) => ["-s", "-t", "|", "-k1.10,1.19", sales(count).path],
  (file, count) => checkBytes(file, sortedLines(count)),
  { ...process.env, LC_ALL: "C" },
);

export const oxedi = {
  name: "oxedi",
  run(count) {
    const file = remittance(count);
    return inPython("oxedi.parse", [file.path], [count, file.paid - file.provider_adjusted]);
  },
};
