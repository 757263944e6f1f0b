// Writes www/dist: index.html, which is the whole product, and an optional service worker that keeps it offline.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const www = fileURLToPath(new URL("..", import.meta.url));
const fixtures = join(www, "../tests/fixtures");
const SAMPLES = ["good", "broken", "nacha", "aba", "zengin", "cnab240", "copybook", "x12"];

async function bundle(entry, define = {}) {
  const options = { bundle: true, minify: true, write: false, format: "iife", target: "es2022", charset: "utf8" };
  const defined = Object.entries(define).map(([name, value]) => [name, JSON.stringify(value)]);
  const result = await build({
    ...options,
    entryPoints: [join(www, "src", entry)],
    // The glue names its own URL only to fetch the module, which the page never does.
    define: { "import.meta.url": '""', ...Object.fromEntries(defined) },
  });
  return result.outputFiles[0].text;
}

function sample(name) {
  const files = readdirSync(join(fixtures, name)).sort();
  return files.map((file) => [file, readFileSync(join(fixtures, name, file), "base64")]);
}

const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const samples = SAMPLES.filter((name) => readdirSync(fixtures).includes(name)).map((name) => [name, sample(name)]);
const SCRIPT = await bundle("main.tsx", {
  WORKER: await bundle("engine/worker.ts"),
  SAMPLES: Object.fromEntries(samples),
});
const STYLE = await bundle("styles/page.css");
const CORE = gzipSync(readFileSync(join(www, "src/engine/wasm/core_bg.wasm")), { level: 9 }).toString("base64");
const POLICY = [
  "default-src 'none'",
  `script-src ${hash(SCRIPT)} 'wasm-unsafe-eval'`,
  `style-src ${hash(STYLE)}`,
  "img-src data:",
  "worker-src blob: 'self'",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

const parts = { POLICY, STYLE, CORE, SCRIPT };
const page = readFileSync(join(www, "index.html"), "utf8").replace(/@([A-Z]+)/g, (_, name) => parts[name]);
mkdirSync(join(www, "dist"), { recursive: true });
writeFileSync(join(www, "dist/index.html"), page);
writeFileSync(join(www, "dist/sw.js"), readFileSync(join(www, "sw.js")));
console.log(`www/dist/index.html: ${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB`);
