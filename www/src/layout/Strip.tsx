// The user's own bytes under a ruler. A click splits a field there, or joins the two that meet there.
import { useSignal } from "@preact/signals";
import type { DraftField, RawRecord } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { t } from "../state/preferences";
import { Bytes, cells, Ruler } from "../viewer/Bytes";
import { endOf, startOf, uneven } from "./changes";

interface Props {
  fields: DraftField[];
  records: RawRecord[];
  /** The names of the fields as the core read them. */
  names: string[];
  origin: number;
  editable: boolean;
  toggle(position: number): void;
}

export function Strip({ fields, records, names, origin, editable, toggle }: Props) {
  const cursor = useSignal<number | null>(null);
  const length = Math.min(
    4096,
    Math.max(10, ...records.map((raw) => raw.hex.length / 2), ...fields.map((field) => endOf(field) - 1)),
  );
  const positionOf = (event: MouseEvent) => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return Math.round(((event.clientX - box.left) / box.width) * length) + 1;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Enter: 0, " ": 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    cursor.value = Math.max(1, Math.min((cursor.value ?? 1) + step, length + 1));
    if (step === 0) toggle(cursor.value);
  };
  const label = t(
    "Ruler: click, or use the arrows and Enter, to split or join fields",
    "눈금자: 클릭하거나 화살표와 Enter로 필드를 나누거나 합칩니다",
  );
  return (
    <Scroller label={t("Preview", "미리 보기")}>
      <div
        class="bytes strip"
        data-preview
        role="slider"
        tabIndex={0}
        aria-label={label}
        title={label}
        aria-valuemin={origin}
        aria-valuemax={length + origin}
        aria-valuenow={(cursor.value ?? 1) - 1 + origin}
        style={{ width: cells(length) }}
        onKeyDown={onKeyDown}
        onClick={(event) => toggle(positionOf(event))}
        onMouseMove={(event) => {
          cursor.value = positionOf(event);
        }}
        onMouseLeave={() => {
          cursor.value = null;
        }}
      >
        <div class="names">
          {fields
            .filter((field) => startOf(field) <= length)
            .map((field) => (
              <span
                key={`${field.start} ${field.name}`}
                title={field.name}
                style={{ left: cells(startOf(field) - 1), width: cells(field.length ?? 0) }}
              >
                <small>{names.includes(field.name.trim()) && (field.length ?? 0) > 2 ? field.name : ""}</small>
              </span>
            ))}
        </div>
        {editable &&
          uneven(fields).map(([kind, start, end]) => (
            <span
              key={`${kind} ${start} ${end}`}
              class={kind}
              style={{ left: cells(start - 1), width: cells(Math.min(end, length + 1) - start) }}
            />
          ))}
        <Ruler first={origin} length={length} />
        {records.map((raw) => (
          <Bytes key={raw.offset} raw={raw} />
        ))}
        {cursor.value !== null && (
          <span class="cursor" style={{ left: cells(cursor.value - 1) }}>
            <b>{cursor.value - 1 + origin}</b>
          </span>
        )}
      </div>
    </Scroller>
  );
}
