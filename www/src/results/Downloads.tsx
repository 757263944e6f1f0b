import { core, type Download, type FileReport } from "../engine/engine";
import { download } from "../state/drop";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function link(path: string, label: string, inTabOrder = true) {
  return (
    <button
      key={path}
      type="button"
      class="link"
      data-download={path}
      title={path}
      tabIndex={inTabOrder ? undefined : -1}
      onClick={() => download(path)}
    >
      {label}
    </button>
  );
}

/** Default outputs in a line. These carry the handles that scripts look for. */
export function links(downloads: Download[], inTabOrder: boolean) {
  const short = ({ kind, path }: Download) =>
    kind === "archive" ? t("archive", "보관본") : kind === "utf8" ? "UTF-8" : nameOf(path);
  return <div class="links">{downloads.map((output) => link(output.path, short(output), inTabOrder))}</div>;
}

/** Every output of a file, its tables in each format. */
export function Downloads({ file, defaults }: { file: FileReport; defaults: Download[] }) {
  const tables = new Map<string, Download[]>();
  for (const output of useFetched([file.name, file.verdict], () => core.tables(file.name)) ?? []) {
    const name = nameOf(output.path).replace(/\.\w+$/, "");
    tables.set(name, [...(tables.get(name) ?? []), output]);
  }
  return (
    <section>
      <h3>{t("Downloads", "내려받기")}</h3>
      {defaults.length === 0 && (
        <p class="muted">{t("Nothing is handed on from this file.", "이 파일에서는 아무것도 넘기지 않습니다.")}</p>
      )}
      <div class="row">
        {defaults.map(({ path }) => (
          <button key={path} type="button" class="uncut" title={path} onClick={() => download(path)}>
            {nameOf(path)}
          </button>
        ))}
      </div>
      {tables.size > 0 && (
        <table class="data tables">
          <tbody>
            {[...tables].map(([name, outputs]) => (
              <tr key={name}>
                <th scope="row">{t(`Table ${name}`, `${name} 표`)}</th>
                {outputs.map(({ path, kind }) => (
                  <td key={path}>{link(path, kind ?? "")}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
