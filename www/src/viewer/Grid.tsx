// A grid over any number of rows, which draws and fetches only those in view.
// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot draw a window on millions of rows
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active row
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { answerable, complain, generation } from "../state/drop";

const ROW = 24;
const HEAD = 38;
const PAGE = 64;
/** Rows fetched beyond those in view, so that steady scrolling never meets a blank one. */
const AHEAD = 24;
/** Browsers cap an element's height, so past this the scroll bar stands for a share of the rows. */
const TALLEST = 8_000_000;

/** The rows from `first` to `last`, as far as they have come. One request is out at a time, so fast scrolling skips the rest. */
function usePages<Row>(
  source: string,
  fetch: (first: number, count: number) => Promise<Row[]>,
  first: number,
  last: number,
) {
  const key = `${generation.value} ${source}`;
  const cache = useRef({ key, pages: new Map<number, Row[]>(), busy: false });
  const [, redraw] = useState({});
  if (cache.current.key !== key) cache.current = { key, pages: new Map(), busy: false };
  const own = cache.current;
  const pages = Array.from(
    { length: Math.floor(last / PAGE) - Math.floor(first / PAGE) + 1 },
    (_, at) => Math.floor(first / PAGE) + at,
  );
  const lacking = pages.filter((page) => !own.pages.has(page));
  const ready = answerable.value;
  useLayoutEffect(() => {
    const [from] = lacking;
    if (from === undefined || own.busy || !ready) return;
    own.busy = true;
    const asked = pages.filter((page) => page >= from && page <= (lacking.at(-1) ?? from));
    fetch(from * PAGE, asked.length * PAGE).then((rows) => {
      for (const page of own.pages.keys()) if (own.pages.size > 32 && !pages.includes(page)) own.pages.delete(page);
      for (const at of asked.keys()) own.pages.set(from + at, rows.slice(at * PAGE, (at + 1) * PAGE));
      own.busy = false;
      redraw({});
    }, complain);
  });
  return (index: number) => own.pages.get(Math.floor(index / PAGE))?.[index % PAGE];
}

interface Props<Row> {
  label: string;
  /** Changes whenever `fetch` would give other rows. */
  source: string;
  rows: number;
  fetch(first: number, count: number): Promise<Row[]>;
  /** The cells of the heading, and those of a row. */
  head: ComponentChildren;
  draw(row: Row, active: boolean): ComponentChildren;
  recordOf(row: Row): number | null;
  active: number;
  /** `by` is the cell that was clicked, if one was. */
  onActive(index: number, by?: Element): void;
  /** Hears of the active row once it has been fetched. */
  onRow?(row: Row): void;
}

export function Grid<Row>({ label, source, rows, fetch, head, draw, recordOf, active, onActive, onRow }: Props<Row>) {
  const [frame, id] = [useRef<HTMLDivElement>(null), useId()];
  const [[wanted, setTop], [height, setHeight]] = [useState(0), useState(480)];
  const fits = Math.max(1, Math.floor((height - HEAD) / ROW));
  const lastTop = Math.max(0, rows - fits);
  const [position, travel] = [Math.min(wanted, lastTop), Math.min(lastTop * ROW, TALLEST)];
  const top = Math.floor(position);
  const rowAt = usePages(
    source,
    fetch,
    Math.max(0, top - AHEAD),
    Math.max(top, Math.min(rows - 1, top + fits + AHEAD)),
  );
  const scrolledTo = useRef(-1);
  const scrollTo = (row: number) => {
    const kept = Math.max(0, Math.min(row, lastTop));
    setTop(kept);
    if (frame.current) frame.current.scrollTop = lastTop ? (kept / lastTop) * travel : 0;
    scrolledTo.current = frame.current?.scrollTop ?? -1;
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(frame.current?.clientHeight ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [frame]);
  // Scrolling away from the active row must not bring it back.
  useLayoutEffect(() => {
    if (active >= position && active < position + fits) return;
    const isNear = active >= top - 1 && active <= top + fits + 1;
    scrollTo(isNear ? (active < position ? active : active - fits + 1) : active - (fits >> 1));
  }, [active, source, fits]);
  const activeRow = rowAt(active);
  useLayoutEffect(() => activeRow && onRow?.(activeRow));
  const onScroll = () => {
    const at = frame.current?.scrollTop ?? 0;
    if (at === scrolledTo.current) return;
    scrolledTo.current = at;
    setTop(at >= travel - 1 ? lastTop : (at / travel) * lastTop);
  };
  // Where a pixel of the scroll bar stands for many rows, the wheel must still move by a few.
  const onWheel = (event: WheelEvent) => {
    if (travel < TALLEST || Math.abs(event.deltaX) > Math.abs(event.deltaY) || event.shiftKey || event.ctrlKey) return;
    event.preventDefault();
    scrollTo(position + event.deltaY / ROW);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: fits, PageUp: -fits, End: rows, Home: -rows }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    onActive(Math.max(0, Math.min(active + step, rows - 1)));
  };
  const onClick = ({ target }: MouseEvent) => {
    const index = target instanceof Element && target.closest("[aria-rowindex]")?.getAttribute("aria-rowindex");
    if (index && Number(index) > 1) onActive(Number(index) - 2, target);
  };
  const indexes = Array.from({ length: Math.min(fits + 2, rows - top) }, (_, at) => top + at);
  return (
    <div
      ref={frame}
      class="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows + 1}
      aria-activedescendant={activeRow && indexes.includes(active) ? `${id}-${active}` : undefined}
      {...{ onScroll, onWheel, onKeyDown, onClick }}
    >
      <div class="view" role="rowgroup" style={{ height: `${height}px` }}>
        <div
          role="row"
          class="head"
          aria-rowindex={1}
          style={{ marginBottom: `${Math.round((top - position) * ROW)}px` }}
        >
          {head}
        </div>
        {indexes.map((index) => {
          const row = rowAt(index);
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === active}
              data-record={row ? recordOf(row) : undefined}
            >
              {row ? draw(row, index === active) : <span role="gridcell" />}
            </div>
          );
        })}
      </div>
      <div style={{ height: `${travel}px` }} />
    </div>
  );
}

/** How many characters wide a column must be for these texts. Those of East Asia take two. */
export const widthFor = (texts: (string | undefined)[]): number =>
  Math.max(0, ...texts.map((text = "") => text.length + text.replace(/[ -\u10ff]/g, "").length));

/** A cell that is `width` characters wide. */
export function Cell({
  width,
  look,
  heading,
  column,
  title,
  children,
}: {
  width?: number;
  look?: string;
  heading?: boolean;
  column?: number;
  title?: string;
  children?: ComponentChildren;
}) {
  return (
    <span
      role={heading ? "columnheader" : "gridcell"}
      class={look}
      data-column={column}
      title={title}
      style={width ? { width: `calc(${width}ch + 17px)` } : undefined}
    >
      {children}
    </span>
  );
}
