// Whether an answer is right. Every expected value comes from the generators, never from a program being timed.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { program, python } from "./setup.js";

const read = (file) => fs.createReadStream(file, { highWaterMark: 4 << 20 });

/** Whether `got` has all that `want` has. A list must have a match for each wanted item, anywhere in it. */
function holds(got, want) {
  if (Array.isArray(want)) return want.every((item) => got?.some((candidate) => holds(candidate, item)));
  if (typeof want === "object") return Object.entries(want).every(([key, value]) => holds(got?.[key], value));
  return got === want;
}

/** `want` says, for each data file, what its entry in report.json must hold. */
export function checkReport(report, want) {
  const files = new Map(report.files.map((file) => [file.name, file]));
  for (const [name, wanted] of Object.entries(want)) {
    const file = files.get(name);
    if (holds(file, wanted)) continue;
    const { verdict, records, reconciliation, findings } = file ?? report;
    const got = JSON.stringify({ verdict, records, finding: findings?.[0]?.message, reconciliation });
    assert.fail(`${name} should have ${JSON.stringify(wanted)}, but has ${got.slice(0, 400)}`);
  }
}

/** Checks the `files` that were made for an output's paths, and gives any goals. */
export async function checkOutput(output, files, count) {
  const goals = [];
  for (const [at, path] of output?.paths.entries() ?? [])
    goals.push((await output.check(files[at], count, path)) ?? []);
  return goals.flat();
}

/** The file, after any `filters`, is the generated one. */
export async function checkBytes(file, wanted, ...filters) {
  const hash = createHash("sha1");
  await pipeline(read(file), ...filters, async (chunks) => {
    for await (const chunk of chunks) hash.update(chunk);
  });
  assert(hash.digest("hex") === wanted.sha1, "the output is not the expected bytes");
}

export const checkGzip = (file, original) => checkBytes(file, original, createGunzip({ chunkSize: 1 << 20 }));

export async function checkLines(file, wanted) {
  let lines = 0;
  for await (const chunk of read(file)) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  }
  assert(lines === wanted, `the output has ${lines} lines, not ${wanted}`);
}

/** The one row that DuckDB answers. */
export function checkQuery(sql, wanted) {
  const script = "import duckdb, json, sys; print(json.dumps(duckdb.execute(sys.argv[1]).fetchone()))";
  const answer = execFileSync(python(), ["-c", script, `set enable_progress_bar = false; ${sql}`]);
  assert.deepEqual(JSON.parse(answer), wanted);
}

/** The rows of a workbook's first sheet, and the total of the numbers that end them. */
export async function checkSheet(file, wanted) {
  const { stdout } = spawn(program("unzip"), ["-p", file, "xl/worksheets/sheet1.xml"]);
  let [count, total, rest] = [0, 0, ""];
  for await (const chunk of stdout.setEncoding("latin1")) {
    const rows = (rest + chunk).split("</row>");
    rest = rows.pop();
    count += rows.length;
    for (const row of rows) total += Number(row.slice(-40).match(/<v>(\d+)<\/v><\/c>$/)?.[1] ?? 0);
  }
  assert.deepEqual([count, total], wanted);
}
