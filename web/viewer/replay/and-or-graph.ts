// The AND/OR graph that a reduction strategy has seen, as it was at any time.

import { type Amount, labelOf, type MoveId, type Recording, type Rule, type StateId } from "../data";
import type { Emphasis, Look, Mark, Tree } from "./frame";
import { Timeline } from "./timeline";

/** What is known of a subproblem. */
export interface Standing {
  mark: Mark;
  /** What solving it costs; until it is solved, an estimate. */
  cost?: Amount | null;
  /** The rule that solves it, or that promises most. */
  best?: Application;
  isTerminal?: boolean;
}

export interface Subproblem {
  state: StateId;
  /** Where it was first met. */
  origin: Part;
  rules: Application[];
  standing: Timeline<Standing>;
}

export interface Application {
  key: number;
  head: Subproblem;
  move: MoveId;
  cost: Amount;
  parts: Part[];
  added: number;
}

/** A subproblem as one of a rule's parts, or as the start. */
export interface Part {
  key: number;
  state: StateId;
  rule?: Application;
}

export type Vertex = Part | Application;

const BADGES: Partial<Record<Mark, string>> = { solvable: "✓", unsolvable: "×", provisional: "?" };
const SIGNS: Partial<Record<Mark, string>> = { solvable: "= ", unexpanded: "h=" };
const isPart = (vertex: Vertex): vertex is Part => "state" in vertex;

export class AndOrGraph {
  private readonly subproblems = new Map<StateId, Subproblem>();
  private size = 0;
  root?: Part;
  hasRepeats = false;

  constructor(private readonly recording: Recording) {}

  /** One that no rule has led to is the start. */
  subproblem(state: StateId, origin?: Part): Subproblem {
    let found = this.subproblems.get(state);
    if (!found) {
      found = { state, origin: origin ?? { key: this.size++, state }, rules: [], standing: new Timeline() };
      this.subproblems.set(state, found);
      this.root ??= found.origin;
    }
    return found;
  }

  /** The application of a rule whose parts are states. It is added if it is new. */
  application(head: Subproblem, { move, cost, parts }: Rule, time: number): Application {
    const isSame = (rule: Application) => rule.cost === cost && hasShape(rule, move, parts);
    const known = head.rules.find(isSame);
    if (known) return known;
    const rule: Application = { key: this.size++, head, move, cost, parts: [], added: time };
    rule.parts = parts.map((state) => ({ key: this.size++, state, rule }));
    for (const part of rule.parts)
      this.hasRepeats = this.subproblem(part.state, part).origin !== part || this.hasRepeats;
    head.rules.push(rule);
    return rule;
  }

  /** The tree that the best rules make, level by level. */
  bestTree(time: number): Vertex[] {
    const seen = new Set<StateId>();
    const vertices: Vertex[] = this.root ? [this.root] : [];
    for (const vertex of vertices) {
      if (!isPart(vertex) || seen.has(vertex.state)) continue;
      seen.add(vertex.state);
      const best = this.subproblem(vertex.state).standing.at(time)?.best;
      if (best) vertices.push(best, ...best.parts);
    }
    return vertices;
  }

  /** Unfolds the graph. A subproblem is drawn in full once: where it is first bold, or else where it was first met. */
  at(time: number, focus: Vertex | Subproblem, bold: Vertex[], emphasis: Emphasis): Tree<Vertex> {
    const boldParts = new Map(
      bold
        .filter(isPart)
        .map((part) => [part.state, part] as const)
        .reverse(),
    );
    const inFull = (state: StateId) => boldParts.get(state) ?? this.subproblem(state).origin;
    const rulesOf = (part: Part) => this.subproblem(part.state).rules.filter((rule) => rule.added <= time);
    const isBold = new Set(bold);
    const look = (vertex: Vertex): Look => {
      const shared = { label: "", emphasis: isBold.has(vertex) ? emphasis : undefined };
      if (!isPart(vertex)) return { ...shared, label: labelOf(this.recording, vertex.move, vertex.cost) };
      const { mark = "unexpanded", cost, isTerminal } = this.subproblem(vertex.state).standing.at(time) ?? {};
      const isRepeat = inFull(vertex.state) !== vertex && rulesOf(vertex).length > 0;
      const notes = cost ? [`${SIGNS[mark] ?? "≈ "}${cost}`] : [];
      return { ...shared, state: vertex.state, mark, badge: BADGES[mark], notes, isGoal: isTerminal, isRepeat };
    };
    return {
      roots: this.root ? [this.root] : [],
      focus: "origin" in focus ? inFull(focus.state) : focus,
      parent: (vertex) => (isPart(vertex) ? vertex.rule : inFull(vertex.head.state)),
      children: (vertex) => (!isPart(vertex) ? vertex.parts : inFull(vertex.state) === vertex ? rulesOf(vertex) : []),
      look,
    };
  }
}

export function hasShape(rule: Application, move: MoveId, parts: StateId[]): boolean {
  const hasParts = rule.parts.length === parts.length && rule.parts.every((part, at) => part.state === parts[at]);
  return rule.move === move && hasParts;
}
