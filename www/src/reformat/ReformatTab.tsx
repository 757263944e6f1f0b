import type { FileReport } from "../engine/engine";

export function ReformatTab(_: { file: FileReport }) {
  return null;
}
