import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import {
  core,
  type Draft,
  type DraftRecord,
  type EditedLayout,
  type FileReport,
  type Finding,
  type Preview,
  type Role,
} from "../engine/engine";
import { FindingLine } from "../results/Findings";
import { answerable, check, complain, generation, saveAs, tab, withProgress } from "../state/drop";
import { t } from "../state/preferences";
import { carrying, changeSettings, EDITED_LAYOUT } from "../state/settings";
import { blank, toggleBoundary } from "./changes";
import { FieldTable } from "./FieldTable";
import { Strip } from "./Strip";

const ROLES: Record<Role, [string, string]> = {
  header: ["Header", "헤더"],
  data: ["Data", "데이터"],
  trailer: ["Trailer", "트레일러"],
  filler: ["Filler", "필러"],
  group: ["Group", "그룹"],
};

function use(file: string, draft: Draft) {
  return changeSettings(file, async (settings) => {
    const profile = { ...settings.profile, layout: EDITED_LAYOUT, copybook: null };
    return carrying({ ...settings, profile }, EDITED_LAYOUT, await core.layoutText(draft));
  });
}

function RecordHeading({
  record,
  change,
  remove,
}: {
  record: DraftRecord;
  change(record: DraftRecord, gesture?: string): void;
  remove?(): void;
}) {
  return (
    <div class="row">
      <label>
        {t("Role", "역할")}{" "}
        <select
          value={record.role}
          onChange={(event) => change({ ...record, role: event.currentTarget.value as Role })}
        >
          {Object.entries(ROLES).map(([role, words]) => (
            <option key={role} value={role}>
              {t(...words)}
            </option>
          ))}
        </select>
      </label>
      <label>
        {t("Code", "코드")}{" "}
        <input
          type="text"
          class="mono"
          data-edit="code"
          value={record.brackets}
          onInput={(event) => change({ ...record, brackets: event.currentTarget.value }, "code")}
        />
      </label>
      <label>
        {t("Record name", "레코드 이름")}{" "}
        <input
          type="text"
          value={record.name}
          onInput={(event) => change({ ...record, name: event.currentTarget.value }, "record name")}
        />
      </label>
      {remove && (
        <button type="button" class="quiet" onClick={remove}>
          {t("Delete this record", "이 레코드 삭제")}
        </button>
      )}
    </div>
  );
}

function Paste({ take }: { take(draft: Draft): void }) {
  const [text, fault] = [useSignal(""), useSignal<Finding | null>(null)];
  const read = async () => {
    const pasted = await core.readPasted(text.value);
    if ("Ok" in pasted) take(pasted.Ok);
    else fault.value = pasted.Err;
  };
  return (
    <div class="paste">
      <textarea
        rows={6}
        data-action="pasted"
        aria-label={t("Pasted table", "붙여 넣은 표")}
        placeholder={t(
          "Paste a table with its headings, from a specification or a spreadsheet",
          "명세서나 스프레드시트의 표를 제목 행과 함께 붙여 넣으세요",
        )}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
      />
      {fault.value && <FindingLine finding={fault.value} />}
      <button type="button" class="primary" data-action="use-pasted" onClick={() => read().catch(complain)}>
        {t("Use this table", "이 표 사용")}
      </button>
    </div>
  );
}

function Workbench({ file, layout, restart }: { file: string; layout: EditedLayout; restart(): void }) {
  const [history, at, gesture] = [useSignal([layout.draft]), useSignal(0), useRef<string | undefined>(undefined)];
  const [proposed, origin, pasting] = [useSignal(layout.proposed), useSignal(1), useSignal(false)];
  const [preview, chosen] = [
    useSignal<Preview | null>(null),
    useSignal(
      Math.max(
        0,
        layout.draft.records.findIndex((record) => record.role === "data"),
      ),
    ),
  ];
  const draft = history.value[at.value] ?? layout.draft;
  const index = Math.min(chosen.value, draft.records.length - 1);
  const [record, rows] = [draft.records[index], preview.value?.records?.[index] ?? []];
  const [run, ready] = [generation.value, answerable.value];
  // A new run may read the file in another encoding.
  useEffect(() => {
    // While a draft cannot be read at all, the last rows stay, so that the page does not jump at each key.
    const show = (next: Preview) => {
      preview.value = { ...next, records: next.records ?? preview.peek()?.records ?? null };
    };
    if (ready) core.preview(file, draft).then(show, complain);
  }, [file, draft, run, ready]);
  const travel = (to: number) => {
    const next = history.value[to];
    if (!next) return;
    [at.value, gesture.current] = [to, undefined];
    if (!proposed.value) use(file, next);
  };
  const change = (next: Draft, made?: string) => {
    const kept = made !== undefined && made === gesture.current ? at.value : at.value + 1;
    history.value = [...history.value.slice(0, kept), next];
    travel(kept);
    gesture.current = made;
  };
  const changeRecord = (next: DraftRecord, made?: string) =>
    change({ ...draft, records: draft.records.with(index, next) }, made && `${index} ${made}`);
  const accept = async () => {
    proposed.value = false;
    await use(file, draft);
    await check();
  };
  const takePasted = (pasted: Draft) => {
    const [only, more] = pasted.records;
    pasting.value = false;
    if (only && record && !more && !only.brackets) changeRecord({ ...record, fields: only.fields });
    else change(pasted);
  };
  const addRecord = () => {
    const added: DraftRecord = {
      depth: record?.depth ?? 2,
      role: "data",
      name: "",
      brackets: "",
      length: null,
      fields: [blank([], 1, 1)],
    };
    chosen.value = index + 1;
    change({ ...draft, records: draft.records.toSpliced(index + 1, 0, added) });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { z: event.shiftKey ? 1 : -1, y: 1 }[event.key.toLowerCase()];
    if (step === undefined || !(event.ctrlKey || event.metaKey) || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    travel(at.value + step);
  };
  const findings = layout.editable ? (preview.value?.findings ?? []) : [];
  const names = rows.flatMap((row) => row.raw.pieces.map((piece) => piece.field ?? ""));
  const records = rows.length > 0 ? rows.map((row) => row.raw) : (preview.value?.strays ?? []);
  return (
    <fieldset class="editor" aria-label={t("Layout", "레이아웃")} onKeyDown={onKeyDown}>
      {proposed.value && (
        <div class="notice row" data-proposal>
          <span class="grow">
            <b>{t("A proposal, made from the data.", "데이터에서 추정한 제안입니다.")}</b>{" "}
            {t(
              "Compare it with the specification. Nothing passes on it until you accept it.",
              "명세와 대조하세요. 수락하기 전에는 어떤 파일도 통과하지 않습니다.",
            )}
          </span>
          <button
            type="button"
            class="primary"
            data-action="accept"
            disabled={findings.some((finding) => finding.severity === "error")}
            onClick={() => accept().catch(complain)}
          >
            {t("Accept and check", "수락하고 검사")}
          </button>
        </div>
      )}
      {!layout.editable && (
        <p class="notice">
          {t(
            "This copybook has counters or views, which a table cannot hold. Change it in its own file.",
            "이 카피북에는 표로 나타낼 수 없는 카운터나 뷰가 있습니다. 카피북 파일에서 수정하세요.",
          )}
        </p>
      )}
      <div class="row tools">
        <select
          aria-label={t("Record", "레코드")}
          data-action="record"
          value={index}
          onChange={(event) => {
            chosen.value = Number(event.currentTarget.value);
          }}
        >
          {[...draft.records.entries()].map(([at, { role, name, brackets }]) => (
            <option key={at} value={at}>
              {t(...ROLES[role])} {name} {brackets && `(${brackets})`}
            </option>
          ))}
        </select>
        <select
          aria-label={t("Positions", "위치")}
          value={origin.value}
          onChange={(event) => {
            origin.value = Number(event.currentTarget.value);
          }}
        >
          <option value={1}>{t("From 1", "1부터")}</option>
          <option value={0}>{t("From 0", "0부터")}</option>
        </select>
        {layout.editable && (
          <>
            <button type="button" data-action="undo" disabled={at.value === 0} onClick={() => travel(at.value - 1)}>
              {t("Undo", "실행 취소")}
            </button>
            <button type="button" disabled={at.value + 1 >= history.value.length} onClick={() => travel(at.value + 1)}>
              {t("Redo", "다시 실행")}
            </button>
            <button type="button" onClick={addRecord}>
              {t("Add a record", "레코드 추가")}
            </button>
            <button
              type="button"
              data-action="paste"
              aria-pressed={pasting.value}
              onClick={() => {
                pasting.value = !pasting.value;
              }}
            >
              {t("Paste a table", "표 붙여넣기")}
            </button>
            <button
              type="button"
              data-action="download-layout"
              onClick={() => core.layoutText(draft).then((text) => saveAs("layout.md", text), complain)}
            >
              {t("Download", "내려받기")}
            </button>
          </>
        )}
        {!proposed.value && (
          <button type="button" onClick={restart}>
            {t("Propose anew", "새로 제안")}
          </button>
        )}
        {!proposed.value && (
          <button
            type="button"
            onClick={() => {
              tab.value = "settings";
            }}
          >
            {t("Save…", "저장…")}
          </button>
        )}
      </div>
      {pasting.value && <Paste take={takePasted} />}
      {record && (
        <fieldset disabled={!layout.editable}>
          {record.role !== "group" && (
            <Strip
              fields={record.fields}
              origin={origin.value}
              toggle={(position) =>
                layout.editable && changeRecord({ ...record, fields: toggleBoundary(record.fields, position) })
              }
              {...{ records, names }}
            />
          )}
          <RecordHeading
            record={record}
            change={changeRecord}
            remove={
              draft.records.length > 1
                ? () => change({ ...draft, records: draft.records.toSpliced(index, 1) })
                : undefined
            }
          />
          {record.role !== "group" && (
            <FieldTable
              fields={record.fields}
              origin={origin.value}
              change={(fields, made) => changeRecord({ ...record, fields }, made)}
              {...{ rows, findings }}
            />
          )}
          <label>
            {t("Stated record length", "명세상 레코드 길이")}{" "}
            <input
              type="number"
              min={1}
              value={draft.length ?? ""}
              onInput={(event) =>
                change(
                  { ...draft, length: Math.min(Math.floor(Math.abs(event.currentTarget.valueAsNumber)), 1e9) || null },
                  "length",
                )
              }
            />
          </label>
        </fieldset>
      )}
      <div role="status">
        {findings.map((finding) => (
          <FindingLine key={finding.message} finding={finding} />
        ))}
      </div>
    </fieldset>
  );
}

export function Editor({ file }: { file: FileReport }) {
  const [layout, fetched] = [useSignal<EditedLayout | undefined>(undefined), useSignal(0)];
  const load = async (afresh: boolean) => {
    layout.value = await withProgress(core.layoutToEdit(file.name, afresh));
    fetched.value++;
  };
  // Later runs must not replace what is being edited.
  useEffect(() => void load(false), []);
  return layout.value ? (
    <Workbench key={fetched.value} file={file.name} layout={layout.value} restart={() => load(true)} />
  ) : null;
}
