// Large files in the layout of tests/fixtures/good, written as a test needs them.
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fixture, folder, some } from "./support.js";

/** RECORDS makes the large tests smaller, for a build that is not optimised. */
export const RECORDS = Number(process.env.RECORDS ?? 4_000_000);
export const NAME = "ORDERS_20260914.dat";
export const RECORD_BYTES = 65;

const digits = (number, width) => String(number).padStart(width, "0");
export const orderNumber = (i) => `A${digits(i, 9)}`;
export const amountOf = (i) => 100 + ((i * 7919) % 90_000);

function write(path, head, count, line, tail = () => "") {
  const file = openSync(path, "w");
  writeSync(file, head);
  for (let first = 0; first < count; first += 10_000) {
    writeSync(file, Array.from({ length: Math.min(10_000, count - first) }, (_, at) => line(first + at)).join(""));
  }
  writeSync(file, tail());
  closeSync(file);
}

/**
 * The paths of a drop of `count` orders, of which order `i` is record `i + 2`. Order `damaged` has the letter O in its
 * amount. With `target`, there is a CSV in which every amount is one more, and a profile with a key.
 */
export function orders(count, { damaged, target } = {}) {
  const small = some(fixture("good"), "layout.md", "ORDERS_20260914.ok");
  if (target) small["tallyline.toml"] = '[reconcile]\nkey = ["ORDER_NO"]\n';
  const [root, names] = [folder(small), [...Object.keys(small), NAME]];
  let total = 0;
  const record = (i) => {
    total += amountOf(i);
    const amount = `${i === damaged ? "O" : "0"}${digits(amountOf(i), 11)}`;
    return `D${orderNumber(i)}20260914NORTHWIND           IT-0001 00001${amount}\n`;
  };
  const trailer = () => `${`T${digits(count, 9)}${digits(total, 15)}`.padEnd(64)}\n`;
  write(join(root, NAME), `${"H20260914SEOUL-03".padEnd(64)}\n`, count, record, trailer);
  if (target) {
    const row = (i) => `${orderNumber(i)},20260914,NORTHWIND,IT-0001,1,${amountOf(i) + 1}\n`;
    names.push("ORDERS_20260914.csv");
    write(join(root, names.at(-1)), "ORDER_NO,ORDER_DATE,BUYER,ITEM,UNITS,AMOUNT\n", count, row);
  }
  return names.map((name) => join(root, name));
}
