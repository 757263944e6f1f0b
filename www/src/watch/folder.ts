// A folder for the core's watcher, in the worker. `Folder` in core/src/watch says what each method promises.

interface Stamp {
  size: number;
  modified: number;
  is_folder: boolean;
}

/** `move` is not in the standard yet. */
type Movable = FileSystemFileHandle & { move?(folder: FileSystemDirectoryHandle, name: string): Promise<void> };

/** Looks that are under way at once. Each costs a round trip, and thousands at once would starve the browser. */
const LOOKS = 32;
const FOLDER: Stamp = { size: 0, modified: 0, is_folder: true };

const stampOf = (file: File): Stamp => ({ size: file.size, modified: file.lastModified, is_folder: false });
const is = (error: unknown, name: string) => error instanceof DOMException && error.name === name;

function absent(error: unknown): null {
  if (is(error, "NotFoundError")) return null;
  throw error;
}

export class Directory {
  /** The inbox's files as they were last listed, which saves looking each up again. */
  private listed = new Map<string, File>();

  constructor(private readonly root: FileSystemDirectoryHandle) {}

  async list(path: string): Promise<[string, Stamp][]> {
    const folder = path ? await this.parent(`${path}/`).then(([folder]) => folder, absent) : this.root;
    const [handles, files, stamps] = [[] as FileSystemHandle[], new Map<string, File>(), [] as [string, Stamp][]];
    for await (const handle of folder?.values() ?? []) handles.push(handle);
    const queue = handles.values();
    const look = async () => {
      for (const handle of queue) {
        const file = handle instanceof FileSystemFileHandle ? await handle.getFile().catch(absent) : undefined;
        if (file) files.set(handle.name, file);
        if (file !== null) stamps.push([handle.name, file ? stampOf(file) : FOLDER]);
      }
    };
    await Promise.all(Array.from({ length: LOOKS }, look));
    if (!path) this.listed = files;
    return stamps;
  }

  async look(path: string): Promise<Stamp | null> {
    const found = await this.parent(path).catch(absent);
    const file = found?.[0].getFileHandle(found[1]).then((handle) => handle.getFile());
    return file?.then(stampOf, (error) => (is(error, "TypeMismatchError") ? FOLDER : absent(error))) ?? null;
  }

  async open(path: string, size?: number, modified?: number): Promise<File | null> {
    const known = this.listed.get(path);
    if (known && known.size === size && known.lastModified === modified) return known;
    return this.file(path)
      .then((handle) => handle.getFile())
      .catch(absent);
  }

  async write(path: string, blob: Blob) {
    const stream = await (await this.file(path, true)).createWritable();
    try {
      await stream.write(blob);
      await stream.close();
    } catch (error) {
      await stream.abort().catch(() => undefined);
      throw error;
    }
  }

  async rename(from: string, to: string) {
    const [handle, [folder, name]] = [await this.file(from), await this.parent(to, true)];
    // The browser's own move would overwrite.
    if (await this.look(to)) throw new Error("the name is taken");
    // In some versions it is there and yet fails for real folders.
    const moved = await handle.move?.(folder, name).then(
      () => true,
      () => false,
    );
    if (!moved) await this.write(to, await handle.getFile());
  }

  async remove(path: string) {
    await this.parent(path)
      .then(([folder, name]) => folder.removeEntry(name))
      .catch(absent);
  }

  private async parent(path: string, create = false): Promise<[FileSystemDirectoryHandle, string]> {
    const parts = path.split("/");
    let folder = this.root;
    for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part, { create });
    return [folder, parts.at(-1) ?? ""];
  }

  private async file(path: string, create = false): Promise<Movable> {
    const [folder, name] = await this.parent(path, create);
    return folder.getFileHandle(name, { create });
  }
}

/** What a file button gives of a folder: its files by path, to read only. */
class Snapshot {
  constructor(private readonly files: Map<string, File>) {}

  async list(path: string): Promise<[string, Stamp][]> {
    const [start, stamps] = [path && `${path}/`, new Map<string, Stamp>()];
    for (const [whole, file] of this.files) {
      const [name = "", below] = whole.slice(start.length).split("/");
      if (whole.startsWith(start)) stamps.set(name, below ? FOLDER : stampOf(file));
    }
    return [...stamps];
  }

  async look(path: string): Promise<Stamp | null> {
    const file = this.files.get(path);
    return file ? stampOf(file) : null;
  }

  async open(path: string): Promise<File | null> {
    return this.files.get(path) ?? null;
  }
}

export const filesOf = (source: FileSystemDirectoryHandle | Map<string, File>) =>
  source instanceof Map ? new Snapshot(source) : new Directory(source);
