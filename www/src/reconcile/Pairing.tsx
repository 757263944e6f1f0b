// Chooses the key, the amount and the pairs of columns.
import { core, type FileReport, type ReconcileSettings, type Reconciliation } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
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
    <button type="button" class="link" data-action="use-key" onClick={() => change(file, () => ({ key }))}>
      {t(`Use ${key.join(" + ")} as the key`, `${key.join(" + ")}을(를) 키로 사용`)}
    </button>
  );
}

export function Pairing({ file, reconciliation }: { file: FileReport; reconciliation: Reconciliation }) {
  const { source_columns: own, target_columns: theirs, compared, ignored, key, amount } = reconciliation;
  const pair = (name: string, target: string) =>
    change(file, ({ ignore, columns }) => ({
      ignore: toggled(ignore, name, target === ""),
      columns: target ? { ...columns, [name]: target } : columns,
    }));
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
          {own.map((name) => {
            const found = compared.find((pair) => pair.source === name);
            return (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <select
                    aria-label={`${name}: ${t("target column", "대상 열")}`}
                    value={found ? `=${found.target}` : ignored.includes(name) ? "=" : ""}
                    onChange={(event) => pair(name, event.currentTarget.value.slice(1))}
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
                    value={found?.type}
                    disabled={!found}
                    onChange={({ currentTarget: { value } }) =>
                      change(file, ({ types }) => ({ types: { ...types, [name]: value } }))
                    }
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
                    defaultChecked={key.includes(name)}
                    key={key.join()}
                    onChange={({ currentTarget: { checked } }) =>
                      change(file, (old) => ({ key: toggled(old.key, name, checked) }))
                    }
                  />
                </td>
                <td>
                  <input
                    type="radio"
                    name="amount"
                    aria-label={`${name}: ${t("amount", "금액")}`}
                    defaultChecked={amount === name}
                    key={amount}
                    onChange={() => change(file, () => ({ amount: name }))}
                  />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroller>
  );
}
