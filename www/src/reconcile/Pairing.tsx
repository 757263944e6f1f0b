// Chooses the key, the amount and the pairs of columns.
import { core, type FileReport, type ReconcileSettings, type Reconciliation } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { check } from "../state/drop";
import { useEdited } from "../state/edited";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { changeProfile } from "../state/settings";

const change = (file: FileReport, settings: (old: ReconcileSettings) => ReconcileSettings) =>
  changeProfile(file.name, (profile) => ({
    ...profile,
    reconcile: { ...profile.reconcile, ...settings(profile.reconcile ?? {}) },
  }));

const toggled = (names: string[] | null | undefined, name: string, wanted: boolean): string[] =>
  (names ?? []).filter((other) => other.toLowerCase() !== name.toLowerCase()).concat(wanted ? name : []);

export function KeyProposal({ file }: { file: FileReport }) {
  const key = useFetched(file.name, () => core.proposeKey(file.name));
  if (!key?.length) return null;
  return (
    <button type="button" class="link" data-action="use-key" onClick={() => change(file, () => ({ key })).then(check)}>
      {t(`Use ${key.join(" + ")} as the key`, `${key.join(" + ")}을(를) 키로 사용`)}
    </button>
  );
}

interface RowProps {
  file: FileReport;
  reconciliation: Reconciliation;
  name: string;
  isAmount: boolean;
  makeAmount(): void;
}

function Pair({ file, reconciliation, name, isAmount, makeAmount }: RowProps) {
  const { target_columns: theirs, compared, ignored, key } = reconciliation;
  const found = compared.find((pair) => pair.source === name);
  // A column may have any name, so each choice starts with a sign.
  const [target, setTarget] = useEdited(found ? `=${found.target}` : ignored.includes(name) ? "=" : "");
  const [[type, setType], [isKey, setKey]] = [useEdited(found?.type), useEdited(key.includes(name))];
  const pair = (choice: string) => {
    setTarget(choice);
    change(file, (old) => ({
      ignore: toggled(old.ignore, name, choice === "="),
      ...(choice === "="
        ? { key: toggled(old.key, name, false) }
        : { columns: { ...old.columns, [name]: choice.slice(1) } }),
    }));
  };
  const retype = (value: string) => {
    setType(value);
    change(file, ({ types }) => ({ types: { ...types, [name]: value } }));
  };
  const rekey = (wanted: boolean) => {
    setKey(wanted);
    change(file, (old) => ({ key: toggled(old.key, name, wanted) }));
  };
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <select
          aria-label={`${name}: ${t("target column", "대상 열")}`}
          value={target}
          onChange={(event) => pair(event.currentTarget.value)}
        >
          <option value="" disabled>
            {t("(missing)", "(없음)")}
          </option>
          <option value="=">{t("(ignore)", "(비교 안 함)")}</option>
          {theirs.map((column) => (
            <option key={column} value={`=${column}`}>
              {column}
            </option>
          ))}
        </select>
      </td>
      <td>
        <select
          aria-label={`${name}: ${t("type", "타입")}`}
          value={type}
          disabled={!found}
          onChange={(event) => retype(event.currentTarget.value)}
        >
          {["CHAR", "NUM", "DATE"].map((type) => (
            <option key={type}>{type}</option>
          ))}
        </select>
      </td>
      <td>
        <input
          type="checkbox"
          aria-label={`${name}: ${t("key", "키")}`}
          checked={isKey}
          onChange={(event) => rekey(event.currentTarget.checked)}
        />
      </td>
      <td>
        <input
          type="radio"
          name="amount"
          aria-label={`${name}: ${t("amount", "금액")}`}
          checked={isAmount}
          onChange={makeAmount}
        />
      </td>
    </tr>
  );
}

export function Pairing({ file, reconciliation }: { file: FileReport; reconciliation: Reconciliation }) {
  const [amount, setAmount] = useEdited(reconciliation.amount);
  const makeAmount = (name: string) => {
    setAmount(name);
    change(file, () => ({ amount: name }));
  };
  return (
    <Scroller label={t("Column pairs", "열 짝")}>
      <table class="data form" data-pairing>
        <thead>
          <tr>
            <th>{t("Source column", "원본 열")}</th>
            <th>{t("Target column", "대상 열")}</th>
            <th>{t("Compared as", "비교 타입")}</th>
            <th>{t("Key", "키")}</th>
            <th>{t("Amount", "금액")}</th>
          </tr>
        </thead>
        <tbody>
          {reconciliation.source_columns.map((name) => (
            <Pair
              key={name}
              isAmount={amount === name}
              makeAmount={() => makeAmount(name)}
              {...{ file, reconciliation, name }}
            />
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
