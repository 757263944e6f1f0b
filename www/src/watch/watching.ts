// The folder that is being watched, and the loop that polls it.
import { batch, computed, effect, signal } from "@preact/signals";
import { Engine, type JournalDay, type WatchPreview, type WatchStatus } from "../engine/engine";
import { describe } from "../engine/protocol";
import { add, clear } from "../state/drop";
import { say, t } from "../state/preferences";
import { saved } from "../state/saved";
import { canWrite, isAllowed, lock, notify, ownName, type Picked, pickFolder, remember, remembered } from "./browser";

/** A drive that hangs gives the core no turn, so only the page can notice. */
const SILENCE = 150_000;

/** `paused` is watching that ended without being told to, as by a reload. */
export const phase = signal<"closed" | "read-only" | "preview" | "paused" | "watching" | "stopping">("closed");
export const folder = signal<Picked | null>(null);
export const preview = signal<WatchPreview | null>(null);
export const status = signal<WatchStatus | null>(null);
export const problem = signal<string | null>(null);
export const silent = signal(false);
export const journal = signal<[days: string[], shown: JournalDay] | null>(null);
/** The journal's day on screen, if not its latest. */
export const day = signal<string | undefined>(undefined);
/** Acknowledged here, and not yet by a poll. */
const seen = signal<string[]>([]);

export const engine = new Engine();
export const unseen = computed(
  () => status.value?.alarms.filter((alarm) => !alarm.acknowledged && !seen.value.includes(alarm.key)) ?? [],
);
/** A lasting alarm stands, seen or not, until its cause has gone. */
export const standing = computed(
  () => status.value?.alarms.filter((alarm) => alarm.lasting || unseen.value.includes(alarm)) ?? [],
);

let wake = () => {};

/** Shows why an action of the user's failed. */
export const trying = (action: () => Promise<unknown>) => () => {
  problem.value = null;
  action().catch((error) => {
    problem.value = describe(error);
  });
};

export async function showDay(wanted: string | undefined) {
  day.value = wanted;
  if (folder.value) journal.value = await engine.core.journal(folder.value, wanted);
}

async function describeFolder(picked: Picked) {
  batch(() => {
    [folder.value, preview.value, status.value, phase.value] = [picked, null, null, "preview"];
  });
  preview.value = await engine.core.watchFolder(picked, ownName(), saved.value ?? []);
  await showDay(undefined);
}

export async function pick() {
  if (!canWrite()) phase.value = "read-only";
  const picked = await pickFolder();
  journal.value = picked ? null : journal.value;
  if (picked) await describeFolder(picked);
}

/** Checks the files that watching would read, as an ordinary drop. */
export async function readOnce(chosen: File[]) {
  const files = new Map(chosen.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
  const { inputs, problems } = await engine.core
    .watchFolder(files, ownName(), saved.value ?? [])
    .finally(() => engine.stop());
  if (inputs.length === 0)
    throw new Error(problems.map(say).join(" ") || t("The folder has no files.", "폴더에 파일이 없습니다."));
  const wanted = new Set(inputs);
  clear();
  add([...files].filter(([path]) => wanted.has(path)));
}

export async function allow() {
  if (folder.value && (await isAllowed(folder.value))) return wake();
  throw new Error(
    t("The browser was not allowed to change this folder.", "이 폴더를 변경할 권한이 허용되지 않았습니다."),
  );
}

export async function start() {
  const picked = folder.value;
  if (!picked) return;
  await allow();
  const hold = await lock(picked);
  if (!hold)
    throw new Error(t("Another tab is already watching this folder.", "다른 탭에서 이미 이 폴더를 감시하고 있습니다."));
  try {
    phase.value = "watching";
    preview.value = await engine.core.watchFolder(picked, hold.name, saved.value ?? []);
    await remember(picked);
    while (phase.value === "watching") await pollAndWait(picked);
    await remember(null);
    await engine.core.stopWatching(seen.value);
  } catch (error) {
    if (phase.value === "watching") {
      phase.value = "paused";
      notify(t("Watching has stopped", "감시가 멈췄습니다"), describe(error));
    }
    throw error;
  } finally {
    hold.release();
    status.value = null;
    if (phase.value === "stopping") await describeFolder(picked);
  }
}

async function pollAndWait(picked: Picked) {
  const [told, before] = [seen.value, new Set(status.value?.alarms.map((alarm) => alarm.key))];
  const now = await engine.core.poll(told);
  if (now.refused)
    throw new Error(
      now.alarms
        .filter((alarm) => alarm.rule === "watch-taken")
        .map((alarm) => say(alarm.message))
        .join(" "),
    );
  batch(() => {
    [status.value, seen.value] = [now, seen.value.slice(told.length)];
  });
  const raised = unseen.value.filter((alarm) => !before.has(alarm.key));
  if (raised.length > 0)
    notify(
      `Tallyline: ${picked.name}`,
      raised
        .slice(0, 3)
        .map((alarm) => say(alarm.message))
        .join("\n"),
    );
  // A folder that cannot be read already has its alarm.
  if (raised.length + now.taken.length > 0 || !journal.value) await showDay(day.value).catch(() => undefined);
  if (phase.value !== "watching") return;
  await new Promise<void>((resolve) => {
    wake = resolve;
    setTimeout(resolve, now.delay);
  });
}

/** The poll under way is finished first. */
export function stop() {
  phase.value = "stopping";
  wake();
}

export function acknowledge() {
  seen.value = [...seen.value, ...unseen.value.map((alarm) => alarm.key)];
}

export async function close() {
  if (phase.value === "paused") await remember(null);
  engine.stop();
  batch(() => {
    [phase.value, folder.value, journal.value] = ["closed", null, null];
  });
}

remembered().then((picked) => {
  if (picked && phase.value === "closed") [folder.value, phase.value] = [picked, "paused"];
});

// Each poll and each sign of progress starts the wait again.
effect(() => {
  const [delay, _] = [status.value?.delay ?? 0, engine.progress.value];
  silent.value = false;
  if (phase.value !== "watching") return;
  const timer = setTimeout(() => {
    silent.value = true;
    notify("Tallyline", t("The folder does not answer.", "폴더가 응답하지 않습니다."));
  }, SILENCE + delay);
  return () => clearTimeout(timer);
});

const plainTitle = document.title;
effect(() => {
  const [alarms, name] = [standing.value.length, folder.value?.name];
  let state = "";
  if (phase.value === "paused" || silent.value) state = t(`⚠ Not watching ${name}`, `⚠ ${name} 감시 멈춤`);
  else if (alarms)
    state = t(`⚠ ${alarms} ${alarms === 1 ? "alarm" : "alarms"} in ${name}`, `⚠ ${name} 경보 ${alarms}건`);
  else if (phase.value === "watching") state = t(`Watching ${name}`, `${name} 감시 중`);
  document.title = state ? `${state} · ${plainTitle}` : plainTitle;
});
