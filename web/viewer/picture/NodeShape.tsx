import type { Recording } from "../data";
import type { Look } from "../replay/frame";
import type { Placed } from "./layout";
import { FONTS, linesOf, PADDING, widthOf } from "./text";

/** The classes that give a node its border and colour, in the picture and in the key. */
export function classesOf({ state, mark, emphasis, isGoal, isRepeat }: Look, isCurrent: boolean): string {
  const flags = Object.entries({ rule: state === undefined, goal: isGoal, repeat: isRepeat, current: isCurrent });
  const set = flags.filter(([, isSet]) => isSet).map(([name]) => name);
  return ["node", mark, emphasis && `bold ${emphasis}`, ...set].filter(Boolean).join(" ");
}

interface Props {
  recording: Recording;
  placed: Placed;
  isCurrent: boolean;
  onChoose(): void;
}

export function NodeShape({ recording, placed, isCurrent, onChoose }: Props) {
  const { x, y, width, height, shown } = placed;
  const { look, hidden, isDetached } = shown;
  const radius = look.state === undefined ? height / 2 : 7;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The table says all that the picture does, and takes the keyboard.
    <g class={classesOf(look, isCurrent)} style={{ transform: `translate(${x}px, ${y}px)` }} onClick={onChoose}>
      {isCurrent && <rect class="halo" x={-5} y={-5} width={width + 10} height={height + 10} rx={radius + 5} />}
      <rect class="box" width={width} height={height} rx={radius} />
      {look.isGoal && <rect class="inner" x={3} y={3} width={width - 6} height={height - 6} rx={radius - 3} />}
      <Lines recording={recording} look={look} width={width} />
      {look.badge && <Badge text={look.badge} x={width} />}
      {look.player && <path class={`player ${look.player}`} d={MOVER_SIGNS[look.player]} />}
      {isDetached && <Aside text="⋮" x={width / 2} y={-12} />}
      {look.isRepeat && <Aside text="↻" x={width / 2} y={height + 11} />}
      {hidden > 0 && <Aside text={`+${hidden}`} x={width / 2 + (shown.children.length ? 24 : 0)} y={height + 11} />}
    </g>
  );
}

export const MOVER_SIGNS = {
  max: "M-8 6h16L0-8z",
  min: "M-8-6h16L0 8z",
  chance: "M-7 0a7 7 0 0 0 14 0a7 7 0 0 0-14 0",
};

/** The rows of a drawing keep their alignment, and are centred as one block. */
function Lines({ recording, look, width }: { recording: Recording; look: Look; width: number }) {
  const lines = linesOf(recording, look);
  const block = Math.max(...lines.filter((line) => line.kind === "drawing").map(widthOf));
  let top = look.state === undefined ? 2.5 : PADDING.y;
  return lines.map(({ text, kind }) => {
    const { font, height } = FONTS[kind];
    top += height;
    return (
      <text class={kind} style={{ font }} x={(kind === "drawing" ? width - block : width) / 2} y={top - height / 2}>
        {text}
      </text>
    );
  });
}

function Badge({ text, x }: { text: string; x: number }) {
  const width = Math.max(18, 8 + 7 * text.length);
  return (
    <g class="badge" transform={`translate(${x - width / 2 + 7} -1)`}>
      <rect x={-width / 2} y={-9} width={width} height={18} rx={9} />
      <text>{text}</text>
    </g>
  );
}

function Aside({ text, x, y }: { text: string; x: number; y: number }) {
  return (
    <text class="aside" x={x} y={y}>
      {text}
    </text>
  );
}
