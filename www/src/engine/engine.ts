import { signal } from "@preact/signals";
import type { News, Order } from "./protocol";
import type { Session, Stage } from "./wasm/core";

export type * from "./wasm/core";

/** Each worker holds tens of megabytes, and a disk feeds no more than this many. */
const MOST_HELPERS = 6;
const PROGRESS_MS = 250;

export interface Progress {
  stage: Stage;
  file: string;
  bytes: number;
  done: number;
  started: number;
}

/** The session's methods, each answered later by the lead worker. */
type Remote = {
  [Name in keyof Session]: Session[Name] extends (...values: infer Values) => infer Value
    ? (...values: Values) => Promise<Awaited<Value>>
    : never;
};

/** The call was dropped because the user cancelled it, or newer work replaced it. */
export class Cancelled extends Error {}

/** The core in a pool of workers. Calls run one at a time, in order. */
export class Engine {
  readonly progress = signal<Progress | null>(null);
  readonly core = new Proxy({} as Remote, {
    get:
      (_, method: string) =>
      (...values: unknown[]) =>
        this.call(method, values),
  });
  private readonly script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private workers: Worker[] = [];
  private calls = 0;
  private startHelper = () => {};
  private latest: Progress | null = null;
  private drawing = 0;

  /** Asks the current call to give up at its next read. The session lives on. */
  interrupt() {
    for (const worker of this.workers) worker.postMessage({ type: "cancel" } satisfies Order);
  }

  /** Ends all work at once. The next call starts a new session. */
  stop(why: Error = new Cancelled()) {
    for (const worker of this.workers.splice(0)) worker.terminate();
    for (const call of this.waiting.values()) call.reject(why);
    this.waiting.clear();
    this.report(null);
  }

  private call(method: string, values: unknown[]): Promise<unknown> {
    if (this.workers.length === 0) this.start();
    const id = ++this.calls;
    return new Promise((resolve, reject) => {
      this.workers[0]?.postMessage({ type: "call", id, method, values } satisfies Order);
      this.waiting.set(id, { resolve, reject });
    });
  }

  private start() {
    const spawn = (order: Order, ports: MessagePort[]) => {
      const worker = new Worker(this.script);
      worker.onmessage = (event: MessageEvent<News>) => this.workers.includes(worker) && this.hear(event.data);
      worker.postMessage(order, ports);
      this.workers.push(worker);
    };
    // The lead keeps one in reserve.
    const count = Math.min(navigator.hardwareConcurrency || 2, MOST_HELPERS) + 1;
    const channels = Array.from({ length: count }, () => new MessageChannel());
    const helpers = channels.map((channel) => channel.port1);
    spawn({ type: "lead", core: document.getElementById("core")?.textContent ?? "", helpers }, helpers);
    // A helper starts once the lead wants it, so that the lead is ready sooner.
    this.startHelper = () => {
      for (const { port2 } of channels.splice(0, 1)) spawn({ type: "help", lead: port2 }, [port2]);
    };
  }

  /** Each drawing takes time from the workers, so progress is shown a few times a second. */
  private report(progress: Progress | null) {
    this.latest = progress;
    if (!progress?.done) this.progress.value = progress;
    else if (!this.drawing) {
      this.drawing = window.setTimeout(() => {
        [this.drawing, this.progress.value] = [0, this.latest];
      }, PROGRESS_MS);
    }
  }

  private hear(news: News) {
    if (news.type === "crash") this.stop(new Error(news.message));
    else if (news.type === "enlisted") this.startHelper();
    else if (news.type === "begin") this.report({ ...news, done: 0, started: performance.now() });
    else if (news.type === "advance")
      this.report(this.latest && { ...this.latest, done: this.latest.done + news.bytes });
    else {
      const call = this.waiting.get(news.id);
      this.waiting.delete(news.id);
      this.report(null);
      if (news.type === "answer") call?.resolve(news.value);
      else call?.reject(news.message.endsWith("cancelled") ? new Cancelled() : new Error(news.message));
    }
  }
}

/** The engine that holds the run on screen. */
export const engine = new Engine();
export const core = engine.core;
