import type { Setup } from "../engine/engine";
import { saveAs } from "../state/drop";
import { t } from "../state/preferences";
import { save, saved } from "../state/saved";

/** A profile and what it names, as the files that a drop or the native host takes. */
export function downloadSetup({ name, profile, files }: Setup): undefined {
  saveAs(`${name}.tallyline.toml`, profile);
  for (const [path, text] of files) saveAs(path, text);
}

export function SavedProfiles() {
  if (saved.value === null) {
    return (
      <p class="notice">
        {t(
          "This browser holds profiles that this release cannot read. They are left as they are.",
          "이 버전에서 읽을 수 없는 프로필이 브라우저에 있습니다. 그대로 보존합니다.",
        )}
      </p>
    );
  }
  if (saved.value.length === 0) return null;
  const forget = (name: string) =>
    confirm(t(`Delete the saved profile ${name}?`, `저장된 프로필 ${name}을(를) 삭제할까요?`)) && save(name, null);
  return (
    <section>
      <h3>{t("Saved profiles", "저장된 프로필")}</h3>
      <ul>
        {saved.value.map((setup) => (
          <li key={setup.name} class="row" data-saved={setup.name}>
            <b>{setup.name}</b>
            <button type="button" class="link" onClick={() => downloadSetup(setup)}>
              {t("Download", "내려받기")}
            </button>
            <button type="button" class="link" onClick={() => forget(setup.name)}>
              {t("Delete", "삭제")}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
