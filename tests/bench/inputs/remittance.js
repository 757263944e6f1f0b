// An X12 835, from the generator that the tests of tables use.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../setup.js";
import { derived } from "./cache.js";

const SCRIPT = path.join(ROOT, "tests/tables/remittance.py");

/** Its facts are the rows of each table, and the totals in cents. */
export function remittance(claims) {
  const sha1 = createHash("sha1").update(fs.readFileSync(SCRIPT)).digest("hex");
  return derived(`remittance-${claims}`, { sha1 }, (file) => {
    const totals = execFileSync("python3", [SCRIPT, "/dev/fd/3", claims], { stdio: ["ignore", "pipe", 2, file] });
    return { ...JSON.parse(totals), records: claims };
  });
}
