// The files on the page, and the run that checked them.
import { batch, computed, signal } from "@preact/signals";
import { Cancelled, core, engine, type Results, type Rule, type Setup } from "../engine/engine";
import { describe } from "../engine/protocol";
import { rehearse } from "../engine/rehearse";
import { saved } from "./saved";

/** Up to this size, an edit is checked as soon as the typing pauses. */
const QUICK_BYTES = 32 << 20;
const IDLE_MS = 300;

/** Files handed to the worker in one task. The browser looks each one up on disk as it crosses. */
const HANDFUL = 64;

export const files = signal<ReadonlyMap<string, File>>(new Map());
export const edits = signal<Setup[]>([]);
export const rules = signal<Rule[]>([]);
export const results = signal<Results | null>(null);
/** The results are of other files or settings than the present ones, so no verdict of theirs is shown. */
export const stale = signal(false);
export const work = signal<"starting" | "checking" | "making" | null>("starting");
export const trouble = signal<string | null>(null);
/** Counts runs, so that what was fetched from an earlier one is fetched again. */
export const generation = signal(0);
/** Whether the engine holds a run that can be asked about. */
export const answerable = signal(false);

export type Tab = "overview" | "records" | "differences" | "layout" | "settings" | "reformat";
export const chosen = signal<string | null>(null);
export const tab = signal<Tab>("overview");
export const shown = computed(() => {
  const all = results.value?.report.files ?? [];
  return all.find((file) => file.name === chosen.value) ?? all[0] ?? null;
});

/** The one selection that joins a finding, a cell and its bytes. */
export interface Selection {
  /** 0 stands for that of the grid's active row, until the row has been fetched. */
  record: number;
  field?: string | null;
  offset?: number | null;
  length?: number | null;
}
export const selection = signal<Selection | null>(null);

let anyway: string[] = [];
let timer = 0;
let latest = 0;
let tasks = 0;

/** Shows what went wrong, unless the user or newer work cancelled it. */
export function complain(error: unknown) {
  if (!(error instanceof Cancelled)) trouble.value = describe(error);
}

export async function start() {
  rules.value = await core.rules();
  if (work.value === "starting") work.value = null;
  setTimeout(() => files.value.size === 0 && rehearse(), IDLE_MS);
}

function abandon() {
  clearTimeout(timer);
  latest++;
  if (work.value === "checking") {
    engine.stop();
    answerable.value = false;
  } else if (work.value === "making") engine.interrupt();
  work.value = null;
}

/** Hands over the drop and checks it, unless newer work has replaced this `run` by then. */
async function checked(run: number): Promise<Results | undefined> {
  const [names, blobs] = [[...files.value.keys()], [...files.value.values()]];
  let taken: Promise<unknown> = core.hand([], [], true);
  for (let at = 0; at < names.length; at += HANDFUL) {
    await taken;
    if (run !== latest) return;
    taken = core.hand(names.slice(at, at + HANDFUL), blobs.slice(at, at + HANDFUL), false);
  }
  const asked = core.check({ names: [], blobs: [], anyway, edits: edits.value, saved: saved.value ?? [] });
  return JSON.parse((await Promise.all([asked, taken]))[0]);
}

export async function check() {
  batch(() => {
    abandon();
    [work.value, stale.value, trouble.value] = ["checking", true, null];
  });
  const run = latest;
  const found = await checked(run).catch(complain);
  if (run !== latest) return;
  batch(() => {
    [results.value, answerable.value, stale.value, work.value] = [found ?? null, !!found, !found, null];
    generation.value++;
  });
}

/** Adds to the set. A file of the same path is replaced. */
export function add(dropped: [string, File][]) {
  if (dropped.length === 0) return;
  anyway = [];
  batch(() => {
    files.value = new Map([...files.value, ...dropped]);
    [results.value, selection.value, chosen.value, tab.value] = [null, null, null, "overview"];
    check();
  });
}

export function remove(name: string) {
  const rest = [...files.value].filter(([other]) => other !== name);
  batch(() => {
    files.value = new Map();
    if (rest.length > 0) add(rest);
    else clear();
  });
}

export function clear() {
  abandon();
  batch(() => {
    [files.value, edits.value, results.value, trouble.value, stale.value] = [new Map(), [], null, null, false];
  });
}

export function checkAnyway(name: string) {
  anyway = [...anyway, name];
  chosen.value = name;
  check();
}

export function cancel() {
  abandon();
  if (!answerable.value) results.value = null;
}

/** Takes every verdict off the screen, because a setting is about to change. */
export function voidVerdicts() {
  clearTimeout(timer);
  // A run under way is left to finish, since the editor still needs its session, but its verdicts are not shown.
  if (work.value === "checking") work.value = null;
  latest++;
  chosen.value = shown.value?.name ?? null;
  stale.value = true;
}

export function checkSoon() {
  if (files.value.size === 0) return;
  voidVerdicts();
  const bytes = [...files.value.values()].reduce((sum, file) => sum + file.size, 0);
  if (bytes <= QUICK_BYTES) timer = window.setTimeout(check, 300);
}

/** Chromium silently drops a download that follows ten others within a second, so such a one waits its turn. */
const [BURST, BURST_MS] = [9, 1200];
const starts: number[] = [];

export function saveAs(name: string, content: Blob | string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(typeof content === "string" ? new Blob([content]) : content);
  link.download = name;
  const wait = starts.length < BURST ? 0 : Math.max(0, (starts.shift() ?? 0) + BURST_MS - performance.now());
  starts.push(performance.now() + wait);
  setTimeout(() => link.click(), wait);
  setTimeout(() => URL.revokeObjectURL(link.href), wait + 60_000);
}

/** Shows progress while `task` runs, and lets it be cancelled. */
export async function withProgress<Value>(task: Promise<Value>): Promise<Value | undefined> {
  tasks++;
  if (work.value === null) work.value = "making";
  try {
    return await task;
  } catch (error) {
    complain(error);
    return undefined;
  } finally {
    if (--tasks === 0 && work.value === "making") work.value = null;
  }
}

export async function download(path: string) {
  const run = latest;
  trouble.value = null;
  const blob = await withProgress(core.make(path));
  if (run !== latest) return;
  if (blob) {
    performance.mark("made");
    saveAs(path === "all" ? "tallyline-results.zip" : path.slice(path.lastIndexOf("/") + 1), blob);
  }
  // Making an output reads the file again, and fails it if it has changed.
  const now = await core.revised().catch(complain);
  if (now && run === latest) results.value = JSON.parse(now);
}
