// Watching, as `cycle INBOX --once`: two looks a tenth of a second apart, and all the work that they find.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { manyFiles } from "./drops.js";
import { layOut } from "./inputs/cache.js";
import { CYCLE } from "./setup.js";
import { timeProcess } from "./timing.js";

const PROFILE = '[watch]\nreadLock = "none"\ndelay = "100ms"\n';

const below = (folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
const byName = (folder) => new Map(below(folder).map((file) => [path.basename(file), file]));

/** A pass changes its folder, so each starts from a new one. */
function pass(drop, status) {
  const { folder } = layOut(drop.files);
  return { folder, ...timeProcess(CYCLE, [folder, "--once"], { statuses: [status] }) };
}

function inbox(count, keep) {
  const drop = manyFiles(count);
  const files = Object.entries(drop.files).filter(([name]) => keep(name));
  return { ...drop, files: { ...Object.fromEntries(files), "tallyline.toml": PROFILE } };
}

/** No file has a flag, so each must be named or counted as waiting and stay where it is. */
export const unflagged = {
  drop: (count) => inbox(count, (name) => !name.endsWith(".ok")),
  once(drop) {
    const ran = pass(drop, 3);
    const named = new Set([...ran.stdout.matchAll(/^waiting\s+(\S+\.dat)/gm)].map(([, name]) => name));
    const more = Number(ran.stdout.match(/^waiting\s+and (\d+) more/m)?.[1] ?? 0);
    assert.equal([...named].filter((name) => name in drop.want).length + more, Object.keys(drop.want).length);
    const left = fs.readdirSync(ran.folder).filter((name) => name !== ".tallyline");
    assert.deepEqual(left.sort(), Object.keys(drop.files).sort());
    return ran;
  },
};

/** Each file must be journalled once as passed, archived and moved, with its bytes unchanged. */
export const flagged = {
  drop: (count) => inbox(count, () => true),
  once(drop) {
    const ran = pass(drop, 0);
    const pages = below(path.join(ran.folder, "journal")).filter((file) => file.endsWith(".json"));
    const entries = pages.flatMap((file) => JSON.parse(fs.readFileSync(file, "utf8")).files);
    assert.equal(entries.length, Object.keys(drop.want).length, "the journal has another number of files");
    const journalled = entries.map(({ name, verdict, records }) => [name, { verdict, records }]);
    assert.deepEqual(Object.fromEntries(journalled), drop.want);
    const [moved, archived] = ["processed", "archive"].map((name) => byName(path.join(ran.folder, name)));
    for (const name of Object.keys(drop.want)) {
      assert(!fs.existsSync(path.join(ran.folder, name)), `${name} is still in the inbox`);
      assert(fs.readFileSync(moved.get(name)).equals(drop.files[name]), `${name} was changed`);
      assert(gunzipSync(fs.readFileSync(archived.get(`${name}.gz`))).equals(drop.files[name]), `${name}.gz is wrong`);
    }
    return ran;
  },
};
