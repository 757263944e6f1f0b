// The viewer's two grids: a table's values, and records as they are stored.
import type { Signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { core, type Finding, type RawRecord, type Rowset, type RowView, type TableView } from "../engine/engine";
import { selection } from "../state/drop";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { Bytes, Ruler } from "./Bytes";
import { Cell, Grid, widthFor } from "./Grid";

/** Columns drawn at once. A wider table shows those around the selected one. */
const COLUMNS = 120;

const WIDEST = 40;
const SAMPLE_ROWS = 64;

const isFaulty = (places: Finding[], record: number | null, field?: string): boolean =>
  places.some(
    (place) => place.record === record && place.severity === "error" && (field === undefined || place.field === field),
  );

function RecordNumber({ record, digits, places }: { record: number | null; digits: number; places: Finding[] }) {
  const faulty = isFaulty(places, record);
  return (
    <Cell width={digits} look={faulty ? "number place faulty" : "number place"}>
      {faulty && "✕ "}
      {record}
    </Cell>
  );
}

interface TableProps {
  rowset: Rowset;
  table: TableView;
  rows: number;
  /** The highest number of a record, if it is known. */
  records: number;
  row: Signal<number>;
  column: number;
  places: Finding[];
}

export function TableGrid({ rowset, table, rows, records, row, column, places }: TableProps) {
  const first = Math.floor(column / COLUMNS) * COLUMNS;
  const columns = [...table.columns.entries()].slice(Math.max(0, first - 1), first + COLUMNS + 1);
  const digits = String(records || table.rows * 100).length + 2;
  const whole = { ...rowset, filter: null };
  const [sample] = useFetched(whole, () => core.rows(whole, 0, SAMPLE_ROWS)) ?? [[]];
  const widths = new Map(
    columns.map(([at, { name, length, type }]) => {
      const longest = Math.max(
        widthFor(sample.map(({ cells }) => cells[at])) + 1,
        (length ?? 8) + Number(type === "NUM"),
      );
      return [at, Math.min(Math.max(widthFor([name]), longest, 6), WIDEST)];
    }),
  );
  useEffect(() => {
    document
      .querySelector(`.viewer .head [data-column="${column}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [column]);
  const choose = (index: number, by?: Element) => {
    const field = table.columns[Number(by?.closest("[data-column]")?.getAttribute("data-column") ?? column)]?.name;
    [row.value, selection.value] = [index, { record: 0, field }];
  };
  const follow = ({ record }: RowView) => {
    if (!selection.value?.record) selection.value = { record, field: table.columns[column]?.name };
  };
  const head = columns.map(([at, about]) => (
    <Cell
      key={at}
      heading
      column={at}
      width={widths.get(at)}
      look={about.type === "NUM" ? "number" : undefined}
      title={
        about.start === null
          ? about.name
          : t(
              `${about.name}: start ${about.start}, length ${about.length}`,
              `${about.name}: 시작 ${about.start}, 길이 ${about.length}`,
            )
      }
    >
      {about.name}
      <small>{about.start === null ? about.type : `${about.start}+${about.length}`}</small>
    </Cell>
  ));
  const draw = ({ record, cells }: RowView, active: boolean) => (
    <>
      <RecordNumber {...{ record, digits, places }} />
      {columns.map(([at, about]) => {
        const looks = [
          about.type === "NUM" && "number",
          active && at === column && "selected",
          isFaulty(places, record, about.name) && "faulty",
        ];
        return (
          <Cell key={at} column={at} width={widths.get(at)} look={looks.filter(Boolean).join(" ")} title={cells[at]}>
            {cells[at]}
          </Cell>
        );
      })}
    </>
  );
  return (
    <Grid
      label={table.name}
      source={JSON.stringify([rowset, rows])}
      fetch={async (first, count) => (await core.rows(rowset, first, count))[0]}
      head={
        <>
          <Cell heading width={digits} look="number place">
            #
          </Cell>
          {head}
        </>
      }
      recordOf={(row) => row.record}
      active={row.value}
      onActive={choose}
      onRow={follow}
      {...{ rows, draw }}
    />
  );
}

interface RawProps {
  file: string;
  records: number;
  places: Finding[];
}

export function RawGrid({ file, records, places }: RawProps) {
  const [selected, digits] = [selection.value, String(records).length + 2];
  const longest = useFetched(file, async () =>
    Math.max(...(await core.rawRecords(file, 1, 32)).map((raw) => raw.hex.length / 2), 1),
  );
  useEffect(() => {
    document
      .querySelector(".grid [aria-selected=true] .marked")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected]);
  const choose = (index: number, by?: Element) => {
    selection.value = { record: index + 1, field: by?.getAttribute("data-field") ?? selected?.field };
  };
  const draw = (raw: RawRecord, active: boolean) => (
    <>
      <RecordNumber record={raw.record} {...{ digits, places }} />
      <Cell look={isFaulty(places, raw.record) ? "stored error" : "stored"}>
        <Bytes
          raw={raw}
          mark={
            active && (selected?.field || selected?.offset)
              ? selected
              : places.find((place) => place.record === raw.record)
          }
        />
      </Cell>
    </>
  );
  const head = (
    <>
      <Cell heading width={digits} look="number place">
        #
      </Cell>
      <Cell heading look="stored" title={t("Position, from 1", "위치(1부터)")}>
        <div class="bytes">
          <Ruler first={1} length={longest ?? 1} />
        </div>
      </Cell>
    </>
  );
  return (
    <Grid
      label={t("Bytes", "바이트")}
      source={file}
      rows={records}
      fetch={(first, count) => core.rawRecords(file, first + 1, count)}
      recordOf={(raw) => raw.record}
      active={(selected?.record || 1) - 1}
      onActive={choose}
      {...{ head, draw }}
    />
  );
}
