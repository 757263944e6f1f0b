// The records of a file, as tables or as bytes. One selection joins a finding, a cell and its bytes.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { core, type FileReport, type FileView, type Filter, type Finding, type Rowset } from "../engine/engine";
import { FindingLine } from "../results/Findings";
import { Scroller } from "../shell/Scroller";
import { complain, type Selection, selection, stale, withProgress } from "../state/drop";
import { useFetched } from "../state/fetched";
import { count, t } from "../state/preferences";
import { Bytes } from "./Bytes";
import { RawGrid, TableGrid } from "./grids";
import { Summary } from "./Summary";

/** The choice of table that stands for the records as they are stored. */
const RAW = -1;

function placesOf(file: FileReport): Finding[] {
  const all = stale.value ? [] : file.findings.flatMap((finding) => [finding, ...finding.others]);
  return all
    .filter((finding) => finding.record !== null)
    .sort((a, b) => (a.record ?? 0) - (b.record ?? 0) || (a.offset ?? 0) - (b.offset ?? 0));
}

function Entry({
  action,
  label,
  hint,
  onEnter,
}: {
  action: string;
  label: string;
  hint: string;
  onEnter(text: string): void;
}) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.isComposing) onEnter((event.currentTarget as HTMLInputElement).value.trim());
  };
  return (
    <input
      type="text"
      data-action={action}
      aria-label={label}
      aria-keyshortcuts={hint}
      placeholder={`${label}  ${hint}`}
      onKeyDown={onKeyDown}
    />
  );
}

function Records({ file, view }: { file: FileReport; view: FileView }) {
  const main = view.tables.findIndex((table) => table.main);
  const choice = useSignal(typeof selection.peek()?.offset === "number" && view.records > 0 ? RAW : main);
  const [row, filter, notice] = [useSignal(0), useSignal<Filter | null>(null), useSignal("")];
  const [hex, summary, root] = [useSignal(false), useSignal(false), useRef<HTMLDivElement>(null)];
  const [selected, table, places] = [selection.value, view.tables[choice.value], placesOf(file)];
  const rowset: Rowset = { file: file.name, table: table ? choice.value : main, filter: filter.value };
  const column = Math.max(0, table?.columns.findIndex(({ name }) => name === selected?.field) ?? 0);
  const rows =
    useFetched(rowset, () => (filter.value ? withProgress(core.rows(rowset, 0, 1)) : null))?.[1] ??
    (filter.value ? 0 : (table?.rows ?? 0));
  const raw = useFetched([file.name, selected?.record, selected?.offset], () =>
    selected && (view.records > 0 || selected.offset)
      ? core.excerpt(file.name, selected.record, selected.offset)
      : null,
  );
  const here = places.filter(
    ({ record, offset }) => record === selected?.record && (selected.offset ?? offset) === offset,
  );
  const focus = (selector: string) => root.current?.querySelector<HTMLElement>(selector)?.focus();

  /** Selects a record, turning to the bytes if the table on screen does not hold it. */
  const go = async (wanted: Selection, within = choice.value) => {
    const [found, exact] =
      within === RAW ? [0, false] : await core.rowAt({ ...rowset, table: within, filter: filter.value }, wanted.record);
    [choice.value, row.value] = [exact || view.records === 0 ? within : RAW, found];
    selection.value = { ...wanted, record: Math.max(1, Math.min(wanted.record, view.records || wanted.record)) };
    focus(".grid");
  };
  const show = async (within: number) => {
    filter.value = null;
    const [found] =
      within === RAW ? [0] : await core.rowAt({ file: file.name, table: within, filter: null }, selected?.record ?? 1);
    [choice.value, row.value] = [within, found];
  };
  const step = (forward: boolean) => {
    const order = (place: Finding) =>
      (place.record ?? 0) - (selected?.record ?? 0) || (place.offset ?? 0) - (selected?.offset ?? -1);
    const next = forward
      ? (places.find((place) => order(place) > 0) ?? places[0])
      : (places.findLast((place) => order(place) < 0) ?? places.at(-1));
    if (next) go({ ...next, record: next.record ?? 1 }).catch(complain);
  };
  const search = async (text: string) => {
    const from = table && selected ? row.value + 1 : 0;
    const hit =
      (await withProgress(core.find(rowset, text, from))) ??
      (from > 0 ? await withProgress(core.find(rowset, text, 0)) : null);
    notice.value = hit ? "" : t("Not found", "찾지 못했습니다");
    if (hit)
      [choice.value, row.value, selection.value] = [
        rowset.table,
        hit.row,
        { record: hit.record, field: view.tables[rowset.table]?.columns[hit.column]?.name },
      ];
  };
  const narrow = (text: string) => {
    [choice.value, filter.value, row.value] = [rowset.table, text ? { column, text } : null, 0];
    focus(".grid");
  };
  const onKey = (event: KeyboardEvent) => {
    const beside = (by: number) => {
      const field = table?.columns[column + by]?.name;
      if (field && selected) selection.value = { record: selected.record, field };
    };
    const actions: Record<string, () => unknown> = {
      g: () => focus("[data-action=go-to]"),
      "/": () => focus("[data-action=search]"),
      f: () => focus("[data-action=filter]"),
      n: () => step(true),
      N: () => step(false),
      h: () => {
        hex.value = !hex.value;
      },
      ...(table && { ArrowLeft: () => beside(-1), ArrowRight: () => beside(1) }),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  };
  // A selection made elsewhere is followed once, on arrival.
  useEffect(() => {
    if (selected) go(selected).catch(complain);
  }, []);

  return (
    <div class="viewer" ref={root}>
      <div class="row tools">
        <select
          aria-label={t("View", "보기")}
          data-action="table"
          value={choice.value}
          onChange={(event) => show(Number(event.currentTarget.value)).catch(complain)}
        >
          {view.tables.map(({ name, rows }, at) => (
            <option key={name} value={at}>
              {name} ({count(rows)})
            </option>
          ))}
          {view.records > 0 && (
            <option value={RAW}>
              {t("Bytes", "바이트")} ({count(view.records)})
            </option>
          )}
        </select>
        <Entry
          action="go-to"
          label={t("Go to record", "레코드 이동")}
          hint="g"
          onEnter={(text) =>
            go({ record: Number(text.replaceAll(",", "")) || 1, field: selected?.field }).catch(complain)
          }
        />
        <Entry action="search" label={t("Search", "검색")} hint="/" onEnter={(text) => text && search(text)} />
        <Entry
          action="filter"
          label={`${t("Filter", "필터")} ${view.tables[rowset.table]?.columns[column]?.name ?? ""}`}
          hint="f"
          onEnter={narrow}
        />
        <button
          type="button"
          data-action="next-finding"
          aria-keyshortcuts="n"
          disabled={places.length === 0}
          onClick={() => step(true)}
        >
          {t("Next finding", "다음 발견 사항")} <kbd>n</kbd>
        </button>
        <button
          type="button"
          aria-pressed={hex.value}
          aria-keyshortcuts="h"
          onClick={() => {
            hex.value = !hex.value;
          }}
        >
          {t("Hex", "16진수")} <kbd>h</kbd>
        </button>
        <button
          type="button"
          data-action="summary"
          aria-pressed={summary.value}
          onClick={() => {
            summary.value = !summary.value;
          }}
        >
          {t("Summary", "요약")}
        </button>
        <span class="muted" role="status" data-notice>
          {filter.value && table
            ? `${table.columns[filter.value.column]?.name} ${filter.value.text}: ${count(rows)} `
            : ""}
          {notice.value}
        </span>
      </div>
      {summary.value ? (
        <Summary rowset={rowset} columns={view.tables[rowset.table]?.columns ?? []} />
      ) : table ? (
        <TableGrid {...{ rowset, table, rows, places, column, onKey }} row={row} />
      ) : (
        <RawGrid file={file.name} records={view.records} places={places} onKey={onKey} />
      )}
      <div class="inspector" data-selection={selected?.record}>
        {here.slice(0, 3).map((finding) => (
          <FindingLine key={finding.message} finding={finding} />
        ))}
        {raw && (
          <Scroller label={t("Bytes of the selected record", "선택한 레코드의 바이트")}>
            <Bytes raw={raw} mark={selected} hex={hex.value} ruler reveal />
          </Scroller>
        )}
      </div>
    </div>
  );
}

export function Viewer({ file }: { file: FileReport }) {
  const view = useFetched(file.name, () => core.view(file.name));
  if (!view) return null;
  if (view.tables.length === 0 && view.records === 0) {
    return (
      <p class="muted">
        {t(
          "This format is counted and checked, but not shown as rows.",
          "이 형식은 검사와 건수 확인만 하며 행으로 표시하지 않습니다.",
        )}
      </p>
    );
  }
  return <Records file={file} view={view} />;
}
