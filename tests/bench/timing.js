// Repeating a measurement, and timing a process.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { program, WORK } from "./setup.js";

export const RUNS = 3;
/** A run that takes longer than this is not repeated. */
export const SHORT_SECONDS = 2;

/** The fastest result of `measure(isFirst)`, with the most memory and the longest task of any run. */
export async function best(measure) {
  const runs = [await measure(true)];
  while (runs.length < RUNS && runs[0].seconds < SHORT_SECONDS) runs.push(await measure(false));
  const most = (key) => (key in runs[0] ? Math.max(...runs.map((run) => run[key])) : undefined);
  const seconds = Math.min(...runs.map((run) => run.seconds));
  return { ...runs[0], seconds, memory: most("memory"), task: most("task") };
}

/** Runs a program to its end. Its output goes to the file `into`, or else is returned. */
export function timeProcess(command, args, { into, statuses = [0], env } = {}) {
  const [time, usage] = [program("time"), path.join(WORK, "usage")];
  const output = into ? fs.openSync(into, "w") : "pipe";
  const options = { stdio: ["ignore", output, "pipe"], encoding: "utf8", maxBuffer: 1 << 28, env };
  const start = performance.now();
  const ran = spawnSync(time, ["--quiet", "--format=%M", `--output=${usage}`, command, ...args], options);
  const seconds = (performance.now() - start) / 1000;
  if (into) fs.closeSync(output);
  if (!statuses.includes(ran.status)) {
    const reason = ran.error ?? (ran.stderr.slice(-500) || ran.stdout);
    throw new Error(`${path.basename(command)} exited with ${ran.status}: ${reason}`);
  }
  return { seconds, memory: Number(fs.readFileSync(usage, "utf8")) * 1024, stdout: ran.stdout };
}
