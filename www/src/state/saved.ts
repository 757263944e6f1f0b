// Saved profiles and their layouts. Users' data is never stored.
import { signal } from "@preact/signals";
import type { Setup } from "../engine/engine";
import { store, stored } from "./preferences";

const VERSION = 1;

const isSetup = ({ name, profile, files }: Setup): boolean =>
  [name, profile, ...files.flat()].every((text) => typeof text === "string") &&
  files.every((file) => file.length === 2);

/** `null` means that the browser holds something that this release cannot read, and so must not write over. */
function load(): Setup[] | null {
  try {
    const { version, profiles } = JSON.parse(stored("profiles") ?? `{"version":${VERSION},"profiles":[]}`);
    return version === VERSION && profiles.every(isSetup) ? profiles : null;
  } catch {
    return null;
  }
}

export const saved = signal(load());

addEventListener("storage", () => {
  saved.value = load();
});

/** Replaces or removes the profile of that name. False means that the browser would not keep it. */
export function save(name: string, setup: Setup | null): boolean {
  // Another tab may have saved one since this page loaded.
  const profiles = load()
    ?.filter((other) => other.name !== name)
    .concat(setup ?? []);
  const kept = profiles !== undefined && store("profiles", JSON.stringify({ version: VERSION, profiles }));
  saved.value = load();
  return kept;
}
