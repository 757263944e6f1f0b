// The rows of the benchmark. Each has:
//
//   name, count   The count is of records, before `--scale`.
//   drop          From a count to the files and what the report must say of them: see drops.js.
//   output        What to make as well as the verdict: see outputs.js.
//   native, page  That host's peers, as `[peer, target]`. The target is how many times as fast we must be, if any.
//   hosts         Default: native and page.
//   against       `{ row, most, flat }`: compares time per byte with an earlier row, which is then run too.
//                 It may be `most` times that row's. With `flat`, memory may not grow either.
//   timesNative   How many times the native host's time the page may take.
//   seconds, megabytes   The most time (in the page) and memory that it may take.
//   probe         Times something else in the page than a drop: see probes.js.
//   once          Times the native host as a watcher: see inbox.js.

import * as drops from "./drops.js";
import { counted, DATA, flagged, plain, reconciled } from "./drops.js";
import * as inbox from "./inbox.js";
import { json, jsonLines, quotedCsv, workbook, xml } from "./inputs/documents.js";
import { ordersCsv, unterminated } from "./inputs/orders.js";
import { BY_CUSTOMER, TO_FIXED } from "./inputs/sales.js";
import { broad, korean, narrow } from "./inputs/shapes.js";
import * as outputs from "./outputs.js";
import { ARCHIVE, PARSED, SMALL_ARCHIVE, UTF8 } from "./outputs.js";
import * as native from "./peers/native.js";
import * as page from "./peers/page.js";
import * as probes from "./probes.js";

const MILLION = 1_000_000;
const LARGE = 4 * MILLION;
const FIVE_GB = 77 * MILLION;
const FEW = 400;

/** A reconciliation by key, up to the list of its differences. */
const differing = (changes) => ({ drop: reconciled(changes), output: outputs.differences(changes) });

/** `group` names the rows for the command line, and `common` is what they share. */
const rows = (group, common, list) => list.map((row) => ({ group, hosts: ["native", "page"], ...common, ...row }));

// biome-ignore format: a table, with a row to a line
export const SCENARIOS = [
  ...rows("targets", { count: LARGE, drop: plain }, [
    { name: "verify",
      native: [[native.polarsVerify, 2], [native.mawk]], page: [...page.duckdbVerify(6), [page.rawRead]] },
    { name: "parse", output: PARSED, native: [[native.polarsParse, 2]], page: page.duckdbParse(6) },
    { name: "csv", drop: counted("ORDERS.csv", ordersCsv(FEW)),
      native: [[native.duckdbCsv(ordersCsv(FEW)), 2]], page: page.duckdbCsv(2, ordersCsv(FEW)) },
    { name: "reconcile", ...differing(FEW),
      native: [[native.polarsReconcile(FEW), 2]], page: page.duckdbReconcile(4, FEW) },
    { name: "gzip", output: SMALL_ARCHIVE, native: [[native.pigz, 2]], page: [[page.compressionStream, 3]] },
  ]),

  ...rows("cycle", { count: LARGE, drop: plain }, [
    { name: "transcode", output: UTF8, native: [[native.iconv]], page: [[page.textDecoder]] },
    { name: "reconcile-none", ...differing(0) },
    { name: "reconcile-all", ...differing(Infinity) },
  ]),

  ...rows("formats", { against: { row: "verify", most: 3 } }, [
    { name: "nacha", count: 2.75 * MILLION, drop: drops.bankFile },
    { name: "copybook", count: LARGE, drop: drops.mainframeFile },
  ]),

  ...rows("reformat", { count: LARGE }, [
    { name: "to-fixed", drop: drops.reformatted(TO_FIXED), output: outputs.FIXED, timesNative: 2,
      native: [[native.mawkToFixed, 2]] },
    { name: "sort", drop: drops.reformatted(BY_CUSTOMER), output: outputs.SORTED, timesNative: 2,
      native: [[native.sort, 2]] },
    { name: "write", drop: drops.toWrite, output: outputs.WRITTEN },
  ]),

  ...rows("tables", { drop: plain }, [
    { name: "x12", count: 200_000, drop: drops.claims, output: outputs.CLAIMS,
      native: [[native.oxedi, 4]], page: [[native.oxedi, 2]] },
    { name: "parquet", count: LARGE, output: outputs.PARQUET, native: [[native.polarsParquet]] },
    { name: "xlsx", count: MILLION, output: outputs.WORKBOOK },
  ]),

  // Here the count is of files.
  ...rows("watch", { hosts: ["native"] }, [
    { name: "poll", count: 10_000, ...inbox.unflagged },
    { name: "take-100", count: 100, ...inbox.flagged },
    { name: "take-1000", count: 1000, ...inbox.flagged, against: { row: "take-100", flat: true } },
  ]),

  // A gzip file's or workbook's speed is by the bytes that it expands to.
  ...rows("wide", { count: LARGE, against: { row: "verify" } }, [
    { name: "20-byte", count: 12 * MILLION, drop: flagged(narrow) },
    { name: "4000-byte", count: 65_000, drop: flagged(broad) },
    { name: "all-korean", drop: flagged(korean) },
    { name: "no-terminators", drop: flagged({ file: unterminated }) },
    { name: "all-bad", drop: drops.allBad },
    { name: "gzipped", drop: flagged({ file: drops.gzipped, name: `${DATA}.gz` }) },
    { name: "md5", drop: drops.checksummed("md5") },
    { name: "sha1", drop: drops.checksummed("sha1") },
    { name: "sha256", drop: drops.checksummed("sha256") },
    { name: "quoted-csv", count: 2 * MILLION, drop: counted("ORDERS.csv", quotedCsv),
      native: [[native.duckdbCsv(quotedCsv)]] },
    { name: "workbook", count: MILLION / 4, drop: counted("ORDERS.xlsx", workbook) },
    { name: "json", count: MILLION, drop: counted("ORDERS.json", json) },
    { name: "jsonl", count: MILLION, drop: counted("ORDERS.jsonl", jsonLines) },
    { name: "xml", count: MILLION, drop: counted("ORDERS.xml", xml) },
    { name: "firefox", drop: plain, hosts: ["firefox"] },
  ]),

  ...rows("scale", { count: LARGE, drop: plain, hosts: ["page"] }, [
    { name: "many-files", count: 2000, drop: drops.manyFiles, hosts: ["native", "page"], seconds: 3 },
    { name: "ready", count: 1, probe: probes.ready, seconds: 0.3 },
    { name: "cancel", drop: reconciled(Infinity), probe: probes.cancel, seconds: 0.2 },
    { name: "jump", probe: probes.jump, seconds: 0.2 },
    { name: "edit", probe: probes.edit, seconds: 0.1 },
  ]),

  // Ten times the input may take 11 times as long, which is 1.1 times as long per byte.
  ...rows("slow", { count: FIVE_GB, drop: plain }, [
    { name: "verify-500mb", count: FIVE_GB / 10 },
    { name: "parse-500mb", count: FIVE_GB / 10, output: PARSED },
    { name: "gzip-500mb", count: FIVE_GB / 10, output: ARCHIVE },
    { name: "verify-5gb", against: { row: "verify-500mb", most: 1.1, flat: true } },
    { name: "parse-5gb", output: PARSED, against: { row: "parse-500mb", most: 1.1 } },
    { name: "gzip-5gb", output: ARCHIVE, against: { row: "gzip-500mb", most: 1.1 } },
    { name: "jump-5gb", hosts: ["page"], probe: probes.jump, seconds: 0.2 },
  ]),
  ...rows("slow", { count: 40 * MILLION, megabytes: 1000 }, [
    { name: "reconcile-none-40m", ...differing(0), against: { row: "reconcile-none" } },
    { name: "reconcile-40m", ...differing(FEW), against: { row: "reconcile" } },
    { name: "reconcile-all-40m", ...differing(Infinity), against: { row: "reconcile-all" } },
  ]),
];
