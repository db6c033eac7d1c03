// What a page holds, as `src/picture/page` writes it.

/** A number as the table writes it, such as `418` or `-∞`. */
export type Amount = string;
/** Positions in a recording's `states` and `moves`. */
export type StateId = number;
export type MoveId = number;

export type Kind = "path" | "reduction" | "optimisation" | "game" | "satisfaction" | "policy";
export type Status = "solved" | "unsolvable" | "gave-up" | "limit";
export type Player = "max" | "min";
export type Mover = Player | "chance";
export type Window = [alpha: Amount, beta: Amount];
export type List = "main" | "backward" | "local";
export type Verdict = "terminal" | "solvable" | "revised" | "unsolvable" | "cycle" | "provisional";

export interface Table {
  headings: string[];
  rows: string[][];
}

export interface Stats {
  expanded: number;
  generated: number;
  seconds: number;
}

export interface Node {
  id: number;
  state: StateId;
  by?: { move: MoveId; cost: Amount } | null;
  g?: Amount | null;
  h?: Amount | null;
  f?: Amount | null;
}

export interface Step {
  type: "step";
  action: "expand" | "goal" | "prune";
  node: Node;
  list: List;
  successors: Node[];
  frontier: [id: number, state: StateId][];
  omitted: number;
}

export interface Rule {
  move: MoveId;
  cost: Amount;
  parts: number[];
}

export interface Scored {
  state: StateId;
  value: Amount;
}

export type LocalStep = { type: "local"; step: number } & (
  | { action: "weigh"; current: Scored; neighbours: Scored[]; chosen: number | null }
  | { action: "propose"; current: Scored; neighbour: Scored; temperature: Amount; chance: number; isAccepted: boolean }
  | { action: "population"; generation: number; members: Scored[] }
  | { action: "breed"; parents: [Scored, Scored]; crossed: Scored | null; mutated: Scored | null; child: Scored }
  | { action: "slope"; current: Scored; gradient: Amount[] }
);

export type Event =
  | Step
  | LocalStep
  | { type: "round"; limit: string; value: Amount }
  | { type: "reduce"; depth: number; state: StateId; rules: Rule[] }
  | { type: "estimate"; state: StateId; cost: Amount }
  | { type: "try"; depth: number; move: MoveId; parts: StateId[] }
  | { type: "mark"; depth: number; state: StateId; mark: Verdict; move: MoveId | null; cost: Amount | null }
  | { type: "enter"; depth: number; state: StateId; move: MoveId; player: Mover; window: Window | null }
  | { type: "leave"; value: Amount; isLeaf: boolean; window: Window | null; pruned: StateId[] }
  | { type: "settle"; state: StateId; player: Player; value: Amount }
  | { type: "improve"; step: number; value: Amount; bound: Amount | null; state: StateId | null }
  | { type: "stage"; step: number; value: Amount; best: Amount };

export type EventOf<Type> = Extract<Event, { type: Type }>;

/** A tree, with the root first. The parts of its rules are positions in `nodes`, which may stop short of `size`. */
export interface Solution {
  amount: Amount;
  size: number;
  nodes: { state: StateId; rule: Rule | null }[];
}

export interface Source {
  file: string;
  line: number;
  text: string;
}

export interface Recording {
  events: Event[];
  table: Table;
  /** For each row of the table, the position of its event. */
  rowEvents: number[];
  solutions: Solution[];
  states: [name: string, drawing: string][];
  moves: { label: string; source: Source | null }[];
}

export interface Search extends Recording {
  type: "search";
  problem: string;
  kind: Kind;
  status: Status;
  strategy: string;
  summary: string;
  /** The solution in a line, the verdict, and the rules that were in force. */
  closing: string[];
  answer: string | null;
  notes: string[];
  stats: Stats;
  omission: string | null;
}

export interface Contender {
  strategy: string;
  heuristic: string | null;
  status: Status | "error";
  cost: number | string | null;
  value: number | string | null;
  optimal: "yes" | "if-admissible" | "unknown" | null;
  stats: Stats | null;
}

export interface Comparison {
  type: "comparison";
  problem: string;
  kind: Kind;
  maximises: boolean;
  runs: Contender[];
  table: Table;
}

export interface Figure {
  type: "figure";
  problem: string;
  svg: string;
}

export type Page = Search | Comparison | Figure;

export const fromBase64 = (text: string) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
export const inflated = (base64: string) =>
  new Blob([fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));

/** Reads the text of a page's data element. */
export async function readPage(json: string): Promise<Page> {
  const { recording, ...page } = JSON.parse(json);
  if (!recording) return page;
  const [events, rest] = await new Response(inflated(recording)).json();
  return { ...page, ...rest, events };
}

/** The text of the data element in a whole page. */
export const dataIn = (html: string) => /id="data">([^<]*)/.exec(html)?.[1] ?? "";

/** Whether the amount of its solutions is a cost, and not a value. */
export const hasCosts = (kind: Kind) => kind === "path" || kind === "reduction" || kind === "policy";

export const numeric = (amount: Amount | number) => Number(String(amount).replace(/∞|inf/, "Infinity"));
export const nameOf = (recording: Recording, state: StateId) => recording.states[state]?.[0] ?? "";
export const drawingOf = (recording: Recording, state: StateId) => recording.states[state]?.[1] ?? "";

/** A move's label, and its cost unless that is 1. */
export function labelOf(recording: Recording, move: MoveId, cost: Amount = "1"): string {
  return [recording.moves[move]?.label, cost === "1" ? "" : cost].filter(Boolean).join(" · ");
}
