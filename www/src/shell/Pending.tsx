import { files } from "../state/drop";
import { count, t } from "../state/preferences";

const MOST_LISTED = 20;

/** The files of a drop that has no verdicts yet. */
export function Pending() {
  const names = [...files.value.keys()];
  return (
    <section class="pending">
      <h2>{t(`Files in this drop: ${count(names.length)}`, `받은 파일 ${count(names.length)}개`)}</h2>
      <ul class="muted">
        {names.slice(0, MOST_LISTED).map((name) => (
          <li key={name}>{name}</li>
        ))}
        {names.length > MOST_LISTED && <li>+{count(names.length - MOST_LISTED)}</li>}
      </ul>
    </section>
  );
}
