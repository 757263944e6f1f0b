// Drops, each a function from a count of records to `{ files, bytes, want }`: the files by name, the bytes that
// speed is measured by, and what report.json must say of each data file.

import { execFileSync } from "node:child_process";
import { derived } from "./inputs/cache.js";
import { COPYBOOK, nacha, packed } from "./inputs/formats.js";
import { DAY, damaged, LAYOUT, orders, ordersCsv, ordersTable, smallFiles } from "./inputs/orders.js";
import { remittance } from "./inputs/remittance.js";
import { sales } from "./inputs/sales.js";

export const DATA = "ORDERS.dat";
export const SALES = "in.txt";
export const REMITTANCE = "REMIT.835";

/** One data file that must pass, beside `others`. */
export const single = (name, file, others = {}, want = {}) => ({
  files: { [name]: file, ...others },
  bytes: file.expanded ?? file.size,
  want: { [name]: { verdict: "passed", records: file.records, ...want } },
});

/** A fixed-length file with its layout and flag. The encoding is left to be guessed. */
export const flagged =
  ({ file, layout = LAYOUT, name = DATA, want }) =>
  (count) =>
    single(name, file(count), { "layout.md": layout, "ORDERS.ok": "" }, want);

/** A file with a control file that counts its records. */
export const counted = (name, file) => (count) => single(name, file(count), { [`${name}.ctl`]: `count, ${count}\n` });

export const plain = flagged({ file: orders });
export const allBad = flagged({ file: damaged, want: { verdict: "failed", findings: [{ rule: "bad-number" }] } });

/** The orders as `gzip -6` packs them. */
export function gzipped(count) {
  const source = orders(count);
  return derived("orders.gz", source, (file) => {
    execFileSync("gzip", ["-6", "--no-name", "--stdout", source.path], { stdio: ["ignore", file, "inherit"] });
    return { records: count, expanded: source.size };
  });
}

export const checksummed = (algorithm) => (count) => {
  const file = orders(count);
  const sum = derived(algorithm, file, () => ({
    hex: execFileSync(`${algorithm}sum`, [file.path], { encoding: "utf8" }).split(" ")[0],
  }));
  const others = { "layout.md": LAYOUT, [`${DATA}.${algorithm}`]: `${sum.hex}  ${DATA}\n` };
  return single(DATA, file, others, { figures: [{ computed: sum.hex, result: "agrees" }] });
};

/** The orders and their shuffled CSV, with this many amounts changed. */
export const reconciled = (changes) => (count) => {
  const [source, target] = [plain(count), ordersCsv(changes)(count)];
  const reconciliation = { result: target.changed ? "NG" : "OK", missing: 0, extra: 0, changed: target.changed };
  return {
    files: { ...source.files, "ORDERS.csv": target, "tallyline.toml": '[reconcile]\nkey = ["ORDER_NO"]\n' },
    bytes: source.bytes + target.size,
    want: { [DATA]: { ...source.want[DATA], reconciliation }, "ORDERS.csv": { records: count } },
  };
};

export const bankFile = (count) => single("PAYROLL.ach", nacha(count));

export function mainframeFile(count) {
  const file = packed(count);
  return single("PAY.dat", file, {
    "payment.cpy": COPYBOOK,
    "PAY.ctl": `count=${count}\ntotal=${file.total}\n`,
    "tallyline.toml": 'encoding = "cp037"\nframing = "fixed"\n[control]\namount = "GROSS"\n',
  });
}

export const claims = (count) => single(REMITTANCE, remittance(count));

export const reformatted = (statements) => (count) => {
  const others = { "job.sort": statements, "tallyline.toml": '[reformat]\nstatements = "job.sort"\n' };
  return single(SALES, sales(count), others, { verdict: "unverified" });
};

export function toWrite(count) {
  const profile = `encoding = "euc-kr"\n[write]\nheader = { BIZ_DATE = "${DAY}", ORIGIN = "SEOUL-03" }\n`;
  const others = { "layout.md": LAYOUT, "tallyline.toml": profile };
  return single("ORDERS.csv", ordersTable(count), others, { verdict: "unverified" });
}

/** Here `count` is of files, each with 50 records and a flag. */
export function manyFiles(count) {
  const drop = { files: { "layout.md": LAYOUT }, bytes: 0, want: {} };
  smallFiles(count, 50).forEach((bytes, at) => {
    Object.assign(drop.files, { [`SHOP${at}.dat`]: bytes, [`SHOP${at}.ok`]: "" });
    drop.want[`SHOP${at}.dat`] = { verdict: "passed", records: 50 };
    drop.bytes += bytes.length;
  });
  return drop;
}
