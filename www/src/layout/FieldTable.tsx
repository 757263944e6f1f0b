import type { DraftField, Finding, PreviewRow } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { t } from "../state/preferences";
import { blank, endOf, moved, packed } from "./changes";

interface Props {
  fields: DraftField[];
  rows: PreviewRow[];
  findings: Finding[];
  /** The number of the first position: 1 or 0. */
  origin: number;
  /** Changes with the same `gesture` in a row are undone together. */
  change(fields: DraftField[], gesture?: string): void;
  rename(at: number, name: string): void;
}

export function FieldTable({ fields, rows, findings, origin, change, rename }: Props) {
  const headings = {
    name: t("Name", "이름"),
    type: t("Type", "타입"),
    start: origin ? t("Start", "시작") : t("Offset", "오프셋"),
    length: t("Length", "길이"),
    check: t("Check", "검사 규칙"),
  };
  const row = (field: DraftField, at: number) => {
    const set = (key: keyof typeof headings, value: string | number | null) =>
      change(fields.with(at, { ...field, [key]: value }), `${at} ${key}`);
    const faults = findings.filter((finding) => finding.field === field.name.trim());
    const common = (key: keyof typeof headings) => ({
      "data-edit": key,
      "aria-label": `${headings[key]} ${at + 1}`,
      "aria-invalid": faults.length > 0 && key === "name",
    });
    const text = (key: "name" | "type" | "check") => (
      <td>
        <input
          type="text"
          {...common(key)}
          spellcheck={false}
          list={key === "type" ? "types" : undefined}
          value={field[key]}
          onInput={({ currentTarget: { value } }) => (key === "name" ? rename(at, value) : set(key, value))}
        />
      </td>
    );
    const number = (key: "start" | "length", shift: number) => (
      <td>
        <input
          type="number"
          {...common(key)}
          min={1 + shift}
          value={field[key] === null ? "" : field[key] + shift}
          onInput={({ currentTarget: { valueAsNumber: value } }) =>
            set(key, value - shift >= 0 ? Math.min(Math.floor(value - shift), 1e9) : null)
          }
        />
      </td>
    );
    const button = (sign: string, label: string, changed: () => DraftField[]) => (
      <button
        type="button"
        class="quiet"
        title={label}
        aria-label={`${label}: ${field.name}`}
        onClick={() => change(changed())}
      >
        {sign}
      </button>
    );
    const values = rows
      .map((row) => row.values.find(([name]) => name === field.name.trim()))
      .filter((value) => value !== undefined);
    const shown = values.find(([, , valid]) => !valid) ?? values[0];
    return (
      <tr key={at} class={faults.length > 0 ? "flagged" : undefined}>
        {text("name")}
        {text("type")}
        {number("start", origin - 1)}
        {number("length", 0)}
        {text("check")}
        <td class="actions">
          {button("↑", t("Move up", "위로"), () => moved(fields, at, at - 1))}
          {button("↓", t("Move down", "아래로"), () => moved(fields, at, at + 1))}
          {button("✕", t("Delete", "삭제"), () => fields.toSpliced(at, 1))}
        </td>
        <td class={shown?.[2] === false ? "value mono faulty" : "value mono"} title={shown?.[1]}>
          {shown && `${shown[2] ? "" : "✕ "}${shown[1]}`}
        </td>
      </tr>
    );
  };
  return (
    <>
      <Scroller label={t("Fields", "필드")}>
        <table class="data form">
          <thead>
            <tr>
              {Object.values(headings).map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
              <td />
              <th>{t("Value", "값")}</th>
            </tr>
          </thead>
          <tbody>{fields.map(row)}</tbody>
        </table>
      </Scroller>
      <datalist id="types">
        {["CHAR", "NUM", "DATE", "9(7)V99", "S9(7)V99", "S9(7)V99 COMP-3"].map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
      <div class="row">
        <button
          type="button"
          data-action="add-field"
          onClick={() => change([...fields, blank(fields, Math.max(1, ...fields.map(endOf)), 1)])}
        >
          {t("Add a field", "필드 추가")}
        </button>
        <button type="button" onClick={() => change(packed(fields))}>
          {t("Work out starts from lengths", "길이로 시작 위치 계산")}
        </button>
      </div>
    </>
  );
}
