// Node cannot fetch a file, so the wasm module is read for it.

import { readFile } from "node:fs/promises";
import { load } from "./index.js";

await load(await readFile(new URL("core_bg.wasm", import.meta.url)));

export * from "./index.js";
