import { useSignal } from "@preact/signals";
import type { RawRecord, StatementsPreview } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { count, t } from "../state/preferences";
import { Bytes, Ruler } from "../viewer/Bytes";

function Records({ label, records, none }: { label: string; records: RawRecord[]; none: string }) {
  const length = Math.max(0, ...records.map((raw) => raw.hex.length / 2));
  return (
    <Scroller label={label}>
      {records[0] ? (
        <div class="numbered heading-line">
          <span />
          <div class="bytes">
            <Ruler first={records[0].omitted[0] + 1} length={length} />
          </div>
        </div>
      ) : (
        <p class="muted">{none}</p>
      )}
      {records.map((raw) => (
        <div key={raw.record} class="numbered" data-from={raw.record}>
          <span class="muted">{raw.record}</span>
          <Bytes raw={raw} />
        </div>
      ))}
    </Scroller>
  );
}

export function BeforeAfter({ preview: { before, partial, outputs } }: { preview: StatementsPreview }) {
  const chosen = useSignal(0);
  const index = Math.min(chosen.value, outputs.length - 1);
  const [output, shown] = [outputs[index], count(before.length)];
  const length = output?.length ?? null;
  return (
    <div class="before-after">
      <div data-before>
        <div class="row">
          <h3>
            {t("Before", "변환 전")}
            {partial && t(`: the first ${shown} records`, `: 처음 ${shown}건`)}
          </h3>
        </div>
        <Records label={t("Before", "변환 전")} records={before} none={t("No records.", "레코드가 없습니다.")} />
      </div>
      <div data-after>
        <div class="row">
          <h3>
            {t("After", "변환 후")}
            {output && partial && t(", from those alone", " (위 레코드만 적용)")}
            {length !== null && t(`: ${count(length)} bytes each`, `: 각 ${count(length)}바이트`)}
          </h3>
          {outputs.length > 1 && (
            <select
              aria-label={t("Output", "출력")}
              data-action="output"
              value={index}
              onChange={(event) => {
                chosen.value = Number(event.currentTarget.value);
              }}
            >
              {[...outputs.entries()].map(([at, { names }]) => (
                <option key={at} value={at}>
                  {names.join(", ")}
                </option>
              ))}
            </select>
          )}
        </div>
        <Records
          label={t("After", "변환 후")}
          records={output?.records ?? []}
          none={
            output
              ? t("None of these records comes here.", "이 출력으로 나오는 레코드가 없습니다.")
              : t(
                  "The records show here once the statements can be run.",
                  "실행할 수 있는 문을 쓰면 여기에 표시됩니다.",
                )
          }
        />
      </div>
    </div>
  );
}
