import type { Download } from "../engine/engine";
import { download } from "../state/drop";
import { t } from "../state/preferences";

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

interface LinkProps {
  path: string;
  label?: string;
  look?: string;
  /** Another link to the same path carries the handle that scripts look for. */
  second?: boolean;
}

export function DownloadLink({ path, label, look = "link", second }: LinkProps) {
  return (
    <button
      type="button"
      class={look}
      data-download={second ? undefined : path}
      title={path}
      onClick={() => download(path)}
    >
      {label ?? nameOf(path)}
    </button>
  );
}

/** The default outputs in a line, under a file's name. */
export function Links({ downloads }: { downloads: Download[] }) {
  const short = ({ kind }: Download) =>
    kind === "archive" ? t("archive", "보관본") : kind === "utf8" ? "UTF-8" : undefined;
  return (
    <div class="links">
      {downloads.map(
        (output) => output.default && <DownloadLink key={output.path} path={output.path} label={short(output)} />,
      )}
    </div>
  );
}

/** Every output of a file, its tables in each format. */
export function Downloads({ downloads }: { downloads: Download[] }) {
  const tables = new Map<string, Download[]>();
  for (const output of downloads.filter((output) => !output.default)) {
    const name = nameOf(output.path).replace(/\.\w+$/, "");
    tables.set(name, [...(tables.get(name) ?? []), output]);
  }
  return (
    <section>
      <h3>{t("Downloads", "내려받기")}</h3>
      {downloads.length === 0 && (
        <p class="muted">{t("Nothing is handed on from this file.", "이 파일에서는 아무것도 넘기지 않습니다.")}</p>
      )}
      <div class="row">
        {downloads.map(
          (output) => output.default && <DownloadLink key={output.path} path={output.path} look="" second />,
        )}
      </div>
      <dl class="facts">
        {[...tables].map(([name, outputs]) => (
          <div key={name}>
            <dt>{t(`Table ${name}`, `${name} 표`)}</dt>
            <dd class="links">
              {outputs.map((output) => (
                <DownloadLink key={output.path} path={output.path} label={output.kind ?? ""} />
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
