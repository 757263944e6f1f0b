// The statements' text. A copy of it lies under the box, to number the lines and underline the faults.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { PreviewFault, Spot } from "../engine/engine";
import { FindingLine } from "../results/Findings";
import { t } from "../state/preferences";

const EXAMPLE = "  SORT FIELDS=(1,10,CH,A)\n  OUTREC BUILD=(1,10,80:X)";

function Line({ text, faults }: { text: string; faults: PreviewFault[] }) {
  const fault = faults.find(({ finding }) => finding.severity === "error") ?? faults[0];
  if (!fault) return <div>{text}</div>;
  const [characters, start] = [[...text], fault.spot.column - 1];
  const end = start + Math.max(fault.spot.length, 1);
  return (
    <div>
      {characters.slice(0, start).join("")}
      <u class={fault.finding.severity} data-underlined>
        {characters.slice(start, end).join("") || " "}
      </u>
      {characters.slice(end).join("")}
    </div>
  );
}

function select(box: HTMLTextAreaElement, { line, column, length }: Spot) {
  const lines = box.value.split("\n");
  const above = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const offset = (characters: number) => above + [...(lines[line - 1] ?? "")].slice(0, characters).join("").length;
  box.focus();
  box.setSelectionRange(offset(column - 1), offset(column - 1 + length));
  box.previousElementSibling?.children[line - 1]?.scrollIntoView({ block: "nearest" });
}

interface Props {
  text: string;
  faults: PreviewFault[];
  change(text: string): void;
  run(): void;
  /** Tools, beside the heading. */
  children: ComponentChildren;
}

export function Cards({ text, faults, change, run, children }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  return (
    <div class="statements">
      <div class="row">
        <h3 class="grow">
          <label for="statements">{t("Statements", "DFSORT 문")}</label>
        </h3>
        {children}
      </div>
      <div class="cards">
        <div class="copy" aria-hidden="true">
          {[...text.split(/\r\n?|\n/).entries()].map(([at, line]) => (
            <Line key={at} text={line} faults={faults.filter(({ spot }) => spot.line === at + 1)} />
          ))}
        </div>
        <textarea
          ref={box}
          id="statements"
          data-edit="statements"
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          placeholder={EXAMPLE}
          value={text}
          aria-describedby="statement-faults"
          aria-invalid={faults.some(({ finding }) => finding.severity === "error")}
          onInput={(event) => change(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run()}
        />
      </div>
      <div id="statement-faults" role="status">
        {faults.map(({ spot, finding }) => (
          <div key={finding.message}>
            <FindingLine finding={finding} />
            <button
              type="button"
              class="link"
              data-action="show-fault"
              onClick={() => box.current && select(box.current, spot)}
            >
              {t(`Go to line ${spot.line}`, `${spot.line}줄로 이동`)}
            </button>
          </div>
        ))}
      </div>
    </div>
  );
}
