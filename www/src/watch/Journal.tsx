import { useState } from "preact/hooks";
import type { Alarm, JournalEntry } from "../engine/engine";
import { Badge } from "../results/Badge";
import { Scroller } from "../shell/Scroller";
import { saveAs } from "../state/drop";
import { count, say, t } from "../state/preferences";
import { Directory } from "./folder";
import { clock, Heads } from "./Lists";
import { day, folder, journal, showDay, trying } from "./watching";

const PAGE = 100;

async function saveReport(run: string) {
  const report = folder.value && (await new Directory(folder.value).open(`${run}/report.html`));
  if (!report)
    throw new Error(t(`${run}/report.html is no longer there.`, `${run}/report.html 파일이 더 이상 없습니다.`));
  saveAs(`${run.replaceAll("/", "-")}.html`, report);
}

function Taken({ entry }: { entry: JournalEntry }) {
  return (
    <tr data-taken={entry.name}>
      <td>{clock(entry.time)}</td>
      <td>
        <Badge state={entry.verdict} /> {entry.reconciliation && <Badge state={entry.reconciliation} />}
      </td>
      <td class="mono uncut" title={`SHA-256 ${entry.sha256}`}>
        {entry.name}
      </td>
      <td class="words">{say(entry.summary)}</td>
      <td class="mono uncut">{entry.moved_to ?? t("Not moved", "옮기지 않음")}</td>
      <td>
        <button
          type="button"
          class="link"
          data-report={entry.run}
          title={entry.run}
          onClick={trying(() => saveReport(entry.run))}
        >
          {t("Report", "보고서")}
        </button>
      </td>
    </tr>
  );
}

function Raised({ alarm }: { alarm: Alarm }) {
  return (
    <tr>
      <td>{clock(alarm.time)}</td>
      <td>
        <span class="badge doubt">! {t("Alarm", "경보")}</span>
      </td>
      <td class="words" colSpan={4}>
        {say(alarm.message)}
      </td>
    </tr>
  );
}

/** One day of the journal, latest first. */
export function Journal() {
  const [most, setMost] = useState(PAGE);
  const [days, shown] = journal.value ?? [[]];
  if (!shown || days.length === 0) return null;
  // A failure and an NG already show in their file's row.
  const alarms = shown.alarms.filter((alarm) => alarm.rule !== "inbox-failed");
  const items = [...shown.files, ...alarms].sort((a, b) => Date.parse(a.time) - Date.parse(b.time)).reverse();
  const heads = [
    t("Time", "시각"),
    t("Verdict", "판정"),
    t("File", "파일"),
    t("Figures", "수치"),
    t("Went to", "옮긴 곳"),
    t("Run", "실행"),
  ];
  const choose = (wanted: string) => trying(() => showDay(wanted === days[0] ? undefined : wanted))();
  return (
    <div class="journal">
      <div class="row">
        <h3>{t("Journal", "일지")}</h3>
        <select
          aria-label={t("Day", "날짜")}
          data-action="journal-day"
          value={day.value ?? days[0]}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {days.map((name) => (
            <option key={name} value={name}>
              {name.replace(/(....)(..)/, "$1-$2-")}
            </option>
          ))}
        </select>
        <span class="muted">{t(`Files: ${count(shown.files.length)}`, `파일 ${count(shown.files.length)}개`)}</span>
      </div>
      <Scroller label={t("Journal", "일지")}>
        <table class="data">
          <Heads heads={heads} />
          <tbody>
            {items
              .slice(0, most)
              .map((item) =>
                "run" in item ? (
                  <Taken key={item.run + item.name} entry={item} />
                ) : (
                  <Raised key={item.key + item.time} alarm={item} />
                ),
              )}
          </tbody>
        </table>
        {items.length > most && (
          <button type="button" class="link" onClick={() => setMost(most + 5 * PAGE)}>
            {t("Show earlier ones", "이전 항목 보기")}
          </button>
        )}
      </Scroller>
    </div>
  );
}
