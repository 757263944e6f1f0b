// `make bench`: times every feature beside its peers, checks each answer, and prints a Markdown table.

import os from "node:os";
import { parseArgs } from "node:util";
import { installNodePackages } from "./setup.js";
import { failedRow, HEADING, LEGEND, rowOf } from "./table.js";

const USAGE = `usage: node tests/bench/run.js [--only native|page] [--scale 0.05] [--skip NAME] [--no-peers] [NAME...]

A NAME is a row or a group, and may hold *. With none, every row runs; "--skip slow" leaves out the largest.
CYCLE and PAGE name another native host or index.html. The last row's files stay in target/bench/drop, for a profiler.
Exit status: 1 if an answer is wrong or a row could not run. A missed target is only reported.`;

installNodePackages();
const { SCENARIOS } = await import("./scenarios.js");
const { measure } = await import("./measure.js");

function usage(problem) {
  const groups = [...new Set(SCENARIOS.map((row) => row.group))];
  const names = (group) => SCENARIOS.filter((row) => row.group === group).map((row) => row.name);
  console.error([problem, USAGE, ...groups.map((group) => `${group}: ${names(group).join(" ")}`)].join("\n").trim());
  process.exit(problem ? 2 : 0);
}

function readArguments() {
  const options = {
    only: { type: "string" },
    scale: { type: "string", default: "1" },
    skip: { type: "string", multiple: true, default: [] },
    "no-peers": { type: "boolean" },
    help: { type: "boolean", short: "h" },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return usage(error.message);
  }
}

function named(patterns) {
  return patterns.flatMap((pattern) => {
    const whole = new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`);
    const found = SCENARIOS.filter((row) => whole.test(row.name) || whole.test(row.group));
    return found.length ? found : usage(`No row or group is named ${pattern}.`);
  });
}

const { values, positionals } = readArguments();
const scale = Number(values.scale);
if (values.help) usage();
if (!(scale > 0)) usage("--scale takes a number above 0.");
if (![undefined, "native", "page"].includes(values.only)) usage("--only takes native or page.");

const skipped = named(values.skip);
const chosen = named(positionals.length ? positionals : ["*"]).filter((row) => !skipped.includes(row));
const compared = chosen.map((row) => row.against?.row);
/** Firefox is one more way to run the page, and is compared with Chromium. */
const sideOf = (host) => (host === "native" ? host : "page");

const [start, measured, missed, failed] = [performance.now(), new Map(), [], []];
console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, at scale ${scale}.\n\n${HEADING}`);
for (const scenario of SCENARIOS.filter((row) => chosen.includes(row) || compared.includes(row.name))) {
  for (const host of scenario.hosts.filter((host) => sideOf(host) === (values.only ?? sideOf(host)))) {
    const label = `${scenario.name} (${host})`;
    try {
      const withPeers = chosen.includes(scenario) && !values["no-peers"];
      const result = await measure(scenario, host, { scale, withPeers });
      measured.set(label, result.ours);
      const baseline = measured.get(`${scenario.against?.row} (${sideOf(host)})`);
      const row = rowOf({ ...result, baseline, native: measured.get(`${scenario.name} (native)`) });
      if (row.missed) missed.push(label);
      console.log(row.text);
    } catch (error) {
      failed.push(label);
      console.log(failedRow(scenario, host, error));
    }
  }
}
console.log(`\n${LEGEND}\n`);
console.log(`Missed: ${missed.join(", ") || "none"}. Failed: ${failed.join(", ") || "none"}.`);
console.log(`Took ${((performance.now() - start) / 1000).toFixed(0)} s.`);
process.exitCode = failed.length ? 1 : 0;
