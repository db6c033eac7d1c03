// The tree that a path search or a game search grows, as it was at any time.

import { labelOf, type Recording, type Solution, type StateId } from "../data";
import type { Emphasis, KeyEntry, Look, Tree } from "./frame";
import { Timeline } from "./timeline";

export class Branch {
  readonly children: Branch[] = [];
  readonly looks = new Timeline<Look>();
  readonly depth: number;
  /** When a new round took it away. */
  removed = Infinity;

  constructor(
    readonly key: number,
    readonly state: StateId,
    readonly added: number,
    readonly parent?: Branch,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** It and its ancestors, the root last. */
  lineage(): Branch[] {
    const line: Branch[] = [];
    for (let node: Branch | undefined = this; node; node = node.parent) line.push(node);
    return line;
  }
}

export class SearchTree {
  readonly roots: Branch[] = [];
  readonly key = new Set<KeyEntry>();
  /** The time of the answer, which is after every event. */
  readonly end: number;
  private size = 0;

  constructor(private readonly recording: Recording) {
    this.end = recording.events.length;
  }

  add(parent: Branch | undefined, time: number, look: Look & { state: StateId }): Branch {
    const node = new Branch(this.size++, look.state, time, parent);
    (parent?.children ?? this.roots).push(node);
    this.change(node, time, look);
    return node;
  }

  change(node: Branch, time: number, change: Partial<Look>) {
    node.looks.set(time, { label: "", ...node.looks.latest, ...change });
    for (const entry of [change.mark, change.emphasis, change.player, change.isGoal && ("goal" as const)]) {
      if (entry) this.key.add(entry);
    }
  }

  remove(nodes: Branch[], time: number) {
    for (const node of nodes) node.removed = Math.min(node.removed, time);
  }

  at(time: number, focus: Branch): Tree<Branch> {
    return {
      roots: present(this.roots, time),
      focus,
      parent: (node) => node.parent,
      children: (node) => present(node.children, time),
      look: (node) => node.looks.at(time) ?? { label: "" },
    };
  }

  /** The longest line from one of the roots whose states begin this list. Of several, the one that was expanded. */
  follow(roots: Branch[], states: StateId[]): Branch[] {
    let reached: Branch[] = [];
    for (const [depth, state] of states.entries()) {
      const candidates = depth === 0 ? roots : reached.flatMap((node) => node.children);
      const next = present(candidates, this.end).filter((node) => node.state === state);
      if (next.length === 0) break;
      reached = next;
    }
    const isLive = (node: Branch) => node.looks.latest?.mark !== "dropped";
    const last = reached.findLast((node) => node.looks.latest?.isGoal) ?? reached.find(isLive) ?? reached[0];
    return last?.lineage().reverse() ?? [];
  }

  /** Adds to a line the rest of a solution, which a trace lacks if it was cut or if another search found it. */
  complete(line: Branch[], { nodes }: Solution): Branch[] {
    const whole = [...line];
    for (const { state } of nodes.slice(line.length)) {
      const by = nodes[whole.length - 1]?.rule;
      const label = by ? labelOf(this.recording, by.move, by.cost) : "";
      whole.push(this.add(whole.at(-1), this.end, { state, label, mark: "untraced" }));
    }
    return whole;
  }

  emphasise(line: Branch[], emphasis: Emphasis) {
    for (const node of line) this.change(node, this.end, { emphasis });
  }
}

const present = (nodes: Branch[], time: number) => nodes.filter((node) => node.added <= time && time < node.removed);
