// What a row makes as well as the verdict, each as `{ kind, paths, check(file, count, path) }`. `check` may return goals.

import fs from "node:fs";
import { checkBytes, checkGzip, checkLines, checkQuery, checkSheet } from "./checks.js";
import { DATA, gzipped, REMITTANCE, SALES } from "./drops.js";
import { DAY, orders, ordersUtf8, parsedOrders } from "./inputs/orders.js";
import { remittance } from "./inputs/remittance.js";
import { fixedSales, sortedRecords } from "./inputs/sales.js";
import { checkOrders } from "./peers/sql.js";
import { atMost } from "./table.js";

const one = (kind, path, check) => ({ kind, paths: [path], check });
const exactly = (kind, path, wanted) => one(kind, path, (file, count) => checkBytes(file, wanted(count)));

export const PARSED = exactly("parsed", `files/${DATA}/parsed.txt`, parsedOrders);
export const UTF8 = exactly("utf8", `files/${DATA}/ORDERS_utf8.dat`, ordersUtf8);

export const ARCHIVE = one("archive", `archive/${DAY}/${DATA}.gz`, (file, count) => checkGzip(file, orders(count)));
export const SMALL_ARCHIVE = {
  ...ARCHIVE,
  async check(file, count) {
    await ARCHIVE.check(file, count);
    return [atMost("size against gzip -6", fs.statSync(file).size / gzipped(count).size, 1.1, "x")];
  },
};

export const differences = (changes) =>
  one("recon", `files/${DATA}/differences.csv`, (file, count) => checkLines(file, 1 + Math.min(changes, count)));

// What a profile asks for comes with any kind but `none`. `recon` adds nothing here, so both hosts do the same work.
export const FIXED = exactly("recon", `files/${SALES}/reformatted.dat`, fixedSales);
export const SORTED = exactly("recon", `files/${SALES}/reformatted.dat`, sortedRecords);
export const WRITTEN = exactly("recon", `files/ORDERS.csv/${DATA}`, orders);

export const PARQUET = one("parquet", `files/${DATA}/data.parquet`, (file, count) =>
  checkQuery(checkOrders(file), [count, orders(count).total]),
);
export const WORKBOOK = one("xlsx", `files/${DATA}/data.xlsx`, (file, count) =>
  checkSheet(file, [1 + count, orders(count).total]),
);

/** Each table of an 835, with a column of money and the cents that it must add up to. */
const REMITTANCE_TABLES = {
  payments: ["total_payment_amount", (facts) => facts.paid - facts.provider_adjusted],
  claims: ["payment_amount", (facts) => facts.paid],
  services: ["payment_amount", (facts) => facts.paid],
  adjustments: ["amount", (facts) => facts.adjusted],
  provider_adjustments: ["amount", (facts) => facts.provider_adjusted],
};

export const CLAIMS = {
  kind: "csv",
  paths: Object.keys(REMITTANCE_TABLES).map((table) => `files/${REMITTANCE}/${table}.csv`),
  check(file, count, path) {
    const [table, facts] = [path.match(/(\w+)\.csv$/)[1], remittance(count)];
    const [column, cents] = REMITTANCE_TABLES[table];
    const total = `sum(${column}::decimal(18, 2) * 100)::bigint`;
    checkQuery(`select count(*), ${total} from read_csv('${file}', all_varchar = true)`, [facts[table], cents(facts)]);
  },
};
