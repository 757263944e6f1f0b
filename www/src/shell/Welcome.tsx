import { SavedProfiles } from "../profile/SavedProfiles";
import { saveAs } from "../state/drop";
import { t } from "../state/preferences";
import { openSample } from "./intake";

const FORMATS = {
  nacha: "NACHA ACH",
  aba: "ABA",
  zengin: "Zengin",
  cnab240: "CNAB 240",
  copybook: "COBOL",
  x12: "X12 835",
};

function Sample({ name, label }: { name: string; label: string }) {
  return (
    <button type="button" data-sample={name} onClick={() => openSample(name)}>
      {label}
    </button>
  );
}

export function Welcome({ pristine }: { pristine: () => string }) {
  const roles = [
    [
      t("Data", "데이터"),
      ".dat .csv .xlsx .json .xml .gz",
      t("Bank and X12 files need no layout.", "은행 파일과 X12는 레이아웃이 필요 없습니다."),
    ],
    [
      t("Layout", "레이아웃"),
      "layout.md .csv .xlsx .cpy",
      t("With none, the page proposes one.", "없으면 페이지가 제안합니다."),
    ],
    [
      t("Flag", "플래그"),
      ".ok .ctl .md5 .sha256",
      t("A fixed-length file waits for it.", "고정 길이 파일은 플래그를 기다립니다."),
    ],
    [t("Target", "대상"), "NAME.csv NAME.xlsx", t("It is reconciled with NAME.dat.", "NAME.dat과 대사합니다.")],
  ];
  return (
    <div class="welcome">
      <section class="dropzone">
        <h2>{t("Drop the night's files anywhere on this page", "오늘 받은 파일을 이 페이지 아무 곳에나 놓으세요")}</h2>
        <p class="muted">
          {t(
            "Each is verified and reconciled on this computer. Later drops add to the set.",
            "이 컴퓨터에서 검증하고 대사합니다. 나중에 놓는 파일은 기존 파일에 더해집니다.",
          )}
        </p>
        <table class="roles">
          <tbody>
            {roles.map(([role, names, note]) => (
              <tr key={names}>
                <th scope="row">{role}</th>
                <td class="mono">{names}</td>
                <td class="muted">{note}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <section>
        <h3>{t("Samples", "예제")}</h3>
        <div class="row">
          <Sample name="good" label={t("A good night", "정상 파일")} />
          <Sample name="broken" label={t("A broken night", "문제 있는 파일")} />
          <span class="divider" />
          {Object.entries(FORMATS).map(([name, label]) => (
            <Sample key={name} name={name} label={label} />
          ))}
        </div>
      </section>
      <SavedProfiles />
      <p class="muted">
        {t(
          "This page is one file, and works with the network off. ",
          "이 페이지는 파일 하나이며 네트워크 없이도 동작합니다. ",
        )}
        <button type="button" class="link" data-action="keep" onClick={() => saveAs("tallyline.html", pristine())}>
          {t("Keep a copy", "사본 저장")}
        </button>
      </p>
    </div>
  );
}
