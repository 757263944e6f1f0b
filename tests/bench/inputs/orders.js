// The plain input: 65-byte EUC-KR orders in the layout of tests/fixtures/good, and the same orders in other forms.

import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../setup.js";
import { expected, generated } from "./cache.js";
import { BUYERS } from "./korean.js";
import { pick, Sink, shuffled } from "./sink.js";

export const LAYOUT = fs.readFileSync(path.join(ROOT, "tests/fixtures/good/layout.md"), "utf8");
export const COLUMNS = ["ORDER_NO", "ORDER_DATE", "BUYER", "ITEM", "UNITS", "AMOUNT"];
export const DAY = "20260914";

export const order = {
  number: (i) => 1041 + 7 * i,
  date: (i) => 20260901 + pick(i, 1, 14),
  buyer: (i) => BUYERS[pick(i, 2, BUYERS.length)],
  item: (i) => pick(i, 3, 10000),
  units: (i) => 1 + pick(i, 4, 60),
  amount: (i) => order.units(i) * 100 * (10 + pick(i, 5, 900)),
};

function writeFixed(out, count, { buyer = "legacy", terminator = "\n", damaged = false, first = 0 } = {}) {
  let total = 0;
  out.text(`H${DAY}SEOUL-03`, 64).end(terminator);
  for (let i = first; i < first + count; i++) {
    const amount = order.amount(i);
    total += amount;
    out.text("DA").digits(order.number(i), 9).digits(order.date(i), 8).bytes(order.buyer(i)[buyer]);
    out.text("IT-").digits(order.item(i), 4).text(" ").digits(order.units(i), 5);
    out.text(damaged ? "O" : "0").digits(amount, 11);
    out.end(terminator);
  }
  out.text("T").digits(count, 9).digits(total, 15).text("", 39).end(terminator);
  return { records: count, total };
}

function writeDelimited(out, i, mark, amount) {
  out.text("A").digits(order.number(i), 9).text(mark).digits(order.date(i), 8).text(mark);
  out.bytes(order.buyer(i).utf8).text(mark).text("IT-").digits(order.item(i), 4).text(mark);
  out.number(order.units(i)).text(mark).number(amount).end();
}

export const orders = generated("orders.dat", writeFixed);
export const ordersUtf8 = generated("utf8.dat", (out, count) => writeFixed(out, count, { buyer: "padded" }));
export const unterminated = generated("unterminated.dat", (out, count) => writeFixed(out, count, { terminator: "" }));
/** Every amount starts with the letter O. */
export const damaged = generated("damaged.dat", (out, count) => writeFixed(out, count, { damaged: true }));

export const parsedOrders = expected("parsed.txt", (out, count) => {
  for (let i = 0; i < count; i++) writeDelimited(out, i, "|", order.amount(i));
});

export const ordersTable = generated("orders.csv", (out, count) => {
  out.text(COLUMNS.join(",")).end();
  for (let i = 0; i < count; i++) writeDelimited(out, i, ",", order.amount(i));
  return { records: count };
});

/** The orders as a shuffled CSV, in which `changes` amounts (or all, if there are fewer) are 100 too high. */
export const ordersCsv = (changes) =>
  generated(`changed-${changes}.csv`, (out, count) => {
    const changed = Math.min(changes, count);
    out.text(COLUMNS.join(",")).end();
    const step = Math.floor(count / Math.max(changed, 1));
    for (const i of shuffled(count)) {
      writeDelimited(out, i, ",", order.amount(i) + (i % step === 0 && i / step < changed ? 100 : 0));
    }
    return { records: count, changed };
  });

/** The bytes of `files` different files of `records` orders each. */
export function smallFiles(files, records) {
  const made = [];
  const out = new Sink((chunk) => made.push(Buffer.from(chunk)));
  for (let i = 0; i < files; i++) {
    writeFixed(out, records, { first: i * records });
    out.flush();
  }
  return made;
}
