// A path search: its tree, its frontier, and at the end its solution.

import { type List, nameOf, numeric, type Search, type Solution } from "../data";
import { type Frame, known, type Link, type Look, type Replay, type Tree } from "./frame";
import { type Entry, measureOf } from "./open-lists";
import { PathGrowth, type Taken } from "./path-growth";
import { replayProgress } from "./progress";
import type { Branch } from "./search-tree";

interface Ending {
  focus?: Branch;
  link?: Link<Branch>;
}

export function replayPaths(search: Search): Replay {
  const growth = new PathGrowth(search);
  const solution = search.solutions[0] && search.kind !== "path" ? bestTracedPath(growth, search) : search.solutions[0];
  const ending = solution ? markSolution(growth, solution) : {};
  const progress = replayProgress(search);
  growth.tree.key.add("taken");
  return {
    key: growth.tree.key,
    frameAt(time) {
      const taken = growth.taken.at(time);
      const event = search.events[time];
      if (!taken) return progress.frameAt(time);
      const tree = treeAt(growth, time, taken.entry.branch, taken.step.list);
      if (event?.type === "step") return stepFrame(search, taken, tree, growth.hasFrontier);
      return { ...progress.frameAt(time), tree, chart: undefined };
    },
    answer() {
      const last = growth.taken.latest;
      const focus = ending.focus ?? last?.entry.branch;
      const tree = focus && { ...treeAt(growth, growth.tree.end, focus, last?.step.list), link: ending.link };
      return { action: "answer", facts: [], tree };
    },
  };
}

function stepFrame(search: Search, { step, entry, frontier }: Taken, tree: Tree, hasFrontier: boolean): Frame {
  const keyed = ({ node }: Entry) => nameOf(search, node.state) + (measureOf(node) ? ` (${measureOf(node)})` : "");
  const { g, h, f, state } = step.node;
  return {
    action: step.list === "backward" && step.action === "expand" ? "expandBackward" : step.action,
    state,
    move: entry.node.by?.move,
    facts: known({
      g,
      h,
      f,
      frontier: hasFrontier ? frontier.length + step.omitted : null,
      next: frontier[0] && keyed(frontier[0]),
    }),
    tree,
  };
}

/** Only the list that the table shows is the frontier; the nodes of any other are waiting. */
function treeAt(growth: PathGrowth, time: number, focus: Branch, list?: List): Tree<Branch> {
  const tree = growth.tree.at(time, focus);
  const look = (node: Branch): Look => {
    const own = growth.entries.get(node)?.list.at(time);
    return own ? { ...tree.look(node), mark: own === list ? "frontier" : "waiting" } : tree.look(node);
  };
  return { ...tree, look };
}

function markSolution(growth: PathGrowth, solution: Solution): Ending {
  const { tree, backwardRoots } = growth;
  const states = solution.nodes.map((node) => node.state);
  const forwardRoots = tree.roots.filter((root) => !backwardRoots.has(root));
  const ahead = tree.follow(forwardRoots, states);
  const behind = tree.follow([...backwardRoots], states.toReversed());
  const meetsAt = Math.max(states.length - behind.length, 0);
  const [last, twin] = [ahead[meetsAt], behind.at(-1)];
  if (last && twin && ahead.length < states.length) {
    tree.emphasise([...ahead.slice(0, meetsAt + 1), ...behind], "solution");
    tree.key.add("meeting");
    return { focus: last, link: { from: last, to: twin, kind: "meeting" } };
  }
  const line = tree.complete(ahead, solution);
  tree.emphasise(line, "solution");
  const end = line.at(-1);
  if (end && solution.size === line.length) tree.change(end, tree.end, { isGoal: true });
  return { focus: end };
}

/** The nodes are lists of subproblems, or decisions. The solution does not name those, so the trace must. */
function bestTracedPath({ goals, entries }: PathGrowth, { kind }: Search): Solution | undefined {
  // Each goal that an optimisation reaches is better than the last.
  const ordered = kind === "satisfaction" ? goals : goals.toReversed();
  const [best] = ordered.toSorted((a, b) => numeric(a.node.g ?? 0) - numeric(b.node.g ?? 0));
  const line = best?.branch.lineage().reverse() ?? [];
  const nodes = line.map(({ state }, depth) => {
    const next = line[depth + 1];
    const by = next && entries.get(next)?.node.by;
    return { state, rule: by ? { ...by, parts: [depth + 1] } : null };
  });
  return best && { amount: best.node.g ?? "", size: nodes.length, nodes };
}
