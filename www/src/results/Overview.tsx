// A file's verdict first, then its findings, its figures, a preview of its records, and its downloads.
import { core, type FileReport } from "../engine/engine";
import { EncodingChoice } from "../profile/EncodingChoice";
import { Figures } from "../reconcile/Figures";
import { Scroller } from "../shell/Scroller";
import { checkAnyway, stale, tab } from "../state/drop";
import { useFetched } from "../state/fetched";
import { count, say, size, t } from "../state/preferences";
import { ControlFigures } from "./ControlFigures";
import { Downloads } from "./Downloads";
import { downloadsOf, lacksFlag } from "./FileList";
import { Findings } from "./Findings";

const FORMATS: Record<string, string> = { "fixed-length": "고정 길이", delimited: "구분자" };
const PREVIEW_ROWS = 6;
const PREVIEW_COLUMNS = 40;

function Encoding({ file }: { file: FileReport }) {
  const { encoding, encoding_guessed: guessed, delimiter, sheet } = file.reading;
  const isText = delimiter !== null && sheet === null;
  if (!encoding || (!isText && file.reading.layout === null)) return <>{encoding}</>;
  return (
    <>
      <EncodingChoice file={file.name} current={encoding} delimited={isText} />
      {guessed && !stale.value && <span class="muted"> {t("guessed", "추정")}</span>}
    </>
  );
}

function Facts({ file }: { file: FileReport }) {
  const { format, layout, encoding, delimiter, sheet } = file.reading;
  const reconciled = file.reconciliation
    ? (file.reconciliation.target ?? t("no target", "대상 없음"))
    : t("not done", "안 함");
  const facts = [
    [
      t("Records", "레코드"),
      file.records !== null && <span title={file.counted ? say(file.counted) : ""}>{count(file.records)}</span>,
    ],
    [t("Size", "크기"), size(file.size)],
    [t("Format", "형식"), t(format, FORMATS[format] ?? format)],
    [t("Layout", "레이아웃"), layout],
    [t("Encoding", "인코딩"), encoding && <Encoding file={file} />],
    [t("Delimiter", "구분자"), delimiter && <code>{JSON.stringify(delimiter)}</code>],
    [t("Sheet", "시트"), sheet],
    [t("Counted", "건수 기준"), !layout && file.counted && say(file.counted)],
    [t("Flag", "플래그"), file.flags.join(", ")],
    [t("Profile", "프로필"), file.profile && <span data-profile>{file.profile}</span>],
    file.source ? [t("Target of", "원본"), file.source] : [t("Reconciliation", "대사"), reconciled],
  ];
  return (
    <dl class="facts">
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function FirstRows({ file }: { file: FileReport }) {
  const preview = useFetched(file.name, async () => {
    const { tables } = await core.view(file.name);
    const table = tables.findIndex((table) => table.main);
    const [rows] = table < 0 ? [[]] : await core.rows({ file: file.name, table, filter: null }, 0, PREVIEW_ROWS);
    return { columns: tables[table]?.columns.slice(0, PREVIEW_COLUMNS) ?? [], rows };
  });
  if (!preview?.rows.length) return null;
  return (
    <section>
      <h3>{t("First records", "처음 레코드")}</h3>
      <Scroller label={t("First records", "처음 레코드")}>
        <table class="data" data-first-rows>
          <thead>
            <tr>
              <th class="number">#</th>
              {preview.columns.map((column) => (
                <th key={column.name} class={column.type === "NUM" ? "number" : undefined}>
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {preview.rows.map((row) => (
              <tr key={row.record}>
                <td class="number muted">{row.record}</td>
                {preview.columns.map((column, at) => (
                  <td key={column.name} class={column.type === "NUM" ? "number" : undefined}>
                    {row.cells[at]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </section>
  );
}

function Results({ file }: { file: FileReport }) {
  return (
    <>
      <Findings file={file} />
      {lacksFlag(file) && (
        <p>
          <button type="button" onClick={() => checkAnyway(file.name)}>
            {t("Check it without its flag, this once", "이번만 플래그 없이 검사")}
          </button>
        </p>
      )}
      {file.findings.some((finding) => finding.rule === "layout-missing") && (
        <p>
          <button
            type="button"
            class="primary"
            data-action="propose"
            onClick={() => {
              tab.value = "layout";
            }}
          >
            {t("Propose a layout from the data", "데이터에서 레이아웃 제안받기")}
          </button>
        </p>
      )}
      {file.reconciliation && file.reconciliation.rows.length > 0 && (
        <section>
          <h3>{t("Reconciliation", "대사")}</h3>
          <Figures reconciliation={file.reconciliation} />
        </section>
      )}
      <ControlFigures file={file} />
      {file.records !== null && <FirstRows file={file} />}
      <Downloads file={file} defaults={downloadsOf.value.get(file.name) ?? []} />
    </>
  );
}

export function Overview({ file }: { file: FileReport }) {
  // The summary of any other file is its first finding.
  const isHandedOn = file.verdict === "passed" || file.verdict === "unverified";
  return (
    <>
      {!stale.value && isHandedOn && <p class="lead">{say(file.summary)}</p>}
      <Facts file={file} />
      {!stale.value && <Results file={file} />}
    </>
  );
}
