// What watching needs of the browser: a picker, a memory of the folder, a lock and notifications.
import { store, stored } from "../state/preferences";

type Access = { mode: "readwrite" };
export type Picked = FileSystemDirectoryHandle & { requestPermission?(access: Access): Promise<PermissionState> };

declare global {
  interface Window {
    showDirectoryPicker?(options: Access & { id: string }): Promise<Picked>;
  }
}

const ACCESS: Access = { mode: "readwrite" };

export const canWrite = (): boolean => typeof window.showDirectoryPicker === "function";

/** Gives nothing if the user cancels. */
export async function pickFolder(): Promise<Picked | undefined> {
  try {
    return await window.showDirectoryPicker?.({ ...ACCESS, id: "inbox" });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return undefined;
    throw error;
  }
}

/** It may prompt, so it must follow a click. */
export const isAllowed = async (folder: Picked) =>
  ((await folder.requestPermission?.(ACCESS)) ?? "granted") === "granted";

/** Only IndexedDB can hold a folder's handle. Where it is refused, the folder is just picked again. */
async function inStore<Value>(act: (store: IDBObjectStore) => IDBRequest<Value>): Promise<Value | undefined> {
  const done = <Result>(request: IDBRequest<Result>) =>
    new Promise<Result>((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  try {
    const opening = indexedDB.open("tallyline.watch", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("folders");
    const database = await done(opening);
    return await done(act(database.transaction("folders", "readwrite").objectStore("folders"))).finally(() =>
      database.close(),
    );
  } catch {
    return undefined;
  }
}

/** A page that has never watched opens no database. */
export const remembered = async (): Promise<Picked | undefined> =>
  stored("watching") === "yes" ? inStore((folders) => folders.get("inbox")) : undefined;

export async function remember(folder: Picked | null) {
  if (folder) await inStore((folders) => folders.put(folder, "inbox"));
  else await inStore((folders) => folders.delete("inbox"));
  store("watching", folder ? "yes" : "no");
}

const unique = () => `browser ${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`;

/** This browser's name in heartbeats. It stays the same, so that a reload need not wait for its own to run out. */
export function ownName(): string {
  const name = stored("watcher") ?? unique();
  store("watcher", name);
  return name;
}

export interface Hold {
  name: string;
  release(): void;
}

/** Holds the folder against this address's other tabs, or gives null if one of them has it. */
export function lock(folder: Picked): Promise<Hold | null> {
  return new Promise((resolve) => {
    const held = (lock: Lock | null) =>
      lock ? new Promise<void>((release) => resolve({ name: ownName(), release })) : resolve(null);
    const ask = async () => navigator.locks.request(`tallyline.watch.${folder.name}`, { ifAvailable: true }, held);
    // With no lock, each tab is a watcher of its own, and heartbeats keep them apart.
    ask().catch(() => resolve({ name: unique(), release: () => undefined }));
  });
}

export const mayAskToNotify = (): boolean => "Notification" in window && Notification.permission === "default";

export function notify(title: string, body: string) {
  try {
    if (Notification.permission === "granted") new Notification(title, { body }).onclick = () => window.focus();
  } catch {
    // Some browsers have none, or only from a service worker. The page and the title still show it.
  }
}
