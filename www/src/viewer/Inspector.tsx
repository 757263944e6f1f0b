// The selected record's place, findings and bytes, below the grid.
import { useRef } from "preact/hooks";
import { core, type Finding } from "../engine/engine";
import { FindingLine } from "../results/Findings";
import { Scroller } from "../shell/Scroller";
import { selection } from "../state/drop";
import { useFetched } from "../state/fetched";
import { count, t } from "../state/preferences";
import { Bytes } from "./Bytes";

const MOST_FINDINGS = 3;

export function Inspector({ file, places, hex }: { file: string; places: Finding[]; hex: boolean }) {
  const wanted = selection.value;
  const fetched = useFetched([file, wanted], () =>
    wanted?.record ? core.excerpt(file, wanted.record, wanted.offset).then((raw) => ({ raw, mark: wanted })) : null,
  );
  // The last record stays until the next has come, so that the grid above keeps its height.
  const last = useRef(fetched);
  last.current = fetched ?? last.current;
  if (!last.current) return null;
  const { raw, mark } = last.current;
  const here = places.filter(({ record, offset }) => record === mark.record && (mark.offset ?? offset) === offset);
  const where = [
    `${t("Record", "레코드")} ${count(mark.record)}`,
    raw?.kind,
    raw && `${t("offset", "오프셋")} ${count(mark.offset ?? raw.offset)}`,
    mark.field,
  ];
  const legend = t("· space  ↓ LF  ← CR  ▪ binary  × undecodable", "· 공백  ↓ LF  ← CR  ▪ 이진 값  × 해독 불가");
  return (
    <div
      class={`inspector ${typeof mark.offset === "number" ? (here[0]?.severity ?? "") : ""}`}
      data-selection={mark.record}
    >
      <p class="row muted">
        <span class="grow">{where.filter(Boolean).join(" · ")}</span>
        {raw && <span class="legend wide-only">{legend}</span>}
      </p>
      <div aria-live="polite">
        {here.slice(0, MOST_FINDINGS).map((finding) => (
          <FindingLine key={finding.message} finding={finding} />
        ))}
        {here.length > MOST_FINDINGS && <p class="muted">+{here.length - MOST_FINDINGS}</p>}
      </div>
      {raw && (
        <Scroller label={t("Bytes of the selected record", "선택한 레코드의 바이트")}>
          <Bytes {...{ raw, mark, hex }} ruler reveal />
        </Scroller>
      )}
    </div>
  );
}
