// What is shown at one step. A replay works it out from the events; nothing here knows of the screen.

import type { MoveId, Mover, StateId } from "../data";
import type { Words } from "../words";

/** What a node is at some step. Each has its own border and colour, and its own entry in the key. */
export type Mark =
  | "frontier"
  | "waiting"
  | "expanded"
  | "dropped"
  | "pruned"
  | "unexpanded"
  | "solvable"
  | "unsolvable"
  | "provisional"
  | "entered"
  | "valued"
  | "refused"
  | "untraced";

/** Why a node and the edge to it are bold. */
export type Emphasis = "solution" | "bestLine" | "bestTree" | "trying" | "chosen";

export type KeyEntry = Mark | Emphasis | keyof Words["key"];

export interface Look {
  /** A rule of an AND/OR graph has no state. */
  state?: StateId;
  mark?: Mark;
  /** The label of the edge from its parent; for a rule, its own. */
  label: string;
  notes?: string[];
  badge?: string;
  player?: Mover;
  emphasis?: Emphasis;
  isGoal?: boolean;
  /** Whether it is drawn in full elsewhere. */
  isRepeat?: boolean;
}

/** A node keeps its key from step to step. */
export interface Keyed {
  key: number;
}

export interface Link<Node> {
  from: Node;
  to: Node;
  kind: "meeting" | "mate";
}

/** A forest that may be far too large to draw, so it is asked only about the nodes near the one in focus. */
export interface Tree<Node extends Keyed = Keyed> {
  roots: Node[];
  focus: Node;
  parent(node: Node): Node | undefined;
  children(node: Node): Node[];
  look(node: Node): Look;
  /** An edge across the tree: between the two nodes where a bidirectional search meets, or from a second parent. */
  link?: Link<Node>;
}

export interface Point {
  step: number;
  value: number;
  /** The position of its event. */
  time: number;
}

export interface Chart {
  best: Point[];
  current: Point[];
  now: Point;
}

export type Fact = [name: keyof Words["facts"], value: string];

export interface Frame {
  action: keyof Words["actions"];
  state?: StateId;
  move?: MoveId;
  facts: Fact[];
  tree?: Tree;
  chart?: Chart;
}

export interface Replay {
  /** All that its pictures ever show. */
  key: Set<KeyEntry>;
  /** The frame just after the event at this position. */
  frameAt(time: number): Frame;
  /** The end of the search, with its solution. */
  answer(): Frame;
}

/** The facts that have a value. */
export function known(facts: Partial<Record<Fact[0], string | number | null>>): Fact[] {
  const filled = Object.entries(facts).filter(([, value]) => value != null && value !== "");
  return filled.map(([name, value]) => [name as Fact[0], String(value)]);
}
