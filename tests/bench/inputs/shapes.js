// Fixed-length files of other shapes than the plain one, each as `{ layout, file(count) }`.

import { generated } from "./cache.js";
import { SYLLABLES } from "./korean.js";
import { DAY, order } from "./orders.js";
import { pick } from "./sink.js";

/** Each field is `[name, length, type, write(out, index)]`. The trailer counts the records and totals AMOUNT. */
function shape(name, fields) {
  const length = fields.reduce((sum, field) => sum + field[1], 1);
  const table = (heading, rows) => {
    const spare = rows.reduce((left, row) => left - row[1], length - 1);
    const all = [["REC_TYPE", 1, "CHAR"], ...rows, ...(spare ? [["FILLER", spare, "CHAR"]] : [])];
    const lines = all.map(([field, width, type, check = ""]) => `| ${field} | ${width} | ${type} | ${check} |\n`);
    return `## ${heading}\n\n| field | length | type | check |\n|---|---|---|---|\n${lines.join("")}\n`;
  };
  const data = fields.map((field) => field.slice(0, 3));
  const trailer = [
    ["RECORDS", 8, "NUM", "count(D)"],
    ["TOTAL", 11, "NUM", "sum(D.AMOUNT)"],
  ];
  const layout = table("Header (H)", [["DAY", 8, "DATE"]]) + table("Data (D)", data) + table("Trailer (T)", trailer);
  const file = generated(name, (out, count) => {
    let total = 0;
    out.text(`H${DAY}`, length).end();
    for (let i = 0; i < count; i++) {
      out.text("D");
      for (const field of fields) field[3](out, i);
      out.end();
      total += amount(i);
    }
    out
      .text("T")
      .digits(count, 8)
      .digits(total, 11)
      .text("", length - 20)
      .end();
    return { records: count };
  });
  return { layout, file };
}

/** Small, so that the total fits in a trailer of 20 bytes. */
const amount = (i) => pick(i, 6, 10000);
const AMOUNT = ["AMOUNT", 9, "NUM", (out, i) => out.digits(amount(i), 9)];
const ID = ["ID", 10, "CHAR", (out, i) => out.text("A").digits(order.number(i), 9)];

export const narrow = shape("narrow.dat", [ID, AMOUNT]);

/** 4,000 bytes in 322 fields. */
export const broad = shape("broad.dat", [
  ID,
  AMOUNT,
  ...Array.from({ length: 79 }, (_, at) => [
    [`DAY_${at}`, 8, "DATE", (out, i) => out.digits(order.date(i * 79 + at), 8)],
    [`BUYER_${at}`, 20, "CHAR", (out, i) => out.bytes(order.buyer(i * 79 + at).legacy)],
    [
      `ITEM_${at}`,
      10,
      "CHAR",
      (out, i) =>
        out
          .text("IT-")
          .digits(order.item(i * 79 + at), 4)
          .text("", 3),
    ],
    [`PRICE_${at}`, 12, "NUM", (out, i) => out.digits(order.amount(i * 79 + at), 12)],
  ]).flat(),
  ["NOTE", 30, "CHAR", (out) => out.text("NONE", 30)],
]);

/** Text fields full of Korean to their last byte. */
export const korean = shape("korean.dat", [
  ...["NAME", "STREET", "NOTE"].map((name, at) => [
    name,
    18,
    "CHAR",
    (out, i) => {
      for (let n = 0; n < 9; n++) out.bytes(SYLLABLES[pick(i, 10 + at * 9 + n, SYLLABLES.length)].legacy);
    },
  ]),
  AMOUNT,
]);
