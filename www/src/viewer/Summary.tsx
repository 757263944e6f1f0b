import { type ColumnView, core, type Rowset } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { withProgress } from "../state/drop";
import { useFetched } from "../state/fetched";
import { amount, count, t } from "../state/preferences";

export function Summary({ rowset, columns }: { rowset: Rowset; columns: ColumnView[] }) {
  const summaries = useFetched(rowset, () => withProgress(core.summarise(rowset)));
  return (
    <Scroller label={t("Summary", "요약")}>
      <table class="data" data-summary>
        <thead>
          <tr>
            <th>{t("Column", "열")}</th>
            <th class="number">{t("Blanks", "빈 값")}</th>
            <th>{t("Minimum", "최솟값")}</th>
            <th>{t("Maximum", "최댓값")}</th>
            <th class="number">{t("Total", "합계")}</th>
            <th>{t("Commonest", "자주 나오는 값")}</th>
          </tr>
        </thead>
        <tbody>
          {summaries?.map(({ blanks, minimum, maximum, total, commonest, exact }, at) => (
            <tr key={columns[at]?.name}>
              <th scope="row">{columns[at]?.name}</th>
              <td class="number">{count(blanks)}</td>
              <td>{minimum}</td>
              <td>{maximum}</td>
              <td class="number">{amount(total ?? "")}</td>
              <td class="commonest">
                {commonest.map(([value, times]) => (
                  <span key={value} class="common">
                    {value}{" "}
                    <span class="muted">
                      ×{count(times)}
                      {exact ? "" : "+"}
                    </span>
                  </span>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
