// Comma-separated sales in no order, with about four to a customer, and what DFSORT statements must make of them.

import { expected, generated } from "./cache.js";
import { order } from "./orders.js";
import { pick, Sink } from "./sink.js";

export const TO_FIXED = `  OPTION COPY
  OUTREC PARSE=(%01=(ENDBEFR=C',',FIXLEN=8),
                %02=(ENDBEFR=C',',FIXLEN=10),
                %03=(ENDBEFR=C',',FIXLEN=20),
                %04=(ENDBEFR=C',',FIXLEN=8),
                %05=(ENDBEFR=C',',FIXLEN=5),
                %06=(ENDBEFR=C',',FIXLEN=12)),
         BUILD=(C'D',%01,%02,%03,%04,
                %05,UFF,TO=ZD,LENGTH=5,%06,UFF,TO=ZD,LENGTH=12)
`;
export const BY_CUSTOMER = "  SORT FIELDS=(10,10,CH,A)\n";

const customer = (i, count) => pick(i, 6, Math.ceil(count / 4));

/** Writes a sale without its line end, and gives its length. */
function writeSale(out, i, count) {
  const start = out.at;
  out.digits(order.date(i), 8).text(",C").digits(customer(i, count), 9).text(",").bytes(order.buyer(i).utf8);
  out.text(",P").digits(order.item(i), 5).text(",").number(order.units(i)).text(",").number(order.amount(i));
  return out.at - start;
}

export const sales = generated("sales.txt", (out, count) => {
  for (let i = 0; i < count; i++) {
    writeSale(out, i, count);
    out.end();
  }
  return { records: count };
});

export const fixedSales = expected("sales.dat", (out, count) => {
  for (let i = 0; i < count; i++) {
    const { utf8 } = order.buyer(i);
    out.text("D").digits(order.date(i), 8).text("C").digits(customer(i, count), 9).bytes(utf8);
    out
      .text("", 20 - utf8.length)
      .text("P")
      .digits(order.item(i), 5)
      .text("  ");
    out.digits(order.units(i), 5).digits(order.amount(i), 12).end();
  }
});

function longest(count) {
  let most = 0;
  for (let i = 0, scratch = new Sink(); i < count; i++, scratch.at = 0) {
    most = Math.max(most, writeSale(scratch, i, count));
  }
  return most;
}

/** Each customer's sales stay in their order. */
function writeSorted(out, count, width) {
  const places = Float64Array.from({ length: count }, (_, i) => customer(i, count) * count + i).sort();
  for (const place of places) out.text("", width - writeSale(out, place % count, count)).end();
}

export const sortedLines = expected("sorted.txt", (out, count) => writeSorted(out, count, 0));
/** DFSORT's records are all as long as the longest line. */
export const sortedRecords = expected("sorted.dat", (out, count) => writeSorted(out, count, longest(count)));
