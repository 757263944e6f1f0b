// Statements are tried on the first records at each key, and on the whole file only when the user says so.
import { signal, useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { core, type Finding, type Profile, type ReformatSettings, type StatementsPreview } from "../engine/engine";
import { GENERAL, SECTIONS } from "../profile/keys";
import { FindingLine, Findings } from "../results/Findings";
import { answerable, check, complain, files, generation, saveAs, withProgress } from "../state/drop";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { carrying, changeProfile, changeSettings } from "../state/settings";
import { BeforeAfter } from "./BeforeAfter";
import { Cards } from "./Cards";
import { OpenNamed, Products, type Props, RunFindings, Setting } from "./parts";

const EDITED_STATEMENTS = "edited.sort";
const TYPING_MS = 40;

/** What was typed, the statements that it was typed `over`, and those that were `sent` to replace them. */
interface Draft {
  text: string;
  over: string;
  sent?: string;
}

/** A file's draft outlives the tab, and is void once the file has other statements than those two. */
const drafts = signal<ReadonlyMap<File | undefined, Draft>>(new Map());

function keep(file: File | undefined, draft: Draft) {
  const present = new Set<File | undefined>(files.value.values());
  drafts.value = new Map([...[...drafts.value].filter(([other]) => present.has(other)), [file, draft]]);
}

type Changes = Pick<Profile, "encoding" | "framing"> & Pick<ReformatSettings, "lrecl" | "allow_cut">;

function changed(profile: Profile, changes: Changes): Profile {
  const { encoding, framing, lrecl, allow_cut } = { ...profile, ...profile.reformat, ...changes };
  return { ...profile, encoding, framing, reformat: { statements: EDITED_STATEMENTS, lrecl, allow_cut } };
}

function usePreview(file: string, text: string, profile: Profile): StatementsPreview | null {
  const preview = useSignal<StatementsPreview | null>(null);
  useEffect(() => {
    const show = (found: StatementsPreview) => {
      preview.value = found;
    };
    const ask = () => answerable.value && core.previewStatements(file, text, profile).then(show, complain);
    const timer = setTimeout(ask, TYPING_MS);
    return () => clearTimeout(timer);
  }, [file, text, JSON.stringify(profile), generation.value, answerable.value]);
  return preview.value;
}

function Workbench({ file, profile, applied }: Props & { applied: string }) {
  const [changes, refusal] = [useSignal<Changes>({}), useSignal<Finding | null>(null)];
  const source = files.value.get(file.name);
  const kept = drafts.value.get(source);
  const draft = kept && [kept.over, kept.sent].includes(applied) ? kept : undefined;
  const [text, wanted] = [draft?.text ?? applied, changed(profile, changes.value)];
  const preview = usePreview(file.name, text, wanted);
  const records = useMemo(() => preview && <BeforeAfter preview={preview} />, [preview]);
  const faults = text.trim() ? (preview?.faults ?? []) : [];
  const canRun = text.trim() !== "" && faults.every(({ finding }) => finding.severity !== "error");
  const isApplied =
    !!profile.reformat && text === applied && JSON.stringify(wanted) === JSON.stringify(changed(profile, {}));

  const type = (text: string) => {
    keep(source, { ...draft, over: applied, text });
    refusal.value = null;
  };
  const generate = async () => {
    const made = await withProgress(core.suggestStatements(file.name, wanted));
    if (made && "Ok" in made) type(made.Ok);
    else refusal.value = made?.Err ?? null;
  };
  const run = async () => {
    if (!canRun) return;
    keep(source, { text, over: applied, sent: text });
    refusal.value = await changeSettings(file.name, (settings) =>
      carrying({ ...settings, profile: changed(settings.profile, changes.value) }, EDITED_STATEMENTS, text),
    );
    await check();
  };
  const stop = async () => {
    keep(source, { text, over: applied, sent: "" });
    await changeProfile(file.name, (profile) => ({ ...profile, reformat: null }));
    await check();
  };
  const values = { ...wanted, ...wanted.reformat };
  const keys = { ...GENERAL, ...SECTIONS.reformat[2] };
  // The encoding and framing of a file with a layout say how it is read, and belong in its profile.
  const names: (keyof Changes)[] = file.reading.layout ? [] : ["encoding", "framing"];
  return (
    <>
      <div class="row">
        <button type="button" class="primary" data-action="reformat" disabled={!canRun} onClick={run}>
          {t("Reformat the whole file", "파일 전체 변환")}
        </button>
        {isApplied && <Products file={file.name} />}
        {!isApplied && profile.reformat && (
          <span class="badge doubt" data-unapplied>
            {t("Downloads do not have these changes yet", "내려받을 파일에는 아직 반영되지 않았습니다")}
          </span>
        )}
        {!isApplied && preview?.findings.some(({ severity }) => severity === "error") && (
          <span class="badge bad">{t("The file would fail: see below", "이대로는 실패합니다. 아래를 보세요")}</span>
        )}
        <span class="spacer" />
        {profile.reformat && (
          <button type="button" class="quiet" data-action="stop-reformatting" onClick={stop}>
            {t("Stop reformatting", "변환 해제")}
          </button>
        )}
      </div>
      {file.source && (
        <p class="notice">
          {t(
            `This file is the target of ${file.source}, and a target is not reformatted. Remove that file first.`,
            `이 파일은 ${file.source}의 대사 대상이어서 변환되지 않습니다. 먼저 그 파일을 빼세요.`,
          )}
        </p>
      )}
      {refusal.value && (
        <div role="alert">
          <FindingLine finding={refusal.value} />
        </div>
      )}
      <div class="side-by-side">
        <Cards change={type} {...{ text, faults, run }}>
          {!file.reading.layout && (
            <button type="button" data-action="generate" onClick={generate}>
              {t("Generate from columns", "열에서 자동 생성")}
            </button>
          )}
          <OpenNamed
            file={file.name}
            label={t("Open", "열기")}
            action="open-statements"
            naming={(own, statements) => {
              const next = changed(own, changes.value);
              return { ...next, reformat: { ...next.reformat, statements } };
            }}
          />
          <button
            type="button"
            data-action="download-statements"
            disabled={!text}
            onClick={() => saveAs("job.sort", text)}
          >
            {t("Download", "내려받기")}
          </button>
        </Cards>
        {records}
      </div>
      <div class="settings-grid compact">
        {[...names, "lrecl" as const, "allow_cut" as const].map((name) => (
          <Setting
            key={name}
            name={name}
            of={keys[name]}
            value={values[name]}
            set={(value) => {
              changes.value = { ...changes.value, [name]: value };
            }}
          />
        ))}
      </div>
      {isApplied && canRun ? (
        <RunFindings file={file} />
      ) : (
        <Findings file={{ ...file, findings: preview?.findings ?? [] }} />
      )}
    </>
  );
}

export function Statements({ file, profile }: Props) {
  const applied = useFetched(file.name, async () => (await core.statementsOf(file.name)) ?? "");
  return applied === undefined ? null : <Workbench {...{ file, profile, applied }} />;
}
