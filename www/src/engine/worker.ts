// Runs the core off the main thread. It is a classic worker, since a page on file:// can start no other kind.
import { filesOf } from "../watch/folder";
import { fromBase64 } from "./base64";
import { asking, reply } from "./helper";
import { describe, type News, type Order, type ToHelper } from "./protocol";
import init, { type Parcel, Session, work } from "./wasm/core";

// The core reaches a watched folder through this.
Object.assign(globalThis, { filesOf });

const tell = (news: News) => postMessage(news);
let cancelled = false;
let unreported = 0;
let lastBegin = 0;
let wasm = new ArrayBuffer(0);
const helpers: MessagePort[] = [];
/** Helpers that have not been sent the core. */
let reserve: MessagePort[] = [];

/** Puts all but so many helpers to use. None is until the first call has been answered, or needs them. */
function enlist(spared: number) {
  // On file:// a compiled module cannot cross to another worker. Chromium shares the code of equal bytes.
  for (const helper of reserve.splice(0, reserve.length - spared)) {
    helper.postMessage({ wasm } satisfies ToHelper);
    helpers.push(helper);
    tell({ type: "enlisted" });
  }
}

const link: ConstructorParameters<typeof Session>[0] = {
  async run(tasks) {
    enlist(1);
    const answers: Parcel[] = [];
    const queue = tasks.entries();
    const serve = async (helper: MessagePort) => {
      const ask = asking(helper);
      for (const [at, task] of queue) {
        if (cancelled) throw new Error("cancelled");
        answers[at] = await ask(task);
      }
    };
    // Every helper must be idle again before the next call, whatever went wrong.
    for (const result of await Promise.allSettled(helpers.map(serve))) {
      if (result.status === "rejected") throw result.reason;
    }
    return answers;
  },
  begin(stage, file, bytes) {
    // Helpers that write often wait for the browser, so one more than the cores then repays its start.
    if ((stage === "write" || stage === "reconcile") && bytes > 64 << 20) enlist(0);
    // Thousands of small files would flood the page with news.
    if (bytes < 1 << 20 && performance.now() - lastBegin < 100) return;
    [lastBegin, unreported] = [performance.now(), 0];
    tell({ type: "begin", stage, file, bytes });
  },
  advance(bytes) {
    unreported += bytes;
    if (unreported > 8 << 20) {
      tell({ type: "advance", bytes: unreported });
      unreported = 0;
    }
    return !cancelled;
  },
};

async function lead(core: string): Promise<Session> {
  const unpacked = new Response(fromBase64(core)).body?.pipeThrough(new DecompressionStream("gzip"));
  wasm = await new Response(unpacked).arrayBuffer();
  await init({ module_or_path: wasm });
  return new Session(link);
}

function help(port: MessagePort) {
  let started: Promise<unknown> = Promise.resolve();
  port.onmessage = ({ data }: MessageEvent<ToHelper>) => {
    if ("wasm" in data) {
      started = init({ module_or_path: data.wasm });
      return;
    }
    cancelled = false;
    const answered = started.then(() => work(link, data.task));
    reply(port, answered, data.tray);
  };
}

let session: Promise<Session> | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function call(id: number, method: string, values: unknown[]) {
  try {
    const target = await session;
    cancelled = false;
    tell({ type: "answer", id, value: await Reflect.apply(Reflect.get(target ?? {}, method), target, values) });
  } catch (error) {
    tell({ type: "error", id, message: describe(error) });
  }
  enlist(1);
}

addEventListener("message", ({ data: order }: MessageEvent<Order>) => {
  if (order.type === "lead") {
    reserve = order.helpers;
    session = lead(order.core);
  } else if (order.type === "help") help(order.lead);
  else if (order.type === "cancel") cancelled = true;
  else queue = queue.then(() => call(order.id, order.method, order.values));
});

// A trap, as when memory runs out, leaves the call that caused it waiting for ever.
addEventListener("error", (event) => tell({ type: "crash", message: event.message }));
addEventListener("unhandledrejection", (event) => tell({ type: "crash", message: describe(event.reason) }));
