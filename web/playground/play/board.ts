// Finds the places on a drawn board that stand for moves. A drawing is only text, so this goes by what each move changes.

export interface Square {
  text: string;
  /** The move that a click on it makes. */
  move?: number;
}

const charactersOf = (drawing: string) => drawing.split("\n").map((row) => [...row]);

/** The rows of a drawing, in squares. A character belongs to a move if no other move changes it. */
export function boardOf(drawing: string, outcomes: string[]): Square[][] {
  const rows = charactersOf(drawing);
  const after = outcomes.map(charactersOf);
  const isComparable = rows.length > 1 && after.every((other) => other.length === rows.length);
  return rows.map((row, y) =>
    row.map((text, x) => {
      const changers = after.flatMap((other, move) => ((other[y]?.[x] ?? " ") === text ? [] : [move]));
      return isComparable && changers.length === 1 && text !== " " ? { text, move: changers[0] } : { text };
    }),
  );
}
