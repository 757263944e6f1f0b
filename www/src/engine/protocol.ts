import type { Parcel, Stage } from "./wasm/core";

/** From the page to a worker. The lead runs the session; helpers run the tasks that it hands out. */
export type Order =
  | { type: "lead"; core: string; helpers: MessagePort[] }
  | { type: "help"; lead: MessagePort }
  | { type: "call"; id: number; method: string; values: unknown[] }
  | { type: "cancel" };

/** From a worker to the page. */
export type News =
  | { type: "answer"; id: number; value: unknown }
  | { type: "error"; id: number; message: string }
  | { type: "begin"; stage: Stage; file: string; bytes: number }
  | { type: "advance"; bytes: number }
  | { type: "enlisted" }
  | { type: "crash"; message: string };

export type ToHelper = { wasm: ArrayBuffer } | { task: Parcel; tray: ArrayBuffer };
export type FromHelper = { answer: Parcel; tray: ArrayBuffer } | { error: string };

export const describe = (error: unknown): string => (error instanceof Error ? error.message : String(error));
