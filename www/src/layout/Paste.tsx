import { useSignal } from "@preact/signals";
import { core, type Draft, type Finding } from "../engine/engine";
import { FindingLine } from "../results/Findings";
import { complain } from "../state/drop";
import { t } from "../state/preferences";

export function Paste({ take }: { take(draft: Draft): void }) {
  const [text, fault] = [useSignal(""), useSignal<Finding | null>(null)];
  const read = async () => {
    const pasted = await core.readPasted(text.value);
    if ("Ok" in pasted) take(pasted.Ok);
    else fault.value = pasted.Err;
  };
  return (
    <div class="paste">
      <textarea
        rows={6}
        data-action="pasted"
        aria-label={t("Pasted table", "붙여 넣은 표")}
        placeholder={t(
          "Paste a table with its headings, from a specification or a spreadsheet",
          "명세서나 스프레드시트의 표를 제목 행과 함께 붙여 넣으세요",
        )}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
      />
      {fault.value && <FindingLine finding={fault.value} />}
      <button type="button" class="primary" data-action="use-pasted" onClick={() => read().catch(complain)}>
        {t("Use this table", "이 표 사용")}
      </button>
    </div>
  );
}
