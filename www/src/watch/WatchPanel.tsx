import { signal } from "@preact/signals";
import type { WatchStatus } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { say, t } from "../state/preferences";
import { mayAskToNotify } from "./browser";
import { Journal } from "./Journal";
import { clock, moment, Staying, Waiting } from "./Lists";
import { Preview } from "./Preview";
import * as watching from "./watching";

const { phase, preview, problem, silent, status, trying, unseen } = watching;
const mayAsk = signal(mayAskToNotify());
const isOn = () => phase.value === "watching" || phase.value === "stopping";

async function askToNotify() {
  await Notification.requestPermission();
  mayAsk.value = mayAskToNotify();
}

function Action(props: { name: string; label: string; act: () => unknown; primary?: boolean; disabled?: boolean }) {
  const click = trying(async () => props.act());
  return (
    <button
      type="button"
      class={props.primary ? "primary" : ""}
      data-action={props.name}
      disabled={props.disabled}
      onClick={click}
    >
      {props.label}
    </button>
  );
}

export function WatchButton() {
  return <Action name="watch" label={t("Watch a folder", "폴더 감시")} act={watching.pick} disabled={isOn()} />;
}

/** The panel's tone, its heading and the line after that. */
function heading(): [string, string, string] {
  const name = watching.folder.value?.name;
  const [file, time] = [watching.engine.progress.value?.file, status.value?.time];
  if (phase.value === "read-only") {
    const why = t(
      "Chrome and Edge can. Here you can check a folder once, and nothing in it is moved.",
      "Chrome과 Edge에서는 가능합니다. 여기서는 폴더를 한 번 검사할 수 있으며 파일은 옮기지 않습니다.",
    );
    return [
      "doubt",
      t(
        "This browser cannot write to folders, so it cannot watch one",
        "이 브라우저는 폴더에 쓸 수 없어 감시할 수 없습니다",
      ),
      why,
    ];
  }
  if (phase.value === "paused")
    return [
      "bad",
      t(`Not watching ${name}`, `${name} 감시 멈춤`),
      t("Files that come are not checked until you resume.", "재개할 때까지 들어오는 파일을 검사하지 않습니다."),
    ];
  if (!isOn())
    return [
      "idle",
      name ? t(`Watch ${name}`, `${name} 감시`) : t("Watch a folder", "폴더 감시"),
      t("Nothing moves until you start.", "시작하기 전에는 아무것도 옮기지 않습니다."),
    ];
  const title = t(`Watching ${name}`, `${name} 감시 중`);
  if (silent.value) return ["bad", title, t("The folder does not answer.", "폴더가 응답하지 않습니다.")];
  const tone = status.value?.unusable ? "bad" : watching.standing.value.length > 0 ? "doubt" : "good";
  if (file) return [tone, title, t(`Checking ${file}`, `${file} 검사 중`)];
  return [
    tone,
    title,
    time
      ? t(`Last look at ${clock(time)}. Keep this tab open.`, `마지막 확인 ${clock(time)}. 이 탭을 열어 두세요.`)
      : "",
  ];
}

function Actions() {
  const close = <Action name="close-watching" label={t("Close", "닫기")} act={watching.close} />;
  const choose = (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    trying(() => watching.readOnce(files))();
  };
  if (isOn()) {
    return (
      <>
        {status.value?.unusable && (
          <Action name="retry-watching" label={t("Try again", "다시 시도")} act={watching.allow} />
        )}
        {mayAsk.value && <Action name="notify" label={t("Notify me", "알림 받기")} act={askToNotify} />}
        <Action
          name="stop-watching"
          label={t("Stop", "중지")}
          act={watching.stop}
          disabled={phase.value === "stopping"}
        />
      </>
    );
  }
  const label = phase.value === "paused" ? t("Resume", "재개") : t("Start watching", "감시 시작");
  return (
    <>
      {phase.value === "read-only" ? (
        <label class="button primary">
          {t("Check a folder once", "폴더 한 번 검사")}
          <input
            type="file"
            data-action="read-once"
            ref={(input) => input?.setAttribute("webkitdirectory", "")}
            onChange={(event) => choose(event.currentTarget)}
          />
        </label>
      ) : (
        <Action
          name="start-watching"
          label={label}
          act={watching.start}
          primary
          disabled={phase.value !== "paused" && !preview.value}
        />
      )}
      {close}
    </>
  );
}

function Alarms() {
  const alarms = watching.standing.value.toReversed();
  if (alarms.length === 0) return null;
  return (
    <div class="alarms">
      <div class="row">
        <h3>
          {t("Alarms", "경보")} ({alarms.length})
        </h3>
        {unseen.value.length > 0 && (
          <Action name="acknowledge" label={t("Acknowledge", "확인")} act={watching.acknowledge} />
        )}
      </div>
      <Scroller label={t("Alarms", "경보")}>
        <div role="alert">
          {alarms.map((alarm) => (
            <p
              key={alarm.key}
              class={unseen.value.includes(alarm) ? "notice error" : "notice warning"}
              data-alarm={alarm.rule}
            >
              <span class="muted">{moment(alarm.time)}</span> {say(alarm.message)}
            </p>
          ))}
        </div>
      </Scroller>
    </div>
  );
}

function Inbox({ now }: { now: WatchStatus }) {
  return (
    <>
      <Alarms />
      <Waiting files={now.waiting} all={now.waiting_count} />
      <Staying title={t("Ignored", "무시한 파일")} names={now.ignored} all={now.ignored_count} />
    </>
  );
}

/** By itself, since it changes with each step of progress. */
function Head() {
  const [tone, title, line] = heading();
  return (
    <div class={`row head ${tone}`}>
      <h2>{title}</h2>
      <span class="grow">{line}</span>
      <Actions />
    </div>
  );
}

export function WatchPanel() {
  if (phase.value === "closed" && !problem.value) return null;
  return (
    <section class="watch" data-watch={phase.value} aria-label={t("Watched folder", "감시 폴더")}>
      <Head />
      <div class="body">
        {problem.value && (
          <p class="notice error" role="alert">
            {problem.value}
          </p>
        )}
        {phase.value === "preview" && preview.value && <Preview preview={preview.value} />}
        {status.value && <Inbox now={status.value} />}
        <Journal />
      </div>
    </section>
  );
}
