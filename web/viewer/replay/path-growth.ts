// Grows the tree of a path search from its steps.

import { drawingOf, labelOf, type Node, type Search, type Step } from "../data";
import { type Entry, OpenLists } from "./open-lists";
import { type Branch, SearchTree } from "./search-tree";
import { Timeline } from "./timeline";

/** These finish one level before they begin the next, so they drop nodes only from the next. */
const BEAMS = ["beam", "anytime"];

export interface Taken {
  step: Step;
  entry: Entry;
  frontier: Entry[];
}

export class PathGrowth {
  readonly tree: SearchTree;
  readonly entries = new Map<Branch, Entry>();
  readonly taken = new Timeline<Taken>();
  readonly goals: Entry[] = [];
  readonly backwardRoots = new Set<Branch>();
  /** Backtracking keeps no open list, so its successors just wait for their turn. */
  readonly hasFrontier: boolean;
  private byId = new Map<number, Entry>();
  private open = new OpenLists();
  /** The nodes below which every round of a hybrid searches. */
  private roundRoots?: Entry[];
  private count = 0;

  constructor(private readonly search: Search) {
    this.tree = new SearchTree(search);
    this.hasFrontier = search.kind === "path" || search.kind === "reduction";
    for (const [time, event] of search.events.entries()) {
      if (event.type !== "step") continue;
      if (event.node.id === 0 && event.list !== "backward") this.startAfresh(time);
      else if (search.events[time - 1]?.type === "round") this.returnToRoundRoots(time);
      this.take(event, time);
    }
  }

  private startAfresh(time: number) {
    this.tree.remove(this.tree.roots, time);
    this.byId = new Map();
    this.open = new OpenLists();
    this.count = 0;
  }

  private returnToRoundRoots(time: number) {
    this.roundRoots ??= this.open.entries("main");
    this.open = new OpenLists();
    for (const entry of this.roundRoots) {
      this.tree.remove(entry.branch.children, time);
      this.tree.change(entry.branch, time, { mark: "frontier", badge: "", isGoal: false });
      this.open.move(entry, "main", time);
    }
  }

  private take(step: Step, time: number) {
    const { node, list } = step;
    const entry = this.find(node, step, time);
    this.close(entry, step, time);
    // A local search that has only this node's successors on its list has just begun.
    const leavesLocal = list !== "local" || step.frontier.length + step.omitted === step.successors.length;
    if (leavesLocal) for (const left of this.open.entries("local")) this.open.move(left, "main", time);
    for (const successor of step.successors) {
      const child = this.plant(entry.branch, successor, time);
      if (this.hasFrontier) this.open.addSuccessor(child, list, time);
    }
    const frontier = step.frontier.map(([id, state]) => this.find({ id, state }, step, time));
    for (const listed of frontier) this.open.move(listed, list, time);
    this.trim({ step, entry, frontier }, time);
    this.taken.set(time, { step, entry, frontier });
    if (list !== "main") this.tree.key.add("waiting");
  }

  private close(entry: Entry, { action, node }: Step, time: number) {
    this.open.move(entry, undefined, time);
    const notes = notesOf(this.search, node);
    if (action === "prune") return this.tree.change(entry.branch, time, { mark: "pruned", badge: "×", notes });
    const isGoal = action === "goal";
    this.tree.change(entry.branch, time, { mark: "expanded", badge: String(++this.count), isGoal, notes });
    if (isGoal) this.goals.push(entry);
  }

  /** Makes the step's list as long as the step says that it is. */
  private trim({ step, entry, frontier }: Taken, time: number) {
    const shallowest = BEAMS.includes(this.search.strategy) && step.omitted > 0 ? entry.branch.depth + 1 : 0;
    const mayLeave = (other: Entry) => other.branch.depth >= shallowest && !frontier.includes(other);
    for (const dropped of this.open.excess(step.list, frontier.length + step.omitted, mayLeave)) {
      this.open.move(dropped, undefined, time);
      this.tree.change(dropped.branch, time, { mark: "dropped", badge: "×" });
    }
  }

  /** A node that no step has generated is a root. */
  private find(node: Node, { list }: Step, time: number): Entry {
    const known = this.byId.get(node.id);
    if (known?.node.state === node.state) return known;
    const root = this.plant(undefined, node, time);
    if (list === "backward") this.backwardRoots.add(root.branch);
    return root;
  }

  private plant(parent: Branch | undefined, node: Node, time: number): Entry {
    const label = node.by ? labelOf(this.search, node.by.move, node.by.cost) : "";
    const branch = this.tree.add(parent, time, {
      state: node.state,
      label,
      mark: this.hasFrontier ? "frontier" : "unexpanded",
      notes: notesOf(this.search, node),
    });
    const entry: Entry = { branch, node, list: new Timeline() };
    this.byId.set(node.id, entry);
    this.entries.set(branch, entry);
    return entry;
  }
}

/** Under a name the measures fit one line; under a board, which is narrow, f has its own. */
function notesOf(search: Search, { state, g, h, f }: Node): string[] {
  const notes = Object.entries({ g, h, f }).flatMap(([name, amount]) => (amount == null ? [] : [`${name}=${amount}`]));
  const lines = drawingOf(search, state).includes("\n") ? [notes.slice(0, 2), notes.slice(2)] : [notes];
  return lines.map((line) => line.join(" ")).filter(Boolean);
}
