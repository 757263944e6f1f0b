// The first line on the page: what the drop came to, or how far the work has got.
import { useSignal } from "@preact/signals";
import { core, engine, type FileReport, type Report, type Stage } from "../engine/engine";
import { editing } from "../layout/editing";
import { cancel, check, complain, download, edits, files, results, saveAs, stale, work } from "../state/drop";
import { say, size, t } from "../state/preferences";
import { Badge, tone } from "./Badge";

const STAGES: Record<Stage, [string, string]> = {
  unpack: ["Unpacking", "압축 푸는 중"],
  verify: ["Verifying", "검증 중"],
  checksum: ["Hashing", "체크섬 계산 중"],
  reconcile: ["Reconciling", "대사 중"],
  write: ["Writing", "만드는 중"],
  search: ["Reading", "읽는 중"],
};

/** `aside` keeps it out of the flow, so that a download or a search moves nothing on the page. */
function Progress({ aside }: { aside: boolean }) {
  const progress = engine.progress.value;
  const rate = progress ? (progress.done / (performance.now() - progress.started)) * 1000 : 0;
  const left = progress && rate > 0 ? Math.ceil(Math.max(0, progress.bytes - progress.done) / rate) : null;
  return (
    <div class={aside ? "progress aside" : "progress"}>
      <span class="what">
        {progress ? `${t(...STAGES[progress.stage])} ${progress.file}` : t("Working…", "작업 중…")}
      </span>
      <progress aria-label={t("Progress", "진행률")} max={progress?.bytes || 1} value={progress?.done ?? 0} />
      <span class="muted rate" data-rate>
        {left !== null && `${size(rate)}/s · ${t(`${left} s left`, `${left}초 남음`)}`}
      </span>
      <button type="button" data-action="cancel" onClick={cancel}>
        {t("Cancel", "취소")}
      </button>
    </div>
  );
}

function CopyButton() {
  const copied = useSignal(false);
  const copy = async () => {
    const text = await core.text();
    // A page on a host without HTTPS has no clipboard.
    if (!navigator.clipboard) return saveAs("tallyline.txt", text);
    await navigator.clipboard.writeText(text);
    copied.value = true;
    setTimeout(() => {
      copied.value = false;
    }, 2000);
  };
  return (
    <button type="button" data-action="copy" onClick={() => copy().catch(complain)}>
      {copied.value ? t("Copied", "복사됨") : t("Copy as text", "텍스트로 복사")}
    </button>
  );
}

function discardEdits() {
  [edits.value, editing.value] = [[], null];
  check();
}

/** The file that decides the outcome and its deciding numbers, unless many files share a good one. */
function reason({ outcome, files }: Report): string | undefined {
  const sources = files.filter((file) => !file.source);
  const decides = ({ verdict }: FileReport) => verdict === outcome && (verdict !== "passed" || sources.length === 1);
  const file = outcome === "failed" ? files[0] : sources.find(decides);
  return file && `${file.name}: ${say(file.summary)}`;
}

export function Outcome() {
  const report = stale.value ? null : results.value?.report;
  const [checking, any] = [work.value === "checking", files.value.size > 0];
  const due = !report && any && !checking;
  return (
    <section class={any ? `outcome ${tone(report?.outcome ?? "stale")}` : undefined} aria-label={t("Result", "결과")}>
      <p role="status" data-outcome={report?.outcome}>
        {report && (
          <>
            <Badge state={report.outcome} />{" "}
            <span class="words">
              <strong>{say(report.summary)}</strong> <span class="reason">{reason(report)}</span>
            </span>
          </>
        )}
        {due && (
          <>
            <Badge state="stale" />{" "}
            {t("There is no verdict until the files are checked.", "파일을 검사하기 전에는 판정이 없습니다.")}
          </>
        )}
      </p>
      {(checking || work.value === "making") && <Progress aside={!checking} />}
      {due && (
        <button type="button" class="primary" data-action="check" onClick={check}>
          {t("Check now", "지금 검사")}
        </button>
      )}
      {edits.value.length > 0 && !checking && (
        <button type="button" data-action="discard" onClick={discardEdits}>
          {t("Discard my edits", "변경 사항 버리기")}
        </button>
      )}
      {report && (
        <div class="row">
          <CopyButton />
          <button type="button" data-download="all" onClick={() => download("all")}>
            {t("Download all", "모두 내려받기")}
          </button>
        </div>
      )}
    </section>
  );
}
