import type { ComponentChildren } from "preact";
import type { WaitingFile } from "../engine/engine";
import { Scroller } from "../shell/Scroller";
import { count, say, t } from "../state/preferences";

/** The core's times are local already, as RFC 3339. */
export const clock = (time: string): string => time.slice(11, 19);
export const moment = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)}`;

const more = (shown: number, all: number) =>
  all > shown && t(`and ${count(all - shown)} more`, `외 ${count(all - shown)}개`);

export function Heads({ heads }: { heads: string[] }) {
  return (
    <thead>
      <tr>
        {heads.map((head) => (
          <th key={head} scope="col">
            {head}
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** A titled table of the first of `all` rows. */
export function List({
  title,
  heads,
  all,
  children,
}: {
  title: string;
  heads: string[];
  all: number;
  children: ComponentChildren[];
}) {
  if (all === 0) return null;
  return (
    <div>
      <h3>
        {title} ({count(all)})
      </h3>
      <Scroller label={title}>
        <table class="data">
          <Heads heads={heads} />
          <tbody>{children}</tbody>
        </table>
        <p class="muted">{more(children.length, all)}</p>
      </Scroller>
    </div>
  );
}

export function Waiting({ files, all }: { files: WaitingFile[]; all: number }) {
  return (
    <List title={t("Waiting", "대기")} heads={[t("File", "파일"), t("Since", "시작"), t("Why", "이유")]} all={all}>
      {files.map((file) => (
        <tr key={file.name} data-waiting={file.name}>
          <td class="mono uncut">{file.name}</td>
          <td>{moment(file.since)}</td>
          <td class="words">{say(file.why)}</td>
        </tr>
      ))}
    </List>
  );
}

export function Staying({ title, names, all }: { title: string; names: string[]; all: number }) {
  if (all === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <p>
        <span class="mono">{names.slice(0, 20).join(", ")}</span>{" "}
        <span class="muted">{more(Math.min(names.length, 20), all)}</span>
      </p>
    </div>
  );
}
