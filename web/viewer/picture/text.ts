// The lines of text in a node, and the room that they take.

import { drawingOf, type Recording } from "../data";
import type { Look } from "../replay/frame";
import type { Extent } from "./layout";
import type { Shown } from "./neighbourhood";

const SANS = 'system-ui, "Segoe UI", Roboto, sans-serif';
const MONO = 'ui-monospace, "Cascadia Mono", Consolas, "DejaVu Sans Mono", monospace';

export const FONTS = {
  name: { font: `600 15px ${SANS}`, height: 20 },
  drawing: { font: `15px ${MONO}`, height: 17 },
  note: { font: `13px ${SANS}`, height: 15 },
};
export const PADDING = { x: 10, y: 5 };
const EMPTY_RULE = 10;

export interface Line {
  text: string;
  kind: keyof typeof FONTS;
}

export function linesOf(recording: Recording, { state, label, notes = [] }: Look): Line[] {
  if (state === undefined) return label ? [{ text: label, kind: "note" }] : [];
  const rows = drawingOf(recording, state).split("\n");
  const kind = rows.length > 1 ? "drawing" : "name";
  return [...rows.map((text): Line => ({ text, kind })), ...notes.map((text): Line => ({ text, kind: "note" }))];
}

let ruler: CanvasRenderingContext2D | null;

export function widthOf({ text, kind }: Line): number {
  ruler ??= document.createElement("canvas").getContext("2d");
  if (!ruler) return 0;
  ruler.font = FONTS[kind].font;
  return ruler.measureText(text).width;
}

export function extentOf(recording: Recording, { look }: Shown): Extent {
  const lines = linesOf(recording, look);
  const width = Math.max(0, ...lines.map(widthOf));
  const height = lines.reduce((sum, line) => sum + FONTS[line.kind].height, 0);
  if (look.state === undefined) {
    return {
      width: width + (width ? 16 : EMPTY_RULE),
      height: height + (height ? 5 : EMPTY_RULE),
      across: 0,
      above: 18,
    };
  }
  const across = widthOf({ text: look.label, kind: "note" }) + 8;
  const above = look.label ? 44 : 30;
  return { width: Math.max(width + 2 * PADDING.x, 38), height: height + 2 * PADDING.y, across, above };
}
