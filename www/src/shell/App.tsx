import { effect } from "@preact/signals";
import { FileDetail } from "../results/FileDetail";
import { FileList, listed } from "../results/FileList";
import { Outcome } from "../results/Outcome";
import { files, results, shown, stale, trouble, work } from "../state/drop";
import { t } from "../state/preferences";
import { WatchPanel } from "../watch/WatchPanel";
import { dragging } from "./intake";
import { Pending } from "./Pending";
import { Toolbar } from "./Toolbar";
import { Welcome } from "./Welcome";

function state(): string {
  if (work.value) return work.value === "starting" ? "loading" : "busy";
  if (!results.value || stale.value) return "idle";
  return listed.value === results.value ? "done" : "busy";
}

// Set at once and not with the next frame, so that a script never takes the last drop's `done` for this one's.
effect(() => {
  document.body.dataset.state = state();
});

export function App({ pristine }: { pristine: () => string }) {
  const [found, file] = [results.value, shown.value];
  return (
    <div class={dragging.value ? "app dragging" : "app"}>
      <Toolbar />
      <main>
        <WatchPanel />
        {trouble.value && (
          <p class="notice error" role="alert">
            {t("Tallyline stopped:", "작업을 마치지 못했습니다.")} {trouble.value}
          </p>
        )}
        <Outcome />
        {files.value.size === 0 && <Welcome pristine={pristine} />}
        {!found && files.value.size > 0 && <Pending />}
        {found && (
          <div class="panes">
            <FileList results={found} />
            {file && <FileDetail key={file.name} file={file} />}
          </div>
        )}
      </main>
    </div>
  );
}
