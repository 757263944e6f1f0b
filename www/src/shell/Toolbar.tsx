import { clear, files } from "../state/drop";
import { dark, korean, store, t } from "../state/preferences";
import { WatchButton } from "../watch/WatchPanel";
import { addChosen } from "./intake";

function switchLanguage() {
  korean.value = !korean.value;
  store("language", korean.value ? "ko" : "en");
}

function switchTheme() {
  dark.value = !dark.value;
  store("theme", dark.value ? "dark" : "light");
}

export function Toolbar() {
  const choose = (event: Event) => addChosen(event.currentTarget as HTMLInputElement);
  return (
    <header class="toolbar">
      <h1>
        <svg viewBox="0 0 20 20" aria-hidden="true">
          <path d="M4 3v14M8 3v14M12 3v14M16 3v14M1 15 19 5" />
        </svg>
        Tallyline
      </h1>
      <label class="button primary">
        {files.value.size ? t("Add files", "파일 추가") : t("Open files", "파일 열기")}
        <input type="file" multiple data-action="open" onChange={choose} />
      </label>
      <label class="button">
        {t("Open a folder", "폴더 열기")}
        <input
          type="file"
          data-action="open-folder"
          ref={(input) => input?.setAttribute("webkitdirectory", "")}
          onChange={choose}
        />
      </label>
      <WatchButton />
      {files.value.size > 0 && (
        <button type="button" data-action="clear" onClick={clear}>
          {t("Clear", "비우기")}
        </button>
      )}
      <span class="spacer" />
      <span class="muted wide-only">
        {t("Files never leave this browser", "파일은 이 브라우저 밖으로 나가지 않습니다")}
      </span>
      <button
        type="button"
        class="quiet"
        data-action="language"
        lang={korean.value ? "en" : "ko"}
        onClick={switchLanguage}
      >
        {t("한국어", "English")}
      </button>
      <button type="button" class="quiet" data-action="theme" onClick={switchTheme}>
        {dark.value ? t("Light", "밝게") : t("Dark", "어둡게")}
      </button>
    </header>
  );
}
