import { useState } from "preact/hooks";

/** A setting that a report gives. The user's choice stands in for it until a later report gives another. */
export function useEdited<Value>(reported: Value): [Value, (value: Value) => void] {
  const [edit, setEdit] = useState({ reported, value: reported });
  if (edit.reported !== reported) Object.assign(edit, { reported, value: reported });
  return [edit.value, (value) => setEdit({ reported, value })];
}
