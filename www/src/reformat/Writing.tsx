// The form that makes an interface file from a table. Each change goes into the profile, and the file is written again.
import { core, type HeaderField, type Profile, type WriteSettings } from "../engine/engine";
import { GENERAL, SECTIONS } from "../profile/keys";
import { Scroller } from "../shell/Scroller";
import { check, results } from "../state/drop";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { changeProfile } from "../state/settings";
import { OpenNamed, Products, type Props, RunFindings, Setting } from "./parts";

const writing = (profile: Profile, settings: WriteSettings = {}): Profile => ({
  ...profile,
  write: { ...profile.write, ...settings },
});

/** The header values of one layout mean nothing to another. */
const byLayout = (profile: Profile, layout: string | null): Profile =>
  writing({ ...profile, layout }, { header: null });

function withHeader(profile: Profile, key: string, value: string): Profile {
  const others = Object.entries(profile.write?.header ?? {}).filter(([other]) => other !== key);
  return writing(profile, { header: Object.fromEntries(value === "" ? others : [...others, [key, value]]) });
}

function HeaderValues({ fields, set }: { fields: HeaderField[]; set(key: string, value: string): void }) {
  const title = t("Values that no column and no rule gives", "열이나 규칙으로 채워지지 않는 값");
  return (
    <div>
      <h3>{title}</h3>
      <Scroller label={title}>
        <table class="data form header-values">
          <thead>
            <tr>
              <th>{t("Record", "레코드")}</th>
              <th>{t("Field", "필드")}</th>
              <th>{t("Value", "값")}</th>
              <th>{t("Type", "타입")}</th>
              <th class="number">{t("Length", "길이")}</th>
              <th>{t("Description", "설명")}</th>
            </tr>
          </thead>
          <tbody>
            {fields.map(({ key, record, kind, length, description, required, value }) => (
              <tr key={key}>
                <td>{record}</td>
                <th scope="row">{key}</th>
                <td>
                  <input
                    type="text"
                    class="mono"
                    data-header={key}
                    aria-label={key}
                    aria-required={required}
                    spellcheck={false}
                    placeholder={required && value === null ? t("required", "필수") : t("blank", "공백")}
                    defaultValue={value ?? ""}
                    onChange={(event) => set(key, event.currentTarget.value)}
                  />
                </td>
                <td>{kind}</td>
                <td class="number">{length}</td>
                <td class="muted">{description}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </div>
  );
}

export function Writing({ file, profile }: Props) {
  const fields = useFetched(file.name, () => core.headerFields(file.name)) ?? [];
  const formats = useFetched("formats", () => core.builtinFormats()) ?? [];
  const change = (next: (profile: Profile) => Profile) => changeProfile(file.name, next);
  const changeAndCheck = (next: (profile: Profile) => Profile) => change(next).then(check);
  const everyTable = `*${file.name.slice(file.name.lastIndexOf("."))}`;
  const hasOthers = results.value?.report.files.some(
    ({ name }) => name !== file.name && name.endsWith(everyTable.slice(1)),
  );
  return (
    <>
      <div class="row">
        <button type="button" class="primary" data-action="write" onClick={() => changeAndCheck(writing)}>
          {t("Write the file", "파일 쓰기")}
        </button>
        <label>
          {t("Layout", "레이아웃")}{" "}
          <select
            data-action="layout"
            defaultValue={profile.layout ?? ""}
            onChange={({ currentTarget: { value } }) => changeAndCheck((own) => byLayout(own, value || null))}
          >
            <option value="">{t("The one that was dropped", "함께 넣은 레이아웃")}</option>
            {[...new Set([...formats, profile.layout ?? []].flat())].map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <OpenNamed
          file={file.name}
          label={t("Open a layout", "레이아웃 열기")}
          action="open-layout"
          naming={byLayout}
        />
        {profile.write && (
          <button
            type="button"
            class="quiet"
            data-action="stop-writing"
            onClick={() => changeAndCheck((own) => ({ ...own, write: null }))}
          >
            {t("Stop writing", "쓰기 해제")}
          </button>
        )}
        <span class="spacer" />
        {profile.write && <Products file={file.name} />}
      </div>
      {profile.write ? (
        <>
          <div class="settings-grid compact">
            {(["encoding", "framing"] as const).map((name) => (
              <Setting
                key={name}
                name={name}
                of={GENERAL[name]}
                value={profile[name]}
                set={(value) => changeAndCheck((own) => ({ ...own, [name]: value }))}
              />
            ))}
            {(["line_end", "control"] as const).map((name) => (
              <Setting
                key={name}
                name={name}
                of={SECTIONS.write[2][name]}
                value={profile.write?.[name]}
                set={(value) => changeAndCheck((own) => writing(own, { [name]: value }))}
              />
            ))}
          </div>
          {hasOthers && (
            <label>
              <input
                type="checkbox"
                data-action="every-table"
                defaultChecked={profile.match === everyTable}
                onChange={({ currentTarget: { checked } }) =>
                  changeAndCheck((own) => ({ ...own, match: checked ? everyTable : file.name }))
                }
              />{" "}
              {t(
                `Use this for every ${everyTable}. Tables that are named after the layout's records make one file.`,
                `모든 ${everyTable} 파일에 적용합니다. 레이아웃의 레코드와 이름이 같은 표들은 파일 하나가 됩니다.`,
              )}
            </label>
          )}
          {fields.length > 0 && (
            <HeaderValues fields={fields} set={(key, value) => change((own) => withHeader(own, key, value))} />
          )}
          <RunFindings file={file} />
        </>
      ) : (
        <p class="muted">
          {t(
            "Each column fills the field of its name. Counts and totals come from the layout's rules, and the file is read back before it is offered with its flag.",
            "각 열은 이름이 같은 필드에 들어갑니다. 건수와 합계는 레이아웃의 규칙으로 계산하고, 파일을 다시 읽어 검증한 뒤 플래그와 함께 내줍니다.",
          )}
        </p>
      )}
    </>
  );
}
