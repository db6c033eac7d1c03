import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Cells, columnsOf, Headings } from "../common/cells";
import { Scroller } from "../common/Scroller";
import type { Search } from "../data";
import { useWords } from "../words";

const PAGE = 100;

interface Props {
  search: Search;
  position: number;
  hidesFuture: boolean;
  onSelect(position: number): void;
}

/** The table of the trace, a page at a time. It turns to the current row. */
export function TraceTable({ search, position, hidesFuture, onSelect }: Props) {
  const words = useWords();
  const { headings, rows } = search.table;
  const columns = useMemo(() => columnsOf(search.table), [search]);
  const [turned, setTurned] = useState<{ position: number; first: number }>();
  const count = hidesFuture ? Math.min(position + 1, rows.length) : rows.length;
  const first = turned?.position === position ? turned.first : Math.floor(Math.min(position, count - 1) / PAGE) * PAGE;
  const end = Math.min(first + PAGE, count);
  const showsAnswer = end === rows.length && (!hidesFuture || position === rows.length);
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => revealCurrentRow(scroller.current), [position, first]);

  const turn = (label: string, first: number) => (
    <button type="button" onClick={() => setTurned({ position, first })}>
      {label}
    </button>
  );
  return (
    <>
      <Scroller label={words.table} element={scroller}>
        <table class="trace">
          <Headings headings={headings} columns={columns} />
          <tbody>
            {rows.slice(first, end).map((row, index) => (
              <tr key={first + index} aria-current={first + index === position} onClick={() => onSelect(first + index)}>
                <Cells row={row} columns={columns} />
              </tr>
            ))}
            {showsAnswer && (
              <tr class="ending" aria-current={position === rows.length} onClick={() => onSelect(rows.length)}>
                <td colSpan={headings.length}>
                  {search.omission && <p class="omission">{search.omission}</p>}
                  {search.closing.map((line) => (
                    <p>{line}</p>
                  ))}
                </td>
              </tr>
            )}
          </tbody>
        </table>
      </Scroller>
      {count > PAGE && (
        <p class="pager">
          {words.rows(first + 1, end, count)}
          {first > 0 && turn(words.earlierRows, first - PAGE)}
          {end < count && turn(words.laterRows, end)}
        </p>
      )}
    </>
  );
}

/** `scrollIntoView` would move the page too, and on a phone take the picture out of sight. */
function revealCurrentRow(scroller: HTMLElement | null) {
  if (!scroller) return;
  const row = scroller.querySelector<HTMLElement>("[aria-current=true]");
  const heading = scroller.querySelector("thead")?.offsetHeight ?? 0;
  if (!row) return scroller.scrollTo({ top: 0 });
  const lowest = row.offsetTop + row.offsetHeight - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), row.offsetTop - heading);
}
