// The core as a library. It moves values in and out of the wasm module, and decides nothing.

import initialise, { Session, work } from "./core.js";

let loading;

export function load(wasm) {
  loading ??= initialise(wasm ? { module_or_path: wasm } : undefined).then(
    () => {},
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

const link = {
  async run(tasks) {
    const answers = [];
    for (const task of tasks) answers.push(await work(link, task));
    return answers;
  },
  begin() {},
  advance: () => true,
};

async function toBlob(content) {
  if (content instanceof Blob) return content;
  if (typeof content === "string" || content instanceof ArrayBuffer || ArrayBuffer.isView(content)) {
    return new Blob([content]);
  }
  const chunks = [];
  // A producer may fill one buffer again and again, so each chunk is copied as it comes.
  for await (const chunk of content) chunks.push(await toBlob(chunk));
  return new Blob(chunks);
}

class Checked {
  #session;
  #queue = Promise.resolve();

  constructor(session) {
    this.#session = session;
    this.#refresh();
  }

  #refresh() {
    this.report = this.#session.results().report;
    this.status = this.#session.status();
    this.accepted = this.status === 0;
  }

  // A session takes one call at a time, and making an output can fail a file that has changed.
  #ask(call) {
    const answer = this.#queue.then(call).finally(() => this.#refresh());
    this.#queue = answer.catch(() => {});
    return answer;
  }

  output(path) {
    return this.#ask(() => this.#session.make(path));
  }

  outputs(kinds) {
    return this.#ask(() => this.#session.tree(kinds));
  }

  close() {
    return this.#queue.then(() => this.#session.free());
  }
}

export async function check(files) {
  const [names, blobs] = [[], []];
  for (const [name, content] of Symbol.iterator in files ? files : Object.entries(files)) {
    names.push(name);
    blobs.push(await toBlob(content));
  }
  await load();
  const session = new Session(link);
  await session.check({ names, blobs, anyway: [], edits: [], saved: [] });
  return new Checked(session);
}
