// A drop to sort that is large enough for several workers to share.

export const SORTED = "files/sales.txt/reformatted.dat";

/** The drop, and what it must give. A sort holds `width` bytes of each record. */
export function toSort(count, width) {
  const line = (_, at) => `${String((at * 7919) % 1000).padStart(3, "0")},${String(at).padStart(76, "0")}\n`;
  const lines = Array.from({ length: count }, line);
  const files = {
    "sales.txt": lines.join(""),
    "job.sort": ` INREC OVERLAY=(${width}:X)\n SORT FIELDS=(1,3,CH,A)\n OUTREC BUILD=(1,80)\n`,
    "tallyline.toml": '[reformat]\nstatements = "job.sort"\n',
  };
  return { files, sorted: Buffer.from(lines.sort().join("")) };
}
