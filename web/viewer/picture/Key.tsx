import type { Kind } from "../data";
import type { KeyEntry } from "../replay/frame";
import { useWords } from "../words";
import { MOVER_SIGNS } from "./NodeShape";

const EDGES = ["solution", "bestLine", "bestTree", "trying", "chosen"];
const CURVES = ["bestValue", "gameValue", "currentValue"];
const SIGNS: Partial<Record<KeyEntry, string>> = { repeat: "↻", costs: "≈ =" };
const BADGES: Partial<Record<KeyEntry, string>> = {
  dropped: "×",
  pruned: "×",
  refused: "×",
  solvable: "✓",
  unsolvable: "×",
  provisional: "?",
};

/** Explains what this search's pictures show, and nothing else. */
export function Key({ entries, kind }: { entries: Set<KeyEntry>; kind: Kind }) {
  const words = useWords();
  const names = { ...words.key, ...(kind === "game" && { pruned: words.cutOff }) };
  const shown = (Object.keys(names) as KeyEntry[]).filter((entry) => entries.has(entry));
  return (
    <ul class="key" aria-label={words.keyTitle}>
      {shown.map((entry) => (
        <li data-entry={entry}>
          <svg viewBox="0 0 26 18" aria-hidden="true">
            <Sample entry={entry} />
          </svg>
          {names[entry]}
        </li>
      ))}
    </ul>
  );
}

function Sample({ entry }: { entry: KeyEntry }) {
  if (entry === "max" || entry === "min" || entry === "chance") {
    return <path class={`player ${entry}`} d={MOVER_SIGNS[entry]} transform="translate(13 9)" />;
  }
  if (entry === "and") return <path class="arc" d="M3 17L13 1L23 17M7.5 10A10 10 0 0 0 18.5 10" />;
  if (entry === "meeting" || entry === "mate") return <path class={`edge ${entry}`} d="M2 9H24" />;
  if (EDGES.includes(entry)) return <path class={`edge bold ${entry}`} d="M2 9H24" />;
  if (CURVES.includes(entry))
    return <path class={`curve ${entry === "gameValue" ? "bestValue" : entry}`} d="M1 9H25" />;
  const isGoal = entry === "goal" || entry === "terminal";
  return (
    <g class={`node ${entry === "taken" ? "current" : entry}`}>
      {!SIGNS[entry] && <rect class="box" x={1.5} y={1.5} width={23} height={15} rx={4} />}
      {isGoal && <rect class="inner" x={4.5} y={4.5} width={17} height={9} rx={2} />}
      <text class="aside" x={13} y={9}>
        {SIGNS[entry] ?? BADGES[entry]}
      </text>
    </g>
  );
}
