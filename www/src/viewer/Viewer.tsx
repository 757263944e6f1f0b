// The records of a file, as tables or as bytes. One selection joins a finding, a cell and its bytes.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { core, type FileReport, type FileView, type Filter, type Finding, type Rowset } from "../engine/engine";
import { complain, type Selection, selection, stale, withProgress } from "../state/drop";
import { useFetched } from "../state/fetched";
import { count, t } from "../state/preferences";
import { RawGrid, TableGrid } from "./grids";
import { Inspector } from "./Inspector";
import { Summary } from "./Summary";

/** The choice of table that stands for the records as they are stored. */
const RAW = -1;

function placesOf(file: FileReport): Finding[] {
  const all = stale.value ? [] : file.findings.flatMap((finding) => [finding, ...finding.others]);
  return all
    .filter((finding) => finding.record !== null)
    .sort((a, b) => (a.record ?? 0) - (b.record ?? 0) || (a.offset ?? 0) - (b.offset ?? 0));
}

interface EntryProps {
  action: string;
  label: string;
  /** The key that brings the focus here. */
  hint: string;
  title?: string;
  onEnter(text: string): void;
}

function Entry({ action, label, hint, title, onEnter }: EntryProps) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.isComposing) onEnter((event.currentTarget as HTMLInputElement).value.trim());
  };
  return (
    <span class="entry">
      <input
        type="text"
        data-action={action}
        aria-label={label}
        aria-keyshortcuts={hint}
        placeholder={label}
        spellcheck={false}
        {...{ title, onKeyDown }}
      />
      <kbd>{hint}</kbd>
    </span>
  );
}

function Records({ file, view }: { file: FileReport; view: FileView }) {
  const main = view.tables.findIndex((table) => table.main);
  const choice = useSignal(typeof selection.peek()?.offset === "number" && view.records > 0 ? RAW : main);
  const [row, filter, notice] = [useSignal(0), useSignal<Filter | null>(null), useSignal("")];
  const [hex, summary, root] = [useSignal(false), useSignal(false), useRef<HTMLDivElement>(null)];
  const searched = useRef("");
  const [selected, table, places] = [selection.value, view.tables[choice.value], placesOf(file)];
  const rowset: Rowset = { file: file.name, table: table ? choice.value : main, filter: filter.value };
  const column = Math.max(0, table?.columns.findIndex(({ name }) => name === selected?.field) ?? 0);
  const rows =
    useFetched(rowset, () => (filter.value ? withProgress(core.rows(rowset, 0, 1)) : null))?.[1] ??
    (filter.value ? 0 : (table?.rows ?? 0));
  const focus = (selector: string) => root.current?.querySelector<HTMLElement>(selector)?.focus();

  // The grid may be another one by the time that the page is drawn.
  const focusGrid = () => setTimeout(() => focus(".grid"));

  /** Selects a record, turning to the bytes if the table on screen does not hold it. */
  const go = async (wanted: Selection, within = choice.value) => {
    const [found, exact] =
      within === RAW ? [0, false] : await core.rowAt({ ...rowset, table: within, filter: filter.value }, wanted.record);
    [choice.value, row.value, summary.value, notice.value] = [
      exact || view.records === 0 ? within : RAW,
      found,
      false,
      "",
    ];
    // Where only tables can be seen, a record that is no row leads to the nearest one, unless it has bytes to show.
    const record =
      view.records > 0
        ? Math.min(wanted.record, view.records)
        : exact || typeof wanted.offset === "number"
          ? wanted.record
          : 0;
    selection.value = { ...wanted, record };
    focusGrid();
  };
  const show = async (within: number) => {
    const [found, exact] =
      within === RAW
        ? [0, true]
        : await core.rowAt({ file: file.name, table: within, filter: null }, selected?.record ?? 1);
    [choice.value, row.value, filter.value, selection.value] = [within, found, null, exact ? selected : null];
    const box = root.current?.querySelector<HTMLInputElement>("[data-action=filter]");
    if (box) box.value = "";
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
    // Only asking again moves on from the row that is selected.
    const from = table ? row.value + Number(text === searched.current) : 0;
    searched.current = text;
    let hit = await withProgress(core.find(rowset, text, from));
    if (hit === null && from > 0) hit = await withProgress(core.find(rowset, text, 0));
    if (hit === undefined) return;
    summary.value = false;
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
    [selection.value, notice.value] = [{ record: 0, field: view.tables[rowset.table]?.columns[column]?.name }, ""];
    focusGrid();
  };
  const onKey = (event: KeyboardEvent) => {
    const target = event.target as Element;
    if (event.key === "Escape" && target.closest(".entry")) focus(".grid");
    if (!target.closest(".detail") || target.matches("input, select")) return;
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
      ...(table && target.matches(".grid") && { ArrowLeft: () => beside(-1), ArrowRight: () => beside(1) }),
    };
    // A keyboard that is set to Hangul gives other letters.
    const letter = event.code.replace(/^Key/, "");
    const key = /^[ -~]+$/.test(event.key) ? event.key : event.shiftKey ? letter : letter.toLowerCase();
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[key];
    if (action) event.preventDefault();
    action?.();
  };
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  // A selection made elsewhere is followed once, on arrival.
  useLayoutEffect(() => {
    if (selected?.record) go(selected).catch(complain);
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
            go({
              record: Math.max(1, Number.parseInt(text.replaceAll(",", ""), 10) || 1),
              field: selected?.field,
            }).catch(complain)
          }
        />
        <Entry action="search" label={t("Search", "검색")} hint="/" onEnter={(text) => text && search(text)} />
        <Entry
          action="filter"
          label={`${t("Filter", "필터")} ${view.tables[rowset.table]?.columns[column]?.name ?? ""}`}
          hint="f"
          title={t(
            "Rows whose selected column holds the text, or with =, < or > compares with it",
            "선택한 열에 이 텍스트가 있는 행. =, <, >를 앞에 붙이면 비교합니다",
          )}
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
          data-action="hex"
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
            ? `${table.columns[filter.value.column]?.name} ${filter.value.text}: ${count(rows)} / ${count(table.rows)} `
            : ""}
          {notice.value}
        </span>
      </div>
      {summary.value ? (
        <Summary rowset={rowset} columns={view.tables[rowset.table]?.columns ?? []} />
      ) : table ? (
        <TableGrid {...{ rowset, table, rows, places, column, row }} records={view.records} />
      ) : (
        <RawGrid file={file.name} records={view.records} places={places} />
      )}
      {!summary.value && <Inspector file={file.name} places={places} hex={hex.value} />}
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
  // Another layout may have other tables.
  return <Records key={view.tables.map(({ name }) => name).join()} file={file} view={view} />;
}
