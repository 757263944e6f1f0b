// Files from a drop, a file button or a sample, each with its path.

import { signal } from "@preact/signals";
import { fromBase64 } from "../engine/base64";
import { add, clear, complain } from "../state/drop";

export const dragging = signal(false);

async function below(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const [reader, children] = [(entry as FileSystemDirectoryEntry).createReader(), [] as FileSystemEntry[]];
  // A reader gives a hundred entries at a time.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return (await Promise.all(children.map(below))).flat();
    children.push(...more);
  }
}

async function inside(handle: FileSystemHandle, path: string): Promise<[string, File][]> {
  if (handle instanceof FileSystemFileHandle) return [[path, await handle.getFile()]];
  const children: FileSystemHandle[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) children.push(child);
  return (await Promise.all(children.map((child) => inside(child, `${path}/${child.name}`)))).flat();
}

type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

async function filesOf(item: Item): Promise<[string, File][]> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? [[file.name, file]] : [];
  // Chromium cannot list an entry for a page that was opened from a disk.
  const handle = location.protocol === "file:" && (await item.getAsFileSystemHandle?.());
  return handle ? inside(handle, handle.name) : below(entry);
}

/** One folder alone is the drop itself, as it is for the native host. */
function addFromFolder(found: [string, File][]) {
  const top = `${found[0]?.[0].split("/")[0]}/`;
  const isOne = found.every(([path]) => path.startsWith(top));
  add(isOne ? found.map(([path, file]) => [path.slice(top.length), file]) : found);
}

export function addChosen(input: HTMLInputElement) {
  addFromFolder([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
  // So that choosing the same file again is a change.
  input.value = "";
}

export function openSample(name: string) {
  clear();
  add((SAMPLES[name] ?? []).map(([path, base64]) => [path, new File([fromBase64(base64)], path)]));
}

export function acceptDrops() {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dragging.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) dragging.value = false;
  });
  addEventListener("drop", (event) => {
    dragging.value = false;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    Promise.all([...event.dataTransfer.items].map(filesOf)).then((found) => addFromFolder(found.flat()), complain);
  });
}
