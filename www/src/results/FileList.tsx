import { computed, signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Download, FileReport, Results } from "../engine/engine";
import { checkAnyway, chosen, results, selection, shown, stale } from "../state/drop";
import { count, korean, say, t } from "../state/preferences";
import { Badge } from "./Badge";
import { links } from "./Downloads";
import { Advice, FindingLine } from "./Findings";

/** Files drawn in one task, so that thousands of them never hold up the page. */
const SLICE = 50;
const ROW_HEIGHT = 76;
const MOST_LISTED = 50;

/** The results whose files are all in the list. */
export const listed = signal<Results | null>(null);

/** The default outputs by their file's name. Those of the drop are under `null`. */
export const downloadsOf = computed(() => {
  const byFile = new Map<string | null, Download[]>();
  for (const output of results.value?.downloads ?? [])
    byFile.set(output.file, [...(byFile.get(output.file) ?? []), output]);
  return byFile;
});

export const lacksFlag = (file: FileReport): boolean =>
  !file.source && file.findings.some((finding) => finding.rule === "flag-missing");

/** A function and no component, since thousands of components are slow to make and to take away. */
function row(file: FileReport, current: boolean, fresh: boolean) {
  const choose = () => {
    if (!current) [chosen.value, selection.value] = [file.name, null];
  };
  return (
    <li
      key={file.name}
      data-file={file.name}
      data-verdict={fresh ? file.verdict : undefined}
      class={current ? "current" : undefined}
    >
      <button type="button" class="file" aria-current={current} onClick={choose} onKeyDown={moveAmongFiles}>
        <span class="name">{file.name}</span>
        {fresh && file.reconciliation && Badge({ state: file.reconciliation.result })}
        {Badge({ state: fresh ? file.verdict : "stale" })}
        <span class="summary">{fresh && say(file.summary)}</span>
      </button>
      {fresh && links(downloadsOf.value.get(file.name) ?? [], current)}
      {fresh && lacksFlag(file) && (
        <button type="button" class="link" data-action="check-anyway" onClick={() => checkAnyway(file.name)}>
          {t("Check it anyway", "플래그 없이 검사")}
        </button>
      )}
    </li>
  );
}

/** Up and down choose a file, and right leaves the list for the chosen one's tabs. */
function moveAmongFiles(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowUp: -1, ArrowRight: 0 }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const all = [...document.querySelectorAll<HTMLElement>(".files .file")];
  const next = step
    ? all[all.indexOf(event.currentTarget as HTMLElement) + step]
    : document.querySelector<HTMLElement>(".tabs [aria-selected=true]");
  next?.focus();
  next?.click();
}

function Slice({ files, fresh }: { files: FileReport[]; fresh: boolean }) {
  const names = useMemo(() => new Set(files.map((file) => file.name)), [files]);
  const current = useMemo(() => computed(() => (names.has(shown.value?.name ?? "") ? shown.value : null)), [names]);
  return <>{files.map((file) => row(file, file === current.value, fresh))}</>;
}

/** How many of `slices` may be drawn. One more is let in with each task, and it starts again when they change. */
function useDrawn(slices: unknown[]): number {
  const [progress, setProgress] = useState({ slices, drawn: 1 });
  const drawn = progress.slices === slices ? progress.drawn : 1;
  useLayoutEffect(() => {
    if (drawn >= slices.length) return;
    // A timer would crawl in a tab that is not in front.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => setProgress({ slices, drawn: drawn + 1 });
    port2.postMessage(null);
    return () => port1.close();
  }, [slices, drawn]);
  return drawn;
}

export function FileList({ results: found }: { results: Results }) {
  const [{ files, findings, ignored, summary }, fresh] = [found.report, !stale.value];
  const slices = useMemo(
    () =>
      Array.from({ length: Math.ceil(files.length / SLICE) }, (_, at) => (
        <Slice key={at} files={files.slice(at * SLICE, (at + 1) * SLICE)} fresh={fresh} />
      )),
    [files, fresh, korean.value],
  );
  const drawn = useDrawn(slices);
  useLayoutEffect(() => {
    listed.value = drawn >= slices.length ? found : null;
  });
  return (
    <nav class="files" aria-label={t("Files", "파일")}>
      {fresh && findings.length > 0 && (
        <ul class="drop-findings">
          {findings.slice(0, MOST_LISTED).map((finding) => (
            <li key={finding.message}>
              <FindingLine finding={finding} />
              {finding.message === summary.en && <Advice finding={finding} />}
            </li>
          ))}
          {findings.length > MOST_LISTED && (
            <li class="muted">+{count(findings.length - MOST_LISTED)} (report.json)</li>
          )}
        </ul>
      )}
      {slices.map((slice, at) => (
        <ul
          key={slice.key}
          class={at > 0 ? "later" : undefined}
          style={{ containIntrinsicHeight: `auto ${SLICE * ROW_HEIGHT}px` }}
        >
          {at < drawn && slice}
        </ul>
      ))}
      <div class="rest">
        {ignored.length > 0 && (
          <p class="muted" data-ignored>
            {t("Ignored, having no role: ", "역할이 없어 무시한 파일: ")}
            {ignored.slice(0, MOST_LISTED).join(", ")}
            {ignored.length > MOST_LISTED && ` (+${count(ignored.length - MOST_LISTED)})`}
          </p>
        )}
        {fresh && links(downloadsOf.value.get(null) ?? [], true)}
      </div>
    </nav>
  );
}
