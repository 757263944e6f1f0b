// One key of the profile as a control. An empty control leaves the key unset.
import { useSignal } from "@preact/signals";
import type { Expectation } from "../engine/engine";
import { t } from "../state/preferences";
import type { Control } from "./keys";

interface Props {
  name: string;
  label: string;
  control: Control;
  value: unknown;
  /** What applies when the key is not set. */
  usual: string;
  encodings: string[];
  set(value: unknown): void;
}

const words = (text: string): string[] =>
  text
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean);

/** Rows of text cells, with an empty one at the end to add to. */
function Rows({
  label,
  hints,
  initial,
  set,
}: {
  label: string;
  hints: string[];
  initial: string[][];
  set(rows: string[][]): void;
}) {
  const rows = useSignal(initial);
  const change = (at: number, row: string[]) => {
    rows.value = rows.value.toSpliced(at, 1, row);
    set(rows.value.filter((cells) => cells[0] && cells[1]));
  };
  return (
    <div class="rows">
      {[...[...rows.value, hints.map(() => "")].entries()].map(([at, row]) => (
        <div key={at} class="row">
          {hints.map((hint, cell) => (
            <input
              key={hint}
              type="text"
              aria-label={`${label}: ${hint} ${at + 1}`}
              placeholder={hint}
              defaultValue={row[cell]}
              onChange={(event) => change(at, row.with(cell, event.currentTarget.value.trim()))}
            />
          ))}
        </div>
      ))}
    </div>
  );
}

function Input({ name, label, control, value, usual, encodings, set }: Props) {
  const common = { id: `key-${name}`, "data-key": name };
  if (control === "map") {
    const keep = (rows: string[][]) => set(rows.length > 0 ? Object.fromEntries(rows) : null);
    return (
      <Rows
        label={label}
        hints={[t("name", "이름"), t("value", "값")]}
        initial={Object.entries(value ?? {})}
        set={keep}
      />
    );
  }
  if (control === "expectations") {
    const initial = ((value ?? []) as Expectation[]).map(({ match, by, days }) => [
      match ?? "",
      by ?? "",
      days?.join(", ") ?? "",
    ]);
    const keep = (rows: string[][]) =>
      set(rows.length > 0 ? rows.map(([match, by, days]) => ({ match, by, days: days ? words(days) : null })) : null);
    return <Rows label={label} hints={["SALES_*", "07:30", "mon, tue"]} initial={initial} set={keep} />;
  }
  if (control === "text" || control === "number" || control === "list") {
    const read = { text: (text: string) => text, number: (text: string) => Math.trunc(Number(text)), list: words }[
      control
    ];
    const shown = Array.isArray(value) ? value.join(", ") : String(value ?? "");
    const change = ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) =>
      set(value === "" ? null : read(value));
    const own = { ...common, spellcheck: false, placeholder: usual, defaultValue: shown, onChange: change };
    return control === "number" ? <input type="number" {...own} /> : <input type="text" {...own} />;
  }
  const choices =
    control === "yes-no"
      ? ["true", "false"]
      : control === "encoding"
        ? [...new Set([String(value ?? "UTF-8"), ...encodings])]
        : control;
  const word = (choice: string) => ({ true: t("yes", "예"), false: t("no", "아니요") })[choice] ?? choice;
  return (
    <select
      {...common}
      value={String(value ?? "")}
      onChange={({ currentTarget: { value } }) =>
        set(value === "" ? null : control === "yes-no" ? value === "true" : value)
      }
    >
      <option value="">{usual ? `${t("automatic", "자동")}: ${word(usual)}` : t("automatic", "자동")}</option>
      {choices.map((choice) => (
        <option key={choice} value={choice}>
          {word(choice)}
        </option>
      ))}
    </select>
  );
}

export function Field(props: Props) {
  return (
    <div class="setting">
      <label for={`key-${props.name}`}>
        {props.label} <code class="muted">{props.name.split(".").pop()}</code>
      </label>
      <Input {...props} />
    </div>
  );
}
