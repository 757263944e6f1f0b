import type { Agreement, Match, Outcome, Severity, Verdict } from "../engine/engine";
import { t } from "../state/preferences";

type State = Verdict | Outcome | Match | Severity | Agreement | "stale";

/** Each state's tone, its sign, and its word. The sign and the word carry it without colour. */
const STATES: Record<State, [string, string, string, string]> = {
  passed: ["good", "✓", "Passed", "통과"],
  failed: ["bad", "✕", "Failed", "실패"],
  unverified: ["doubt", "?", "Unverified", "미검증"],
  waiting: ["idle", "…", "Waiting", "대기"],
  unusable: ["bad", "✕", "Cannot check", "검사 불가"],
  "nothing-processed": ["doubt", "!", "Nothing checked", "검사한 파일 없음"],
  OK: ["good", "✓", "OK", "OK"],
  NG: ["bad", "≠", "NG", "NG"],
  error: ["bad", "", "Error", "오류"],
  warning: ["doubt", "", "Warning", "경고"],
  note: ["idle", "", "Note", "참고"],
  agrees: ["good", "✓", "Agrees", "일치"],
  differs: ["bad", "≠", "Differs", "불일치"],
  "not-checked": ["idle", "", "Not checked", "검사 안 함"],
  stale: ["idle", "", "Not checked", "검사 전"],
};

export const tone = (state: State): string => STATES[state][0];

export function Badge({ state }: { state: State }) {
  const [look, sign, english, korean] = STATES[state];
  return (
    <span class={`badge ${look}`}>
      {sign && <span aria-hidden="true">{sign} </span>}
      {t(english, korean)}
    </span>
  );
}
