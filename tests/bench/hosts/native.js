// Times the native host, from the start of its process to its exit.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { checkOutput, checkReport } from "../checks.js";
import { CYCLE, emptyFolder, remove } from "../setup.js";
import { best, timeProcess } from "../timing.js";

export async function open() {
  assert(fs.existsSync(CYCLE), `${CYCLE} is not built`);
  return { measure, close() {} };
}

function measure({ output, once }, drop, count) {
  if (once) return best(() => once(drop));
  return best(async (isFirst) => {
    const out = emptyFolder("out");
    const ran = timeProcess(CYCLE, [drop.folder, out, "--outputs", output?.kind ?? "none"], { statuses: [0, 1] });
    checkReport(JSON.parse(fs.readFileSync(path.join(out, "report.json"), "utf8")), drop.want);
    const files = output?.paths.map((name) => path.join(out, name));
    const goals = isFirst ? await checkOutput(output, files, count) : undefined;
    remove(out);
    return { ...ran, goals };
  });
}
