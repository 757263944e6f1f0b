import { useSignal } from "@preact/signals";
import type { FileReport } from "../engine/engine";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { settingsOf } from "../state/settings";
import { Statements } from "./Statements";
import { Writing } from "./Writing";

export function ReformatTab({ file }: { file: FileReport }) {
  const profile = useFetched(file.name, () => settingsOf(file.name))?.profile;
  const wanted = useSignal<"statements" | "layout" | null>(null);
  if (!profile) return null;
  const isSheet = file.reading.sheet !== null;
  wanted.value ??= isSheet || (profile.write && !profile.reformat) ? "layout" : "statements";
  const ways = [
    ["statements", t("With DFSORT statements", "DFSORT 문으로 변환")],
    ["layout", t("As an interface file, by a layout", "레이아웃대로 인터페이스 파일 쓰기")],
  ] as const;
  const canBeWritten = isSheet || file.reading.delimiter !== null || !!profile.write || wanted.value === "layout";
  return (
    <>
      {canBeWritten && (
        <div class="row">
          {ways.map(([way, label]) => (
            <button
              key={way}
              type="button"
              data-way={way}
              aria-pressed={way === wanted.value}
              onClick={() => {
                wanted.value = way;
              }}
            >
              {label}
            </button>
          ))}
        </div>
      )}
      {wanted.value === "layout" ? <Writing {...{ file, profile }} /> : <Statements {...{ file, profile }} />}
    </>
  );
}
