import type { FileReport } from "../engine/engine";
import { Editor } from "../layout/Editor";
import { Settings } from "../profile/Settings";
import { Differences } from "../reconcile/Differences";
import { ReformatTab } from "../reformat/ReformatTab";
import { remove, stale, type Tab, tab } from "../state/drop";
import { t } from "../state/preferences";
import { Viewer } from "../viewer/Viewer";
import { Badge } from "./Badge";
import { Overview } from "./Overview";

const PANELS = {
  overview: Overview,
  records: Viewer,
  differences: Differences,
  layout: Editor,
  settings: Settings,
  reformat: ReformatTab,
};

/** Arrow keys move among tabs, which share one tab stop. */
function moveAmongTabs(event: KeyboardEvent) {
  const own = event.currentTarget as HTMLElement;
  const next = { ArrowRight: own.nextElementSibling, ArrowLeft: own.previousElementSibling }[event.key];
  if (next instanceof HTMLElement) {
    next.focus();
    next.click();
  }
}

export function FileDetail({ file }: { file: FileReport }) {
  const hasLayout = file.reading.layout !== null || (file.reading.format === "" && !file.source);
  const tabs: [Tab, string, boolean][] = [
    ["overview", t("Verdict", "판정"), true],
    ["records", t("Records", "레코드"), file.records !== null],
    ["differences", t("Reconciliation", "대사"), file.reconciliation !== null],
    ["layout", t("Layout", "레이아웃"), hasLayout],
    ["settings", t("Profile", "프로필"), true],
    ["reformat", t("Reformat", "변환"), true],
  ];
  const offered = tabs.filter(([, , applies]) => applies);
  const current = offered.some(([name]) => name === tab.value) ? tab.value : "overview";
  const Panel = PANELS[current];
  return (
    <section class="detail" aria-label={file.name}>
      <div class="heading">
        <Badge state={stale.value ? "stale" : file.verdict} />
        {!stale.value && file.reconciliation && <Badge state={file.reconciliation.result} />}
        <h2>{file.name}</h2>
        <button type="button" class="quiet" data-action="remove" onClick={() => remove(file.name)}>
          {t("Remove", "빼기")}
        </button>
      </div>
      <div class="tabs" role="tablist">
        {offered.map(([name, label]) => (
          <button
            key={name}
            type="button"
            role="tab"
            data-tab={name}
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onKeyDown={moveAmongTabs}
            onClick={() => {
              tab.value = name;
            }}
          >
            {label}
          </button>
        ))}
      </div>
      <div class={`panel ${current}`} role="tabpanel" aria-label={offered.find(([name]) => name === current)?.[1]}>
        <Panel file={file} />
      </div>
    </section>
  );
}
