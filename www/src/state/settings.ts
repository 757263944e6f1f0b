// Settings that are changed in the page. They travel to the core as a profile like any other.
import { core, type FileSetup, type Finding, type Profile, type Setup } from "../engine/engine";
import { checkSoon, complain, edits, voidVerdicts } from "./drop";

/** The name under which an edited layout travels with its profile. */
export const EDITED_LAYOUT = "edited.layout.md";

/** What each edit was made from, by its name. */
const sources = new Map<string, FileSetup>();
let queue: Promise<unknown> = Promise.resolve();

async function editOf(file: string): Promise<Setup | undefined> {
  for (const edit of edits.value) if (await core.claims(edit, file)) return edit;
  return undefined;
}

/** The settings of a file, with any changes that have not been checked yet. */
export async function settingsOf(file: string): Promise<FileSetup> {
  const [edit, own] = [await editOf(file), await core.setupOf(file)];
  return { ...((edit && sources.get(edit.name)) ?? own), layout: own.layout };
}

/** Changes a file's settings and has the drop checked again. It gives the reason if they cannot be used. */
export function changeSettings(
  file: string,
  change: (settings: FileSetup) => FileSetup | Promise<FileSetup>,
): Promise<Finding | null> {
  voidVerdicts();
  const apply = async () => {
    const [old, settings] = [await editOf(file), await change(await settingsOf(file))];
    const name = `${settings.profile.match ?? "*"} (edited)`;
    const text = await core.profileText(name, settings.profile, file);
    if ("Err" in text) return text.Err;
    sources.set(name, settings);
    const others = edits.value.filter((edit) => edit !== old && edit.name !== name);
    edits.value = [{ name, profile: text.Ok, files: settings.files }, ...others];
    return null;
  };
  // A change that is refused leaves the settings as they were, and their verdicts come back.
  const applied = queue
    .then(apply)
    .catch((error) => complain(error) ?? null)
    .finally(checkSoon);
  queue = applied;
  return applied;
}

/** Resolves once the changes asked for so far have been made. */
export const settled = (): Promise<unknown> => queue;

export const changeProfile = (file: string, change: (profile: Profile) => Profile) =>
  changeSettings(file, (settings) => ({ ...settings, profile: change(settings.profile) }));

/** Adds or replaces a file that the profile names, such as its layout. */
export function carrying(settings: FileSetup, name: string, text: string): FileSetup {
  return { ...settings, files: [...settings.files.filter(([other]) => other !== name), [name, text]] };
}
