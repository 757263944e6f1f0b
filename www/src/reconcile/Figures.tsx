import type { Reconciliation } from "../engine/engine";
import { Badge } from "../results/Badge";
import { Scroller } from "../shell/Scroller";
import { amount, t } from "../state/preferences";

/** Source and target side by side, and what makes up the gap between their amounts. */
export function Figures({ reconciliation: { rows, gap, amount: column, result } }: { reconciliation: Reconciliation }) {
  const items: Record<string, string> = {
    count: t("Count", "건수"),
    amount: `${t("Amount", "금액")} (${column})`,
    records: t("Matching records", "일치 레코드"),
  };
  const term = (name: string, value: string) => (
    <>
      {name} <b>{value.startsWith("-") ? `(${amount(value)})` : amount(value)}</b>
    </>
  );
  return (
    <div class="figures">
      <Scroller label={t("Source against target", "원본과 대상")}>
        <table class="data" data-recon>
          <thead>
            <tr>
              <td />
              <th class="number">{t("Source", "원본")}</th>
              <th class="number">{t("Target", "대상")}</th>
              <th class="number">{t("Difference", "차이")}</th>
              <th>{t("Result", "결과")}</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.item}>
                <th scope="row">{items[row.item]}</th>
                <td class="number">{amount(row.source)}</td>
                <td class="number">{amount(row.target)}</td>
                <td class="number">{amount(row.diff)}</td>
                <td>
                  <Badge state={row.result} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {gap && result === "NG" && (
        <p data-gap>
          {term(t("Missing", "누락"), gap.missing)} + {term(t("extra", "초과"), gap.extra)} +{" "}
          {term(t("changed", "변경"), gap.changed)} = <b>{amount(gap.total)}</b>
        </p>
      )}
    </div>
  );
}
