// What the editor's gestures do to a record's rows. Whether the result is a sound layout is for the core to say.
import type { Draft, DraftField } from "../engine/engine";

export const startOf = (field: DraftField): number => field.start ?? 1;
export const endOf = (field: DraftField): number => startOf(field) + (field.length ?? 0);

export function blank(fields: DraftField[], start: number, length: number): DraftField {
  let number = fields.length + 1;
  while (fields.some((field) => field.name === `FIELD_${number}`)) number++;
  return { name: `FIELD_${number}`, start, length, type: "CHAR", check: "", when: "", description: "" };
}

/** A type that fixes its own length cannot follow a field whose length changes. */
const resized = (field: DraftField, length: number): DraftField => ({
  ...field,
  length,
  type: field.type === "NUM" ? "NUM" : "CHAR",
});

/** Splits the field at `position`, counted from 1, or joins the two that meet there. */
export function toggleBoundary(fields: DraftField[], position: number): DraftField[] {
  const [before, after] = [
    fields.find((field) => endOf(field) === position),
    fields.find((field) => startOf(field) === position),
  ];
  if (before && after) {
    return fields
      .filter((field) => field !== after)
      .map((field) => (field === before ? resized(field, endOf(after) - startOf(before)) : field));
  }
  const inside = fields.find((field) => startOf(field) < position && position < endOf(field));
  if (inside) {
    const right = { ...blank(fields, position, endOf(inside) - position), type: resized(inside, 0).type };
    return fields.flatMap((field) => (field === inside ? [resized(field, position - startOf(field)), right] : field));
  }
  const start = Math.max(1, ...fields.map(endOf).filter((end) => end <= position));
  return start < position
    ? [...fields, blank(fields, start, position - start)].sort((a, b) => startOf(a) - startOf(b))
    : fields;
}

/** Puts each field right after the one above it. */
export function packed(fields: DraftField[]): DraftField[] {
  let start = 1;
  return fields.map((field) => {
    start += field.length ?? 0;
    return { ...field, start: start - (field.length ?? 0) };
  });
}

export function moved(fields: DraftField[], from: number, to: number): DraftField[] {
  const field = fields[from];
  return field && fields[to] ? packed(fields.toSpliced(from, 1).toSpliced(to, 0, field)) : fields;
}

/** Renames a field, and with it the rules that name it, as `sum(D.NUM_6)` does. */
export function renamed(draft: Draft, record: number, at: number, name: string): Draft {
  const { fields, name: own, brackets, role } = draft.records[record] ?? { fields: [] };
  const [field, labels] = [fields[at], [own, brackets?.split(/[ ,]/)[0], role]];
  if (!field) return draft;
  const plain = (word: string | undefined) => word?.trim().replaceAll('"', "").toLowerCase();
  const written = /^[\p{L}\p{N}_]+$/u.test(name.trim()) ? name.trim() : `"${name.trim()}"`;
  const follow = (rule: string) =>
    rule.replace(/("[^"]*"|[\p{L}\p{N}_-]+)\.("[^"]*"|[\p{L}\p{N}_-]+)/gu, (whole, label, named) =>
      labels.map(plain).includes(plain(label)) && plain(named) === plain(field.name) ? `${label}.${written}` : whole,
    );
  const records = draft.records.map((other) => ({
    ...other,
    fields: other.fields.map((each) => ({
      ...each,
      name: each === field ? name : each.name,
      check: follow(each.check),
    })),
  }));
  return { ...draft, records };
}

/** The stretches, as start and end, that two fields share or that none covers. */
export function uneven(fields: DraftField[]): ["overlap" | "gap", number, number][] {
  let covered = 1;
  return fields
    .filter((field) => field.start !== null && field.length !== null)
    .sort((a, b) => startOf(a) - startOf(b))
    .flatMap((field) => {
      const [start, end, before] = [startOf(field), endOf(field), covered];
      covered = Math.max(covered, end);
      if (start === before) return [];
      return [start > before ? ["gap", before, start] : ["overlap", start, Math.min(before, end)]];
    });
}
