// Times the native host, from the start of its process to its exit.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { checkReport } from "../checks.js";
import { CYCLE, emptyFolder, remove } from "../setup.js";
import { best, timeProcess } from "../timing.js";

export async function open() {
  assert(fs.existsSync(CYCLE), `${CYCLE} is not built`);
  return { measure, close() {} };
}

function measure({ output }, drop, count) {
  return best(async (isFirst) => {
    const out = emptyFolder("out");
    const ran = timeProcess(CYCLE, [drop.folder, out, "--outputs", output?.kind ?? "none"], { statuses: [0, 1] });
    checkReport(JSON.parse(fs.readFileSync(path.join(out, "report.json"), "utf8")), drop.want);
    const goals = isFirst ? await output?.check(path.join(out, output.path), count) : undefined;
    remove(out);
    return { ...ran, goals };
  });
}
