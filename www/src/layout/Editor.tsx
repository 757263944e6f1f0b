import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { core, type Draft, type DraftRecord, type FileReport, type LayoutPreview } from "../engine/engine";
import { EncodingChoice } from "../profile/EncodingChoice";
import { FindingLine } from "../results/Findings";
import { answerable, complain, generation, saveAs, tab, withProgress } from "../state/drop";
import { t } from "../state/preferences";
import { blank, renamed, toggleBoundary } from "./changes";
import { Editing, editing } from "./editing";
import { FieldTable } from "./FieldTable";
import { Paste } from "./Paste";
import { RecordHeading, ROLES } from "./RecordHeading";
import { Strip } from "./Strip";

const STRIP_ROWS = 5;

/** The file's ends under the draft. While a draft cannot be read at all, the last rows stay, so that nothing jumps. */
function usePreview(file: string, draft: Draft): LayoutPreview | null {
  const [preview, run, ready] = [useSignal<LayoutPreview | null>(null), generation.value, answerable.value];
  // A new run may read the file in another encoding.
  useLayoutEffect(() => {
    const show = (next: LayoutPreview) => {
      preview.value = { ...next, records: next.records ?? preview.peek()?.records ?? null };
    };
    if (ready) core.preview(file, draft).then(show, complain);
  }, [file, draft, run, ready]);
  return preview.value;
}

function Proposal({ layout, usable, withdraw }: { layout: Editing; usable: boolean; withdraw?(): void }) {
  const fields = layout.draft.value.records.flatMap((record) => record.fields);
  const rules = fields.filter((field) => field.check).map((field) => `${field.name} = ${field.check}`);
  return (
    <div class="notice row" data-proposal>
      <p class="grow">
        <b>{t("A proposal, made from the data.", "데이터에서 추정한 제안입니다.")}</b>{" "}
        {t("Nothing passes on it until you accept it.", "수락하기 전에는 어떤 파일도 통과하지 않습니다.")}
        <br />
        {rules.length > 0 ? (
          <>
            {t("Control figures: ", "컨트롤 수치: ")}
            <code>{rules.join(", ")}</code>
          </>
        ) : (
          t("No count or total was found in a trailer.", "트레일러에서 건수나 합계를 찾지 못했습니다.")
        )}
      </p>
      {withdraw && (
        <button type="button" onClick={withdraw}>
          {t("Keep the old one", "기존 레이아웃 유지")}
        </button>
      )}
      <button
        type="button"
        class="primary"
        data-action="accept"
        disabled={!usable}
        onClick={() => layout.accept().catch(complain)}
      >
        {t("Accept and check", "수락하고 검사")}
      </button>
    </div>
  );
}

function Workbench({ layout, restart, withdraw }: { layout: Editing; restart(): void; withdraw?(): void }) {
  const [draft, proposed, editable] = [layout.draft.value, layout.proposed.value, layout.editable];
  const [origin, pasting, preview] = [useSignal(1), useSignal(false), usePreview(layout.file, draft)];
  const chosen = useSignal(draft.records.findIndex((record) => record.role === "data"));
  const index = Math.max(0, Math.min(chosen.value, draft.records.length - 1));
  const [record, rows] = [draft.records[index], preview?.records?.[index] ?? []];
  const changeRecords = (records: DraftRecord[], gesture?: string) =>
    layout.change(() => ({ ...draft, records }), gesture);
  const changeRecord = (next: DraftRecord, gesture?: string) =>
    changeRecords(draft.records.with(index, next), gesture && `${index} ${gesture}`);
  const takePasted = (pasted: Draft) => {
    const [only, more] = pasted.records;
    pasting.value = false;
    if (only && record && !more && !only.brackets) changeRecord({ ...record, fields: only.fields });
    else layout.change(() => pasted);
  };
  const addRecord = () => {
    const added = { depth: record?.depth ?? 2, name: "", brackets: "", length: null, fields: [blank([], 1, 1)] };
    chosen.value = index + 1;
    changeRecords(draft.records.toSpliced(index + 1, 0, { ...added, role: "data" }));
  };
  const stateLength = (typed: number) =>
    layout.change(() => ({ ...draft, length: Math.min(Math.floor(Math.abs(typed)), 1e9) || null }), "length");
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { z: event.shiftKey ? 1 : -1, y: 1 }[event.key.toLowerCase()];
    if (step === undefined || !(event.ctrlKey || event.metaKey) || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    layout.travel(step);
  };
  const findings = editable ? (preview?.findings ?? []) : [];
  const names = rows.flatMap((row) => row.raw.pieces.map((piece) => piece.field ?? ""));
  const records = (rows.length > 0 ? rows.map((row) => row.raw) : (preview?.strays ?? [])).slice(0, STRIP_ROWS);
  const action = (name: string, label: string, onClick: () => unknown, disabled = false) => (
    <button type="button" data-action={name} {...{ onClick, disabled }}>
      {label}
    </button>
  );
  return (
    <fieldset class="editor" aria-label={t("Layout", "레이아웃")} onKeyDown={onKeyDown}>
      {proposed && (
        <Proposal
          usable={!!preview && findings.every((finding) => finding.severity !== "error")}
          {...{ layout, withdraw }}
        />
      )}
      {!editable && (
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
          data-action="origin"
          value={origin.value}
          onChange={(event) => {
            origin.value = Number(event.currentTarget.value);
          }}
        >
          <option value={1}>{t("From 1", "1부터")}</option>
          <option value={0}>{t("From 0", "0부터")}</option>
        </select>
        {preview && <EncodingChoice file={layout.file} current={preview.encoding} />}
        {editable && action("undo", t("Undo", "실행 취소"), () => layout.travel(-1), !layout.canUndo.value)}
        {editable && action("redo", t("Redo", "다시 실행"), () => layout.travel(1), !layout.canRedo.value)}
        {editable && (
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
        )}
        <span class="spacer" />
        {editable &&
          action("download-layout", t("Download", "내려받기"), () =>
            core.layoutText(draft).then((text) => saveAs("layout.md", text), complain),
          )}
        {!proposed &&
          action("to-profile", t("Save as a profile…", "프로필로 저장…"), () => {
            tab.value = "settings";
          })}
      </div>
      {pasting.value && <Paste take={takePasted} />}
      {record && record.role !== "group" && (
        <Strip
          fields={record.fields}
          origin={origin.value}
          toggle={(position) =>
            editable && changeRecord({ ...record, fields: toggleBoundary(record.fields, position) })
          }
          {...{ records, names, editable }}
        />
      )}
      {record && (
        <fieldset disabled={!editable}>
          {record.role !== "group" && (
            <FieldTable
              fields={record.fields}
              origin={origin.value}
              change={(fields, gesture) => changeRecord({ ...record, fields }, gesture)}
              rename={(at, name) => layout.change((before) => renamed(before, index, at, name), `${index} ${at} name`)}
              {...{ rows, findings }}
            />
          )}
          <RecordHeading
            record={record}
            change={changeRecord}
            remove={draft.records.length > 1 ? () => changeRecords(draft.records.toSpliced(index, 1)) : undefined}
          >
            <label>
              {t("Stated length", "명세상 길이")}{" "}
              <input
                type="number"
                min={1}
                value={draft.length ?? ""}
                onInput={(event) => stateLength(event.currentTarget.valueAsNumber)}
              />
            </label>
          </RecordHeading>
        </fieldset>
      )}
      <div class="row">
        {editable && action("add-record", t("Add a record", "레코드 추가"), addRecord)}
        {!proposed &&
          action("propose-anew", t("Propose a new layout from the data", "데이터에서 새로 제안받기"), restart)}
      </div>
      <div class="faults" role="status">
        {findings.map((finding) => (
          <FindingLine key={finding.message} finding={finding} />
        ))}
      </div>
    </fieldset>
  );
}

export function Editor({ file }: { file: FileReport }) {
  const [layout, replaced] = [
    editing.value?.file === file.name ? editing.value : null,
    useSignal<Editing | null>(null),
  ];
  const load = async (afresh: boolean) => {
    const found = await withProgress(core.layoutToEdit(file.name, afresh));
    if (found) [editing.value, replaced.value] = [new Editing(file.name, found), afresh ? layout : null];
  };
  const withdraw = () => {
    [editing.value, replaced.value] = [replaced.value, null];
  };
  // A later run never replaces what is being edited.
  useLayoutEffect(() => {
    if (!layout && answerable.value) load(false);
  }, [layout, answerable.value]);
  return (
    layout && <Workbench layout={layout} restart={() => load(true)} withdraw={replaced.value ? withdraw : undefined} />
  );
}
