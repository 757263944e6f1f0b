// A record as it is stored. Every byte takes one cell, so a wide character spans its bytes.
import { useEffect, useRef } from "preact/hooks";
import type { RawRecord } from "../engine/engine";
import { count, t } from "../state/preferences";

/** The bytes to underline: a range of the file, or else a field. */
export interface Mark {
  offset?: number | null;
  length?: number | null;
  field?: string | null;
}

export const cells = (bytes: number): string => `calc(${bytes} * var(--cell))`;

/** Numbers every tenth position. `first` is the number of the first one. */
export function Ruler({ first, length }: { first: number; length: number }) {
  const tens = Array.from({ length: Math.ceil(length / 10) + 1 }, (_, at) => Math.ceil(first / 10) * 10 + at * 10);
  const marks = [
    first,
    ...tens.filter((position) => position > first + String(first).length && position < first + length),
  ];
  return (
    <div class="ruler" aria-hidden="true" style={{ width: cells(length) }}>
      {marks.map((position) => (
        <span key={position} style={{ left: cells(position - first) }}>
          {position}
        </span>
      ))}
    </div>
  );
}

function markedRange(raw: RawRecord, { offset, length, field }: Mark): [number, number] | null {
  if (typeof offset === "number") return [offset - raw.offset, Math.max(length ?? 1, 1)];
  const first = raw.pieces.findIndex((piece) => piece.field === field);
  const size = (pieces: RawRecord["pieces"]) => pieces.reduce((sum, piece) => sum + piece.bytes, 0);
  return field && first >= 0
    ? [size(raw.pieces.slice(0, first)), size(raw.pieces.filter((piece) => piece.field === field))]
    : null;
}

interface Props {
  raw: RawRecord;
  mark?: Mark | null;
  ruler?: boolean;
  hex?: boolean;
  /** Scrolls the marked bytes into view. */
  reveal?: boolean;
}

export function Bytes({ raw, mark, ruler, hex, reveal }: Props) {
  const [length, range] = [raw.hex.length / 2, mark && markedRange(raw, mark)];
  const underline = useRef<HTMLSpanElement>(null);
  const start = range?.[0];
  useEffect(() => {
    const [marked, frame] = [underline.current, underline.current?.closest(".scroller")];
    if (reveal && start !== undefined && marked && frame) frame.scrollLeft = marked.offsetLeft - frame.clientWidth / 2;
  }, [reveal, start]);
  let band = 0;
  return (
    <div class={hex ? "bytes with-hex" : "bytes"}>
      {ruler && raw.record !== null && <Ruler first={raw.omitted[0] + 1} length={length} />}
      <div class="line">
        {raw.pieces.map((piece, at) => {
          if (piece.field !== raw.pieces[at - 1]?.field && piece.field !== null) band++;
          const look = `${piece.glyphs}${piece.field !== null && band % 2 === 0 ? " banded" : ""}`;
          return (
            <span
              key={at}
              class={look}
              data-field={piece.field}
              title={piece.field ?? undefined}
              style={{ width: cells(piece.bytes) }}
            >
              {piece.text}
            </span>
          );
        })}
        {raw.omitted[1] > 0 && (
          <em class="muted"> {t(`+${count(raw.omitted[1])} bytes`, `+${count(raw.omitted[1])}바이트`)}</em>
        )}
        {range && (
          <span
            ref={underline}
            class="marked"
            data-marked={`${range[0] + raw.omitted[0] + 1}+${range[1]}`}
            style={{ left: cells(range[0]), width: cells(Math.max(1, Math.min(range[1], length - range[0]))) }}
          />
        )}
      </div>
      {hex && <div class="hex">{raw.hex.toUpperCase().replace(/../g, "$& ")}</div>}
    </div>
  );
}
