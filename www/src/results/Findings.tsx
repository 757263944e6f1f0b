import { useSignal } from "@preact/signals";
import { core, type FileReport, type Finding } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { rules, selection, tab } from "../state/drop";
import { useFetched } from "../state/fetched";
import { count, message, t } from "../state/preferences";
import { Bytes } from "../viewer/Bytes";
import { Badge } from "./Badge";

const PLACES_AT_FIRST = 8;
/** Findings whose bytes are fetched without being asked for. */
const EXCERPTS = 12;

export function FindingLine({ finding }: { finding: Finding }) {
  return (
    <p class="finding-line" data-rule={finding.rule}>
      <Badge state={finding.severity} /> {message(finding)} <code class="muted">{finding.rule}</code>
    </p>
  );
}

/** What to do about it. */
export function Advice({ finding }: { finding: Finding }) {
  const next = rules.value.find((rule) => rule.name === finding.rule)?.next;
  return next && finding.severity !== "note" ? <p class="next">{t(...next).replaceAll("`", "")}</p> : null;
}

function place({ record, offset, length, field, path, level }: Finding): string {
  const bytes =
    offset === null ? null : length && length > 1 ? `${count(offset)}–${count(offset + length - 1)}` : count(offset);
  const parts = [
    record !== null && `${t("record", "레코드")} ${count(record)}`,
    path,
    field,
    bytes && `${t("offset", "오프셋")} ${bytes}`,
    level !== null && `SNIP ${level}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function Cause({ file, cause, withBytes }: { file: FileReport; cause: Finding; withBytes: boolean }) {
  const [at, all] = [useSignal(0), useSignal(false)];
  const places = [cause, ...cause.others];
  const finding = places[at.value] ?? cause;
  const { record, offset, length, field } = finding;
  const excerpt = useFetched([file.name, record, offset], () =>
    offset !== null && (withBytes || at.value > 0) ? core.excerpt(file.name, record, offset) : null,
  );
  const listed = all.value ? places : places.slice(0, PLACES_AT_FIRST);
  const open = () => {
    [selection.value, tab.value] = [{ record: record ?? 1, offset, length, field }, "records"];
  };
  return (
    <li class={`finding ${cause.severity}`}>
      <FindingLine finding={finding} />
      {place(finding) && (
        <p class="muted">
          {place(finding)}{" "}
          {record !== null && file.records !== null && (
            <button type="button" class="link" data-action="show-finding" onClick={open}>
              {t("Show in the file", "파일에서 보기")}
            </button>
          )}
        </p>
      )}
      {excerpt && (
        <Scroller label={`${cause.rule} ${place(finding)}`}>
          <Bytes raw={excerpt} mark={{ offset, length }} ruler reveal />
        </Scroller>
      )}
      {cause.count > 1 && (
        <p class="places">
          {t(`${count(cause.count)} places:`, `${count(cause.count)}곳:`)}
          {listed.map((other, index) => (
            <button
              key={`${other.record} ${other.offset} ${other.message}`}
              type="button"
              class="link"
              aria-pressed={index === at.value}
              onClick={() => {
                at.value = index;
              }}
            >
              {count(other.record ?? index + 1)}
            </button>
          ))}
          {listed.length < places.length && (
            <button
              type="button"
              class="link"
              onClick={() => {
                all.value = true;
              }}
            >
              {t("more", "더 보기")}
            </button>
          )}
          {all.value && cause.count > places.length && (
            <span class="muted">
              {t(`and ${count(cause.count - places.length)} not listed`, `외 ${count(cause.count - places.length)}곳`)}
            </span>
          )}
        </p>
      )}
      <Advice finding={cause} />
    </li>
  );
}

function Choice({
  name,
  label,
  values,
  chosen,
  choose,
}: {
  name: string;
  label: string;
  values: string[];
  chosen: string;
  choose(value: string): void;
}) {
  return (
    <label>
      {label}{" "}
      <select data-filter={name} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">{t("All", "전체")}</option>
        {[...new Set(values)].sort().map((value) => (
          <option key={value}>{value}</option>
        ))}
      </select>
    </label>
  );
}

export function Findings({ file }: { file: FileReport }) {
  const [rule, level] = [useSignal(""), useSignal("")];
  const levels = file.findings.flatMap((finding) => (finding.level === null ? [] : [String(finding.level)]));
  const ofLevel = file.findings.filter((finding) => [String(finding.level), ""].includes(level.value));
  const wanted = ofLevel.filter((finding) => [finding.rule, ""].includes(rule.value));
  if (file.findings.length === 0) return null;
  return (
    <section data-findings>
      <div class="row">
        <h3>
          {t("Findings", "발견 사항")}
          {wanted.length < file.findings.length && ` (${wanted.length} / ${file.findings.length})`}
        </h3>
        <span class="spacer" />
        {levels.length > 0 && (
          <Choice
            name="level"
            label={t("SNIP level", "SNIP 레벨")}
            values={levels}
            chosen={level.value}
            choose={(value) => {
              [level.value, rule.value] = [value, ""];
            }}
          />
        )}
        {(levels.length > 0 || file.findings.length > 4) && (
          <Choice
            name="rule"
            label={t("Rule", "규칙")}
            values={ofLevel.map((finding) => finding.rule)}
            chosen={rule.value}
            choose={(value) => {
              rule.value = value;
            }}
          />
        )}
      </div>
      <ul>
        {wanted.map((cause, at) => (
          <Cause
            key={`${cause.rule} ${cause.field} ${cause.message}`}
            file={file}
            cause={cause}
            withBytes={at < EXCERPTS}
          />
        ))}
      </ul>
    </section>
  );
}
