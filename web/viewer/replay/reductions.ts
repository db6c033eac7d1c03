// A search of an AND/OR graph: the rules as they are found, the marks, and the tree that is being tried or is best.

import { type EventOf, labelOf, nameOf, numeric, type Search, type Solution } from "../data";
import { AndOrGraph, type Application, hasShape, type Standing, type Subproblem, type Vertex } from "./and-or-graph";
import { type Frame, type KeyEntry, known, type Replay } from "./frame";

/** The calls of a depth-first search, the innermost first. */
interface Line {
  vertex: Vertex;
  outer?: Line;
}

interface Moment {
  frame: Frame;
  subproblem: Subproblem;
  line?: Line;
}

export class ReductionReplay implements Replay {
  readonly key = new Set<KeyEntry>(["current", "and"]);
  private readonly graph: AndOrGraph;
  private readonly moments = new Map<number, Moment>();
  private readonly isDepthFirst: boolean;
  /** At each depth, the open call and the rule that it is trying. */
  private readonly calls: Moment[] = [];
  private readonly tried: { rule: Application; line: Line }[] = [];

  constructor(private readonly search: Search) {
    this.graph = new AndOrGraph(search);
    this.isDepthFirst = search.events.some((event) => event.type === "try");
    for (const [time, event] of search.events.entries()) {
      if (event.type === "estimate") this.estimate(event);
      if (event.type === "reduce") this.reduce(event, time);
      if (event.type === "try") this.try(event, time);
      if (event.type === "mark") this.mark(event, time);
    }
    if (this.moments.size > 0) this.key.add("unexpanded").add(this.isDepthFirst ? "trying" : "bestTree");
    if (search.solutions[0]) this.markSolution(search.solutions[0]);
    if (this.graph.hasRepeats) this.key.add("repeat");
  }

  frameAt(time: number): Frame {
    const moment = this.moments.get(time);
    if (!moment) return { action: "step", facts: [] };
    const { frame, subproblem, line } = moment;
    if (!line) return { ...frame, tree: this.graph.at(time, subproblem, this.graph.bestTree(time), "bestTree") };
    const bold: Vertex[] = [];
    for (let call: Line | undefined = line; call; call = call.outer) bold.push(call.vertex);
    return { ...frame, tree: this.graph.at(time, line.vertex, bold.reverse(), "trying") };
  }

  answer(): Frame {
    const { graph } = this;
    const bold = this.search.solutions[0] ? graph.bestTree(Infinity) : [];
    return { action: "answer", facts: [], tree: graph.root && graph.at(Infinity, graph.root, bold, "solution") };
  }

  /** It is shown from when the subproblem is, since it has no step of its own. */
  private estimate({ state, cost }: EventOf<"estimate">) {
    this.graph.subproblem(state).standing.set(0, { mark: "unexpanded", cost });
  }

  private reduce({ state, rules, depth }: EventOf<"reduce">, time: number) {
    const subproblem = this.graph.subproblem(state);
    for (const rule of rules) this.graph.application(subproblem, rule, time);
    this.change(subproblem, time, { mark: "expanded" });
    const frame: Frame = { action: "reduce", state, facts: known({ rules: rules.length }) };
    this.calls[depth] = this.record(time, frame, subproblem, depth);
  }

  private try({ depth, move, parts }: EventOf<"try">, time: number) {
    const call = this.calls[depth];
    const rule = call?.subproblem.rules.find((rule) => hasShape(rule, move, parts));
    if (!call || !rule) return;
    const line = { vertex: rule, outer: call.line };
    const facts = known({ parts: parts.map((part) => nameOf(this.search, part)).join("\n") });
    this.tried[depth] = { rule, line };
    this.moments.set(time, { ...call, frame: { action: "try", state: call.subproblem.state, move, facts }, line });
  }

  private mark({ state, mark, move, cost, depth }: EventOf<"mark">, time: number) {
    const subproblem = this.graph.subproblem(state);
    const best = this.isDepthFirst ? this.tried[depth]?.rule : this.cheapest(subproblem, move);
    const choice = move === null ? {} : { best, cost };
    if (mark === "terminal") this.change(subproblem, time, { mark: "solvable", isTerminal: true });
    else if (mark === "unsolvable") this.change(subproblem, time, { mark, best: undefined, cost: null });
    else if (mark !== "cycle")
      this.change(subproblem, time, { mark: mark === "revised" ? "expanded" : mark, ...choice });
    const facts = known({ rule: move === null ? null : labelOf(this.search, move), cost });
    this.record(time, { action: mark, state, move: move ?? undefined, facts }, subproblem, depth);
  }

  /** Rules may share a label, and then a mark means the cheapest of them. */
  private cheapest(subproblem: Subproblem, move: number | null): Application | undefined {
    const costOf = (state: number) => {
      const standing = this.graph.subproblem(state).standing.latest;
      return standing?.mark === "unsolvable" ? Infinity : numeric(standing?.cost ?? 0);
    };
    const total = (rule: Application) => rule.parts.reduce((sum, part) => sum + costOf(part.state), numeric(rule.cost));
    return subproblem.rules.filter((rule) => rule.move === move).sort((a, b) => total(a) - total(b))[0];
  }

  private record(time: number, frame: Frame, subproblem: Subproblem, depth: number): Moment {
    const outer = this.tried[depth - 1];
    const vertex = outer?.rule.parts.find((part) => part.state === subproblem.state) ?? subproblem.origin;
    const moment = { frame, subproblem, line: this.isDepthFirst ? { vertex, outer: outer?.line } : undefined };
    this.moments.set(time, moment);
    return moment;
  }

  /** The solution may have rules that a cut trace lacks, and so adds them. */
  private markSolution({ nodes }: Solution) {
    const end = this.search.events.length;
    for (const { state, rule } of nodes) {
      const subproblem = this.graph.subproblem(state);
      const parts = rule?.parts.flatMap((part) => nodes[part]?.state ?? []) ?? [];
      const best = rule ? this.graph.application(subproblem, { ...rule, parts }, end) : undefined;
      const known = subproblem.standing.latest;
      const cost = known?.mark === "solvable" ? known.cost : null;
      this.change(subproblem, end, { mark: "solvable", best, cost, isTerminal: !rule });
    }
    this.key.add("solution");
  }

  private change(subproblem: Subproblem, time: number, change: Standing) {
    subproblem.standing.set(time, { ...subproblem.standing.latest, ...change });
    this.key.add(change.mark);
    if (change.isTerminal) this.key.add("terminal");
    if (change.cost) this.key.add("costs");
  }
}
