import type { InitInput, OutputKind, Report } from "./core.js";

export type { FileReport, Finding, Outcome, OutputKind, Reconciliation, Report, Severity, Verdict } from "./core.js";

type Bytes = string | ArrayBuffer | ArrayBufferView | Blob;

/** A file's bytes, whole or in chunks. A string is taken as UTF-8. Only a Blob is not copied into memory. */
export type Content = Bytes | Iterable<Bytes> | AsyncIterable<Bytes>;

/** A checked drop. */
export interface Checked {
  /** The verdicts and findings. Its files are in order of urgency. */
  readonly report: Report;
  /** What `cycle` would exit with. */
  readonly status: number;
  /** The status is 0: something was processed, nothing failed and no trailer went unchecked. */
  readonly accepted: boolean;
  /** One path of the result tree, such as `files/era.835/claims.parquet`. It rejects if there is no such path. */
  output(path: string): Promise<Blob>;
  /** The result tree with these kinds of output, or with the default ones, by path. */
  outputs(kinds?: OutputKind[]): Promise<Map<string, Blob>>;
  /** Frees its memory now, rather than when it is collected. No output can be made afterwards. */
  close(): Promise<void>;
}

/** Checks one drop, given by path. Whatever is wrong with the files is in the report, and is never thrown. */
export function check(files: Record<string, Content> | Iterable<readonly [string, Content]>): Promise<Checked>;

/** Loads the wasm module. Call it first only if your bundler does not put `core_bg.wasm` beside the script. */
export function load(wasm?: InitInput): Promise<void>;
