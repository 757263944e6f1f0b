// The Markdown table. A goal is `{ text, missed }`; one with no target is never missed.

/** The browser reports only tasks longer than this. */
const LONG_TASK_MS = 50;
const TASK_LIMIT_MS = 100;
/** Peak memory varies by about this much between equal runs. */
const MEMORY_NOISE = 1.1;

const figure = (value) => value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
const time = (seconds) => (seconds < 1 ? `${figure(seconds * 1000)} ms` : `${figure(seconds)} s`);
const megabytes = (bytes) => (bytes === undefined ? "" : (bytes / 1e6).toFixed(0));

const goal = (text, target, missed) => ({ missed, text: `${text} (${target}${missed ? ": **missed**" : ""})` });

export function atMost(label, value, limit, unit) {
  // Close to the limit, one more decimal shows which side it is on.
  const text = `${label} ${Number(figure(value)) === limit ? value.toFixed(3) : figure(value)}${unit}`;
  return limit === undefined ? { text } : goal(text, `at most ${limit}${unit}`, value > limit);
}

function ratio(ours, { peer, target, seconds }) {
  const times = seconds / ours.seconds;
  if (peer.asShare) return { text: `${(times * 100).toFixed(0)}% of its speed` };
  return target ? goal(`${figure(times)}x`, `target ${target}x`, times < target) : { text: `${figure(times)}x` };
}

function otherGoals({ scenario, host, ours, baseline, native }) {
  const [{ against, seconds, megabytes: most }, goals] = [scenario, [...(ours.goals ?? [])]];
  if (baseline) {
    const perByte = ours.seconds / ours.bytes / (baseline.seconds / baseline.bytes);
    goals.push(atMost(`time per byte against ${against.row}`, perByte, against.most, "x"));
    if (against.flat) goals.push(atMost("memory", ours.memory / baseline.memory, MEMORY_NOISE, "x"));
  }
  if (scenario.timesNative && native && host === "page")
    goals.push(atMost("time against native", ours.seconds / native.seconds, scenario.timesNative, "x"));
  if (seconds && host === "page") goals.push(atMost("time", ours.seconds * 1000, seconds * 1000, " ms"));
  if (most) goals.push(atMost("memory", ours.memory / 1e6, most, " MB"));
  if (ours.task >= LONG_TASK_MS) goals.push(atMost("longest task", ours.task, TASK_LIMIT_MS, " ms"));
  return goals;
}

const line = (cells) => `| ${cells.join(" | ")} |`;
const COLUMNS = ["Row", "Host", "Small", "MB", "Time", "MB/s", "Peak MB", "Peer", "Ratio", "Also"];

export const HEADING = `${line(COLUMNS)}\n|---|---|--:|--:|--:|--:|--:|---|---|---|`;

export const LEGEND = `Small is the time for a small input, and the other columns are for the large one. Ratio is the \
peer's time over ours. The page's memory is that of the whole browser, less what it holds with an empty tab. Its \
longest main-thread task is listed where one reached ${LONG_TASK_MS} ms in Chromium.`;

/** The line for one row on one host, and whether it missed a target. */
export function rowOf(result) {
  const { scenario, host, small, ours, peers } = result;
  const [ratios, goals] = [peers.map((theirs) => ratio(ours, theirs)), otherGoals(result)];
  const list = (items) => items.map((item) => item.text).join("; ");
  const theirs = peers.map(({ peer, seconds, memory }) => ({
    text: `${peer.name} ${time(seconds)}${memory ? `, ${megabytes(memory)} MB` : ""}`,
  }));
  const [size, speed] = scenario.probe ? [] : [megabytes(ours.bytes), megabytes(ours.bytes / ours.seconds)];
  const cells = [scenario.name, host, small && time(small.seconds), size, time(ours.seconds), speed];
  return {
    text: line([...cells, megabytes(ours.memory), list(theirs), list(ratios), list(goals)]),
    missed: [...ratios, ...goals].some((each) => each.missed),
  };
}

export function failedRow(scenario, host, error) {
  const reason = error.message.replace(/[\s|]+/g, " ").slice(0, 700);
  return line([scenario.name, host, ...Array(COLUMNS.length - 3).fill(""), `**failed**: ${reason}`]);
}
