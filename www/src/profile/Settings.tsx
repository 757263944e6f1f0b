import { useSignal } from "@preact/signals";
import { core, type FileReport, type Finding, type Profile, type Setup } from "../engine/engine";
import { editing } from "../layout/editing";
import { FindingLine } from "../results/Findings";
import { complain, files } from "../state/drop";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { save, saved } from "../state/saved";
import { changeProfile, settingsOf, settled } from "../state/settings";
import { useEncodings } from "./EncodingChoice";
import { Field } from "./Field";
import { GENERAL, type Key, SECTIONS, SWITCHES } from "./keys";
import { downloadSetup, SavedProfiles } from "./SavedProfiles";

type Values = Record<string, unknown>;

/** A section with no key set is left out, since its mere presence can mean something. */
function withKey(profile: Profile, section: string | null, key: string, value: unknown): Profile {
  if (section === null) return { ...profile, [key]: value };
  const values = { ...((profile as Values)[section] as Values), [key]: value };
  return { ...profile, [section]: Object.values(values).some((value) => value !== null) ? values : null };
}

/** The file's profile with all that it names, so that it works on another day and in another folder. */
async function standalone(file: FileReport, name: string): Promise<Setup | Finding> {
  const { profile, files: carried, layout } = await settingsOf(file.name);
  const textOf = async (path?: string | null) =>
    carried.find(([other]) => other === path)?.[1] ?? (await files.value.get(path ?? "")?.text());
  const [source, statements] = [profile.layout ?? file.reading.layout, profile.reformat?.statements];
  const edited = carried.find(([other]) => other === profile.layout && other.endsWith(".md"))?.[1] ?? layout;
  const [layoutText, statementsText] = [edited ?? (await textOf(source)), await textOf(statements)];
  const stem = name.replace(/[\\/:*?"<>|]/g, "_");
  const [layoutName, statementsName] = [edited ? `${stem}.layout.md` : `${stem}.cpy`, `${stem}.sort`];
  const named = {
    ...profile,
    ...(layoutText && { layout: layoutName }),
    ...(statementsText && { reformat: { ...profile.reformat, statements: statementsName } }),
  };
  const kept = [
    [layoutName, layoutText],
    [statementsName, statementsText],
  ].filter((pair): pair is [string, string] => !!pair[1]);
  const text = await core.profileText(name, named);
  return "Err" in text ? text.Err : { name, profile: text.Ok, files: kept };
}

export function Settings({ file }: { file: FileReport }) {
  const first = useFetched(file.name, () => settled().then(() => settingsOf(file.name)));
  const encodings = useEncodings();
  const [changed, fault, notice] = [useSignal<Profile | null>(null), useSignal<Finding | null>(null), useSignal("")];
  const name = useSignal(saved.value?.find((setup) => setup.name === file.profile)?.name ?? "");
  const restarts = useSignal<Record<string, number>>({});
  const profile = changed.value ?? first?.profile;
  if (!profile) return null;
  const set = async (section: string | null, key: string, value: unknown) => {
    const next = withKey(changed.value ?? profile, section, key, value);
    [changed.value, notice.value] = [next, ""];
    if (key === "layout" || section === "copybook") editing.value = null;
    fault.value = await changeProfile(file.name, () => next);
  };
  // Turning a section off unsets its keys, so its controls start again.
  const toggle = (section: string, wanted: boolean) => {
    restarts.value = { ...restarts.value, [section]: (restarts.value[section] ?? 0) + 1 };
    set(null, section, wanted ? {} : null);
  };
  const fields = (section: string | null, keys: Record<string, Key>) =>
    Object.entries(keys).map(([key, [control, english, korean, usual]]) => {
      const value = (section ? ((profile as Values)[section] as Values | null) : (profile as Values))?.[key];
      return (
        <Field
          key={key}
          name={section ? `${section}.${key}` : key}
          label={t(english, korean)}
          usual={(typeof usual === "function" ? (value ?? null) === null && usual(file) : usual) || ""}
          found={typeof usual === "function"}
          set={(value) => set(section, key, value)}
          {...{ control, value, encodings }}
        />
      );
    });
  const keep = async (how: (setup: Setup) => string) => {
    // The click may be what ended the last edit.
    await settled();
    if (fault.value) return;
    const setup = await standalone(file, name.value.trim());
    if ("rule" in setup) fault.value = setup;
    else notice.value = how(setup);
  };
  const inBrowser = (setup: Setup) =>
    save(setup.name, setup)
      ? t(
          `Saved. Files like ${(changed.value ?? profile).match} will use it.`,
          `저장했습니다. ${(changed.value ?? profile).match} 파일에 적용됩니다.`,
        )
      : t(
          "This browser would not keep it. Download it instead.",
          "브라우저에 저장할 수 없습니다. 파일로 내려받으세요.",
        );
  const ready = name.value.trim() !== "" && !!profile.match && !fault.value;
  return (
    <>
      <div class="row">
        <label>
          {t("Profile name", "프로필 이름")}{" "}
          <input
            type="text"
            data-action="profile-name"
            value={name.value}
            onInput={(event) => {
              name.value = event.currentTarget.value;
            }}
          />
        </label>
        <button
          type="button"
          class="primary"
          data-action="save-profile"
          disabled={!ready}
          onClick={() => keep(inBrowser).catch(complain)}
        >
          {t("Save in this browser", "브라우저에 저장")}
        </button>
        <button
          type="button"
          data-action="download-profile"
          disabled={!ready}
          onClick={() => keep((setup) => downloadSetup(setup) ?? "").catch(complain)}
        >
          {t("Download as files", "파일로 내려받기")}
        </button>
      </div>
      <p class="muted" role="status" data-notice>
        {notice.value ||
          t(
            "A saved profile keeps these settings and the layout, never your data. It needs a name and a file pattern.",
            "프로필에는 설정과 레이아웃만 저장되며 데이터는 저장되지 않습니다. 이름과 파일 패턴이 필요합니다.",
          )}
      </p>
      {fault.value && (
        <div role="alert">
          <FindingLine finding={fault.value} />
        </div>
      )}
      <div class="settings-grid">{fields(null, GENERAL)}</div>
      {Object.entries(SECTIONS).map(([section, [english, korean, keys]]) => (
        <details
          key={section}
          open={
            !!(first?.profile as Values | undefined)?.[section] ||
            (section === "csv" && file.reading.delimiter !== null)
          }
        >
          <summary>
            {t(english, korean)} <code class="muted">[{section}]</code>
          </summary>
          {SWITCHES[section] && (
            <label class="switch">
              <input
                type="checkbox"
                data-key={section}
                checked={!!(profile as Values)[section]}
                onChange={(event) => toggle(section, event.currentTarget.checked)}
              />{" "}
              {t(...SWITCHES[section])}
            </label>
          )}
          <div class="settings-grid" key={restarts.value[section]}>
            {fields(section, keys)}
          </div>
        </details>
      ))}
      <SavedProfiles />
    </>
  );
}
