import { useSignal } from "@preact/signals";
import { core, type Difference, type DifferenceKind, type FileReport, type Reconciliation } from "../engine/engine";
import { FindingLine } from "../results/Findings";
import { stale } from "../state/drop";
import { useFetched } from "../state/fetched";
import { count, t } from "../state/preferences";
import { Cell, Grid, widthFor } from "../viewer/Grid";
import { Figures } from "./Figures";
import { KeyProposal, Pairing } from "./Pairing";

/** Each kind's sign, so that it reads without colour, and its word. */
const KINDS: Record<DifferenceKind, [string, string, string]> = {
  missing: ["−", "Missing", "누락"],
  extra: ["+", "Extra", "초과"],
  changed: ["≠", "Changed", "변경"],
};
const MOST_COLUMNS = 120;
const MOST_CAUSES = 3;

function List({ file, reconciliation }: { file: string; reconciliation: Reconciliation }) {
  const [kind, column, active] = [useSignal<DifferenceKind | null>(null), useSignal<number | null>(null), useSignal(0)];
  const source = [file, kind.value, column.value] as const;
  const [sample, rows] = useFetched(source, () => core.differences(...source, 0, 64)) ?? [[], 0];
  // Of a very wide table, the key and the columns that changed come first.
  const { compared, key } = reconciliation;
  const columns = [...compared.entries()]
    .filter(([at, pair]) => compared.length <= MOST_COLUMNS || at < key.length + 8 || pair.changed > 0)
    .slice(0, MOST_COLUMNS);
  const widths = compared.map((pair, at) => {
    const longest = Math.max(widthFor(sample.flatMap((row) => [row.source[at], row.target[at]])), 4) + 2;
    return Math.max(widthFor([pair.source]), Math.min(pair.changed > 0 ? 2 * longest + 3 : longest, 60));
  });
  const look = (at: number) => (compared[at]?.type === "NUM" ? "number" : "");
  const head = (
    <>
      <Cell heading width={10}>
        {t("Kind", "종류")}
      </Cell>
      <Cell heading width={9} look="number">
        {t("Source #", "원본 #")}
      </Cell>
      <Cell heading width={9} look="number">
        {t("Target #", "대상 #")}
      </Cell>
      {columns.map(([at, pair]) => (
        <Cell key={at} heading width={widths[at]} look={look(at)}>
          {pair.source}
          {at < key.length && <small>{t("key", "키")}</small>}
        </Cell>
      ))}
    </>
  );
  const draw = (row: Difference) => (
    <>
      <Cell width={10} look="kind">
        {KINDS[row.kind][0]} {t(KINDS[row.kind][1], KINDS[row.kind][2])}
      </Cell>
      <Cell width={9} look="number muted">
        {row.source_record}
      </Cell>
      <Cell width={9} look="number muted">
        {row.target_record}
      </Cell>
      {columns.map(([at]) =>
        row.changed.includes(at) ? (
          <Cell
            key={at}
            width={widths[at]}
            look={`${look(at)} changed`}
            title={`${row.source[at]} → ${row.target[at]}`}
          >
            <del>{row.source[at] || "∅"}</del> → <ins>{row.target[at] || "∅"}</ins>
          </Cell>
        ) : (
          <Cell key={at} width={widths[at]} look={look(at)}>
            {row.source[at] ?? row.target[at]}
          </Cell>
        ),
      )}
    </>
  );
  const filter = (wanted: DifferenceKind | null, at: number | null) => {
    [kind.value, column.value, active.value] = [wanted, at, 0];
  };
  return (
    <>
      <div class="row tools">
        <button type="button" data-kind="all" aria-pressed={kind.value === null} onClick={() => filter(null, null)}>
          {t("All", "전체")} {count(reconciliation.missing + reconciliation.extra + reconciliation.changed)}
        </button>
        {(Object.keys(KINDS) as DifferenceKind[]).map((name) => (
          <button
            key={name}
            type="button"
            data-kind={name}
            aria-pressed={kind.value === name}
            onClick={() => filter(name, null)}
          >
            {t(KINDS[name][1], KINDS[name][2])} {count(reconciliation[name])}
          </button>
        ))}
        <select
          aria-label={t("Changed column", "변경된 열")}
          data-filter="column"
          disabled={reconciliation.changed === 0}
          value={column.value ?? ""}
          onChange={({ currentTarget: { value } }) => filter(value ? "changed" : null, value ? Number(value) : null)}
        >
          <option value="">{t("Any column", "모든 열")}</option>
          {compared.map(
            (pair, at) =>
              pair.changed > 0 && (
                <option key={pair.source} value={at}>
                  {pair.source} ({count(pair.changed)})
                </option>
              ),
          )}
        </select>
      </div>
      <Grid
        label={t("Differences", "차이")}
        source={JSON.stringify([source, rows])}
        fetch={async (first, count) => (await core.differences(...source, first, count))[0]}
        recordOf={(row) => row.source_record}
        active={active.value}
        onActive={(index) => {
          active.value = index;
        }}
        {...{ rows, head, draw }}
      />
    </>
  );
}

export function Differences({ file }: { file: FileReport }) {
  const [choosing, reconciliation] = [useSignal(false), file.reconciliation];
  if (!reconciliation) return null;
  const { target, key, compared, ignored, target_columns: theirs, missing, extra, changed } = reconciliation;
  const unused = theirs.filter((name) => !compared.some((pair) => pair.target === name));
  const facts = [
    [t("Target", "대상"), target],
    [
      t("Key", "키"),
      key.length > 0 ? (
        key.join(" + ")
      ) : (
        <>
          {t("none: whole records are compared. ", "없음: 레코드 전체를 비교합니다. ")}
          <KeyProposal file={file} />
        </>
      ),
    ],
    [
      t("Compared", "비교한 열"),
      compared
        .map((pair) => (pair.source === pair.target ? pair.source : `${pair.source} = ${pair.target}`))
        .join(", "),
    ],
    [t("Ignored", "제외한 열"), [...ignored, ...unused].join(", ") || t("nothing", "없음")],
  ];
  const causes = file.findings.filter((finding) => finding.severity === "warning" && finding.rule !== "records-differ");
  return (
    <div class="viewer">
      <div class="sides">
        {!stale.value && reconciliation.rows.length > 0 && <Figures reconciliation={reconciliation} />}
        <dl class="facts stacked">
          {facts.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd title={typeof value === "string" ? value : undefined}>{value}</dd>
            </div>
          ))}
          <div>
            <dt class="unseen">{t("Change", "변경")}</dt>
            <dd>
              <button
                type="button"
                data-action="pairing"
                onClick={() => {
                  choosing.value = !choosing.value;
                }}
              >
                {choosing.value
                  ? t("Back to the differences", "차이로 돌아가기")
                  : t("Choose key and columns", "키와 열 선택")}
              </button>
            </dd>
          </div>
        </dl>
      </div>
      {choosing.value && <Pairing file={file} reconciliation={reconciliation} />}
      {!stale.value && causes.length > 0 && (
        <div>
          {causes.slice(0, MOST_CAUSES).map((finding) => (
            <FindingLine key={finding.message} finding={finding} />
          ))}
          {causes.length > MOST_CAUSES && (
            <p class="muted">
              {t(
                `${causes.length - MOST_CAUSES} more are under Verdict.`,
                `${causes.length - MOST_CAUSES}개가 판정 탭에 더 있습니다.`,
              )}
            </p>
          )}
        </div>
      )}
      {!choosing.value && !stale.value && missing + extra + changed > 0 && (
        <List file={file.name} reconciliation={reconciliation} />
      )}
    </div>
  );
}
