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
  /** `usual` was worked out from the file, and is no fixed default. */
  found: boolean;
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
  name,
  label,
  hints,
  initial,
  set,
}: {
  name: string;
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
              id={at === 0 && cell === 0 ? `key-${name}` : undefined}
              data-key={at === 0 && cell === 0 ? name : undefined}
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

function Input({ name, label, control, value, usual, found, encodings, set }: Props) {
  const common = { id: `key-${name}`, "data-key": name };
  if (control === "map") {
    const keep = (rows: string[][]) => set(rows.length > 0 ? Object.fromEntries(rows) : null);
    return (
      <Rows
        name={name}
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
    return <Rows name={name} label={label} hints={["SALES_*", "07:30", "mon, tue"]} initial={initial} set={keep} />;
  }
  if (control === "text" || control === "number" || control === "signed" || control === "list") {
    const read = { text: String, number: Number, signed: Number, list: words }[control];
    const shown = Array.isArray(value) ? value.join(", ") : String(value ?? "");
    const change = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) =>
      input.reportValidity() && set(input.value === "" ? null : read(input.value));
    const own = { ...common, spellcheck: false, placeholder: usual, defaultValue: shown, onChange: change };
    const isText = control === "text" || control === "list";
    return isText ? (
      <input type="text" {...own} />
    ) : (
      <input
        type="number"
        min={control === "number" ? 0 : -1e9}
        max={name === "control.decimals" ? 255 : 1e9}
        {...own}
      />
    );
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
      <option value="">
        {usual ? `${word(usual)} (${found ? t("guessed", "추정") : t("default", "기본값")})` : t("automatic", "자동")}
      </option>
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
