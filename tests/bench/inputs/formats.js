// A NACHA file, and EBCDIC records with packed decimals under a copybook.

import { generated } from "./cache.js";
import { pick } from "./sink.js";

const PAYEES = ["ANN WALKER", "JOSE RIVERA", "MEI LIN", "SAMUEL OKAFOR", "PRIYA NAIR", "TOM BECKER", "EVA NOVAK"];
const BATCH_ENTRIES = 500;
const [COMPANY, ORIGIN] = ["1234567890", "07640125"];

const BANKS = Array.from({ length: 1000 }, (_, i) => {
  const number = 1000000 + pick(i, 1, 31000000);
  const digits = String(number).padStart(8, "0");
  const weighed = [...digits].reduce((sum, digit, at) => sum + Number(digit) * [3, 7, 1][at % 3], 0);
  return { number, routing: digits + ((10 - (weighed % 10)) % 10) };
});

function writeBatch(out, batch, first, count) {
  const sums = { hash: 0, debits: 0, credits: 0 };
  out.text("5200").text("NORTHWIND", 36).text(`${COMPANY}PPD`).text("PAYROLL", 16).text("260915   1");
  out.text(ORIGIN).digits(batch, 7).end();
  for (let i = first; i < first + count; i++) {
    const [bank, cents, debit] = [BANKS[pick(i, 2, BANKS.length)], 1 + pick(i, 3, 200000), i % 4 === 0];
    sums.hash += bank.number;
    sums[debit ? "debits" : "credits"] += cents;
    out
      .text(debit ? "627" : "622")
      .text(bank.routing)
      .digits(pick(i, 4, 1e9), 9)
      .text("", 8)
      .digits(cents, 10);
    out
      .text("ID")
      .digits(i, 9)
      .text("", 4)
      .text(PAYEES[pick(i, 5, PAYEES.length)], 24);
    out
      .text("0")
      .text(ORIGIN)
      .digits(i + 1, 7)
      .end();
  }
  out
    .text("8200")
    .digits(count, 6)
    .digits(sums.hash % 1e10, 10)
    .digits(sums.debits, 12)
    .digits(sums.credits, 12);
  out.text(COMPANY, 35).text(ORIGIN).digits(batch, 7).end();
  return sums;
}

export const nacha = generated("payroll.ach", (out, count) => {
  const [batches, sums] = [Math.ceil(count / BATCH_ENTRIES), { hash: 0, debits: 0, credits: 0 }];
  out.text(`101 ${ORIGIN}1${COMPANY}2609140600A094101`).text("FIRST BANK", 23).text("NORTHWIND", 31).end();
  for (let batch = 0; batch < batches; batch++) {
    const first = batch * BATCH_ENTRIES;
    const ofBatch = writeBatch(out, batch + 1, first, Math.min(BATCH_ENTRIES, count - first));
    for (const name in sums) sums[name] += ofBatch[name];
  }
  const lines = count + 2 * batches + 2;
  out
    .text("9")
    .digits(batches, 6)
    .digits(Math.ceil(lines / 10), 6)
    .digits(count, 8)
    .digits(sums.hash % 1e10, 10);
  out.digits(sums.debits, 12).digits(sums.credits, 12).text("", 39).end();
  for (let line = lines; line % 10; line++) out.text("9".repeat(94)).end();
  return { records: count };
});

export const COPYBOOK = `       01  PAYMENT.
           05  PAY-ID     PIC 9(9).
           05  PAYEE      PIC X(20).
           05  PAY-DATE   PIC 9(8) COMP-3.
           05  GROSS      PIC S9(11)V99 COMP-3.
           05  TAX        PIC S9(11)V99 COMP-3.
           05  BALANCE    PIC S9(13)V99 COMP-3.
           05  RATE       PIC S9(3)V9(4) COMP-3.
           05  UNITS      PIC S9(9) COMP.
`;

/** Capital letters and spaces, in code page 037. */
const EBCDIC = new Map(
  Object.entries({ " ": 0x40, ABCDEFGHI: 0xc1, JKLMNOPQR: 0xd1, STUVWXYZ: 0xe2 }).flatMap(([letters, first]) =>
    [...letters].map((letter, at) => [letter, first + at]),
  ),
);
const EBCDIC_PAYEES = PAYEES.map((name) => Buffer.from([...name.padEnd(20)].map((letter) => EBCDIC.get(letter))));

function writePacked(out, value, width, sign = value < 0 ? 0xd : 0xc) {
  let rest = Math.abs(value);
  out.buffer[out.at + width - 1] = ((rest % 10) << 4) | sign;
  rest = (rest / 10) | 0;
  for (let at = width - 2; at >= 0; at--, rest = (rest / 100) | 0) {
    out.buffer[out.at + at] = ((((rest % 100) / 10) | 0) << 4) | (rest % 10);
  }
  out.at += width;
}

export const packed = generated("packed.dat", (out, count) => {
  let cents = 0;
  for (let i = 0; i < count; i++) {
    const gross = pick(i, 1, 5000000);
    cents += gross;
    out.digits(i + 1, 9);
    for (let at = out.at - 9; at < out.at; at++) out.buffer[at] |= 0xf0;
    out.bytes(EBCDIC_PAYEES[pick(i, 2, PAYEES.length)]);
    writePacked(out, 20260901 + pick(i, 3, 14), 5, 0xf);
    writePacked(out, gross, 7);
    writePacked(out, gross >> 2, 7);
    writePacked(out, pick(i, 4, 1e9) - 2e8, 8);
    writePacked(out, pick(i, 5, 200000), 4);
    out
      .byte(0)
      .byte(0)
      .byte(pick(i, 6, 40))
      .byte(pick(i, 7, 256))
      .end("");
  }
  return { records: count, total: `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, "0")}` };
});
