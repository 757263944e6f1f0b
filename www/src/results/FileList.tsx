import { computed, signal, useComputed } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Download, FileReport, Results } from "../engine/engine";
import { checkAnyway, chosen, results, selection, shown, stale } from "../state/drop";
import { count, say, t } from "../state/preferences";
import { Badge } from "./Badge";
import { Links } from "./Downloads";
import { FindingLine } from "./Findings";

/** Rows drawn in one go, so that thousands of files never hold up the page. */
const BATCH = 150;
const MOST_IGNORED = 50;

/** The results whose files are all in the list. */
export const listed = signal<Results | null>(null);

/** Outputs by their file's name. Those of the drop are under `null`. */
export const downloadsOf = computed(() => {
  const byFile = new Map<string | null, Download[]>();
  for (const output of results.value?.downloads ?? [])
    byFile.set(output.file, [...(byFile.get(output.file) ?? []), output]);
  return byFile;
});

export function CheckAnyway({ file }: { file: FileReport }) {
  if (!file.findings.some((finding) => finding.rule === "flag-missing") || file.source) return null;
  return (
    <button type="button" class="link" data-action="check-anyway" onClick={() => checkAnyway(file.name)}>
      {t("Check it anyway", "플래그 없이 검사")}
    </button>
  );
}

function FileRow({ file }: { file: FileReport }) {
  const current = useComputed(() => shown.value?.name === file.name).value;
  const fresh = !stale.value;
  const choose = () => {
    [chosen.value, selection.value] = [file.name, null];
  };
  return (
    <li data-file={file.name} data-verdict={fresh ? file.verdict : undefined} class={current ? "current" : undefined}>
      <button type="button" class="file" aria-current={current} onClick={choose}>
        <span class="name">{file.name}</span>
        {fresh && file.reconciliation && <Badge state={file.reconciliation.result} />}
        <Badge state={fresh ? file.verdict : "stale"} />
        <span class="summary">{fresh && say(file.summary)}</span>
      </button>
      {fresh && <Links downloads={downloadsOf.value.get(file.name) ?? []} />}
      {fresh && <CheckAnyway file={file} />}
    </li>
  );
}

export function FileList({ results: found }: { results: Results }) {
  const { files, findings, ignored } = found.report;
  const [drawn, setDrawn] = useState(BATCH);
  const rows = useMemo(() => files.map((file) => <FileRow key={file.name} file={file} />), [files]);
  useEffect(() => {
    if (drawn >= files.length) {
      listed.value = found;
      return;
    }
    const timer = setTimeout(() => setDrawn(drawn + BATCH));
    return () => clearTimeout(timer);
  }, [drawn, files, found]);
  return (
    <nav class="files" aria-label={t("Files", "파일")}>
      {!stale.value && findings.length > 0 && (
        <ul class="drop-findings">
          {findings.slice(0, MOST_IGNORED).map((finding) => (
            <li key={finding.message}>
              <FindingLine finding={finding} />
            </li>
          ))}
          {findings.length > MOST_IGNORED && (
            <li class="muted">+{count(findings.length - MOST_IGNORED)} (report.json)</li>
          )}
        </ul>
      )}
      <ul>{rows.slice(0, drawn)}</ul>
      <div class="rest">
        {ignored.length > 0 && (
          <p class="muted" data-ignored>
            {t("Ignored, having no role: ", "역할이 없어 무시한 파일: ")}
            {ignored.slice(0, MOST_IGNORED).join(", ")}
            {ignored.length > MOST_IGNORED && ` (+${count(ignored.length - MOST_IGNORED)})`}
          </p>
        )}
        {!stale.value && <Links downloads={downloadsOf.value.get(null) ?? []} />}
      </div>
    </nav>
  );
}
