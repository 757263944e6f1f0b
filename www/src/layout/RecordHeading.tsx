import type { ComponentChildren } from "preact";
import type { DraftRecord, Role } from "../engine/engine";
import { t } from "../state/preferences";

export const ROLES: Record<Role, [string, string]> = {
  header: ["Header", "헤더"],
  data: ["Data", "데이터"],
  trailer: ["Trailer", "트레일러"],
  filler: ["Filler", "필러"],
  group: ["Group", "그룹"],
};

export function RecordHeading({
  record,
  change,
  remove,
  children,
}: {
  record: DraftRecord;
  change(record: DraftRecord, gesture?: string): void;
  remove?(): void;
  children: ComponentChildren;
}) {
  return (
    <div class="row record">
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
      {children}
      {remove && (
        <button type="button" class="quiet" onClick={remove}>
          {t("Delete this record", "이 레코드 삭제")}
        </button>
      )}
    </div>
  );
}
