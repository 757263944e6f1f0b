import type { WatchPreview, WatchRules } from "../engine/engine";
import { say, t } from "../state/preferences";
import { List, Staying, Waiting } from "./Lists";

function Rules({ rules }: { rules: WatchRules }) {
  const places = [
    [t("Passed and unverified files move to", "통과·미검증 파일이 옮겨질 곳"), rules.move_to],
    [t("Failed files move, with a report, to", "실패한 파일과 보고서가 옮겨질 곳"), rules.move_failed],
    [t("Outputs are written to", "산출물을 쓰는 곳"), "results/  archive/  journal/"],
    [t("Time between polls", "폴링 간격"), rules.delay],
    [t("A wait becomes an alarm after", "경보까지의 대기 시간"), rules.flag_timeout],
  ];
  return (
    <dl>
      {places.map(([what, where]) => [
        <dt key={what}>{what}</dt>,
        <dd key={`${what}:`} class="mono">
          {where}
        </dd>,
      ])}
    </dl>
  );
}

/** What watching will move where. */
export function Preview({ preview }: { preview: WatchPreview }) {
  const heads = [
    t("File", "파일"),
    t("With", "함께 이동"),
    t("Moves to, unless it fails", "실패하지 않으면 옮겨질 곳"),
  ];
  return (
    <>
      {preview.problems.map((problem) => (
        <p key={problem.en} class="notice error" role="alert">
          {say(problem)}
        </p>
      ))}
      {preview.rules && <Rules rules={preview.rules} />}
      <p class="muted">
        {t(
          "Nothing is overwritten or deleted. To change these, put ",
          "덮어쓰거나 지우는 파일은 없습니다. 설정을 바꾸려면 폴더의 tallyline.toml에 ",
        )}
        <code>[watch]</code>
        {t(" in the folder's tallyline.toml.", " 항목을 넣으세요.")}
      </p>
      <List title={t("Ready", "준비됨")} heads={heads} all={preview.ready_count}>
        {preview.ready.map((file) => (
          <tr key={file.name} data-ready={file.name}>
            <td class="mono uncut">{file.name}</td>
            <td class="mono">{file.flags.join(", ")}</td>
            <td class="mono uncut">{file.to}</td>
          </tr>
        ))}
      </List>
      <Waiting files={preview.waiting} all={preview.waiting_count} />
      <Staying title={t("Stays where it is", "그대로 두는 파일")} names={preview.staying} all={preview.staying_count} />
    </>
  );
}
