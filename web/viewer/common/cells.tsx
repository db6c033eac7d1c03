// The cells of a table that was laid out for a terminal.

import type { Table } from "../data";

/** Only a wide column takes up spare room, and breaks its lines to suit the screen. */
export type Column = "number" | "tight" | "wide";

const LONGEST_UNBROKEN = 32;
const isNumber = (line: string) => /^-?∞$/.test(line) || !Number.isNaN(Number(line));

export function columnsOf({ headings, rows }: Table): Column[] {
  return headings.map((_, column) => {
    const cells = rows.map((row) => row[column] ?? "");
    if (cells.every((cell) => cell.split("\n").every(isNumber))) return "number";
    const isLong = (cell: string) => !isAligned(cell) && cell.length > LONGEST_UNBROKEN;
    return column === headings.length - 1 || cells.some(isLong) ? "wide" : "tight";
  });
}

/** Whether the lines of a cell match those beside it, or are indented. Other lines are those of one list. */
const isAligned = (cell: string) => /[^,]\n|^│/.test(cell);

export function Cells({ row, columns }: { row: string[]; columns: Column[] }) {
  return row.map((text, column) => {
    if (columns[column] !== "wide") return <td class={columns[column]}>{text}</td>;
    if (isAligned(text)) return <td class="lines">{text}</td>;
    const items = text.split(/(?<=,)\s/);
    return (
      <td class={text.length > 3 * LONGEST_UNBROKEN ? "list long-list" : "list"}>
        {items.flatMap((item) => [<span class={item.length < LONGEST_UNBROKEN ? "item" : ""}>{item}</span>, " "])}
      </td>
    );
  });
}

export function Headings({ headings, columns }: { headings: string[]; columns: Column[] }) {
  return (
    <thead>
      <tr>
        {headings.map((heading, column) => (
          <th scope="col" class={columns[column] === "number" ? "number" : ""}>
            {heading}
          </th>
        ))}
      </tr>
    </thead>
  );
}
