// Starting Chromium, and watching the memory of all its processes.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { chromium } from "playwright-core";
import { emptyFolder, program, remove } from "../setup.js";

const SAMPLE_MS = 50;

/** The milliseconds after which a page has hung: half a minute, and its files at 4 MB/s. */
export const patience = (drop) => 30_000 + drop.bytes / 4000;

/** A new browser, with its profile on disk: one without cannot hold large Blobs. */
export async function startChromium(name) {
  const folder = emptyFolder(name);
  const context = await chromium.launchPersistentContext(`${folder}/profile`, {
    executablePath: program("chromium", "chromium-browser", "google-chrome"),
    downloadsPath: `${folder}/downloads`,
    locale: "en-US",
    // Left to Playwright, a signal would close the browser and let the next row start.
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  const idle = memoryOf(descendants());
  return {
    /** Gives `use` a new tab that shows `url`. */
    async inTab(url, use, script) {
      const page = await context.newPage();
      try {
        if (script) await page.addInitScript(script);
        await page.goto(url);
        return await use(page);
      } finally {
        await page.close();
      }
    },
    /** Adds to the result of `work` the most memory that the browser held beyond what it does with an empty tab. */
    async watchingMemory(work) {
      const processes = descendants();
      let peak = 0;
      const sample = () => (peak = Math.max(peak, memoryOf(processes)));
      const timer = setInterval(sample, SAMPLE_MS);
      const result = await work().finally(() => clearInterval(timer));
      return { ...result, memory: sample() - idle };
    },
    async close() {
      await context.close();
      remove(folder);
    },
  };
}

function descendants() {
  const lines = execFileSync("ps", ["-e", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const pairs = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) => pairs.filter((pair) => pair[1] === parent).flatMap(([pid]) => [pid, ...below(pid)]);
  return below(process.pid);
}

/** Mapped files are left out, since every process would count the browser's own code again. */
function memoryOf(processes) {
  let bytes = 0;
  for (const pid of processes) {
    try {
      const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
      for (const [, kilobytes] of status.matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm)) bytes += kilobytes * 1024;
    } catch {
      // The process has ended.
    }
  }
  return bytes;
}
