import { core } from "../engine/engine";
import { useEdited } from "../state/edited";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { changeProfile } from "../state/settings";

export const useEncodings = (): string[] => useFetched("encodings", () => core.encodings()) ?? [];

/** The encoding that a file is read in, which a choice writes to its profile. */
export function EncodingChoice({ file, current, delimited }: { file: string; current: string; delimited?: boolean }) {
  const [[shown, show], choices] = [useEdited(current), useEncodings()];
  const choose = (encoding: string) => {
    show(encoding);
    changeProfile(file, (old) => (delimited ? { ...old, csv: { ...old.csv, encoding } } : { ...old, encoding }));
  };
  return (
    <select
      aria-label={t("Encoding", "인코딩")}
      data-action="encoding"
      value={shown}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {[...new Set([...choices, current])].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
