import { useSignal } from "@preact/signals";
import type { FileReport } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { amount, count, t } from "../state/preferences";
import { Badge } from "./Badge";

const AT_FIRST = 24;

/** Declared against computed, group by group. Those that differ are never among the ones left out. */
export function ControlFigures({ file }: { file: FileReport }) {
  const all = useSignal(false);
  const figures = file.figures.filter(
    (figure, at) => all.value || at < AT_FIRST || figure.group === "file" || figure.result === "differs",
  );
  const hidden = file.figures.length - figures.length;
  if (figures.length === 0) return null;
  const title = t("Control figures", "컨트롤 수치");
  return (
    <section>
      <h3>{title}</h3>
      <Scroller label={title}>
        <table class="data" data-figures>
          <thead>
            <tr>
              <th>{t("Group", "그룹")}</th>
              <th>{t("Field", "필드")}</th>
              <th class="number">{t("Declared", "선언값")}</th>
              <th class="number">{t("Computed", "계산값")}</th>
              <th>{t("Result", "결과")}</th>
              <th>{t("Rule", "규칙")}</th>
            </tr>
          </thead>
          <tbody>
            {figures.map((figure, at) => {
              const opens = figures[at - 1]?.record !== figure.record || figures[at - 1]?.group !== figure.group;
              return (
                <tr key={at} class={opens ? "opens" : undefined}>
                  <td class="uncut">
                    {opens && (figure.group === "file" ? t("Whole file", "파일 전체") : figure.group)}
                    {opens && figure.record !== null && (
                      <span class="muted">
                        {" "}
                        · {t("record", "레코드")} {count(figure.record)}
                      </span>
                    )}
                  </td>
                  <td>{figure.field}</td>
                  <td class="number">{amount(figure.declared ?? "")}</td>
                  <td class="number">{amount(figure.computed ?? "")}</td>
                  <td>
                    <Badge state={figure.result} />
                  </td>
                  <td class="rule mono muted" title={figure.rule}>
                    {figure.rule}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </Scroller>
      {hidden > 0 && (
        <button
          type="button"
          class="link"
          onClick={() => {
            all.value = true;
          }}
        >
          {t(`Show ${count(hidden)} more`, `${count(hidden)}개 더 보기`)}
        </button>
      )}
      {file.figures_omitted > 0 && (
        <p class="muted">
          {t(
            `${count(file.figures_omitted)} more were checked and are not listed.`,
            `그 밖에 ${count(file.figures_omitted)}개를 검사했으나 표시하지 않습니다.`,
          )}
        </p>
      )}
    </section>
  );
}
