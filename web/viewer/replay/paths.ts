// A path search: its tree, its frontier, and at the end its solution.

import { type List, nameOf, numeric, type Search, type Solution } from "../data";
import { type Frame, known, type Look, type Replay, type Tree } from "./frame";
import { type Entry, measureOf } from "./open-lists";
import { PathGrowth, type Taken } from "./path-growth";
import type { Branch } from "./search-tree";

interface Ending {
  focus?: Branch;
  meeting?: [Branch, Branch];
}

export function replayPaths(search: Search): Replay {
  const growth = new PathGrowth(search);
  const ending = search.solutions[0] ? markSolution(growth, search, search.solutions[0]) : {};
  growth.tree.key.add("taken");
  return {
    key: growth.tree.key,
    frameAt(time) {
      const taken = growth.taken.at(time);
      const event = search.events[time];
      if (!taken) return { action: "step", facts: [] };
      const frame = stepFrame(search, taken, treeAt(growth, time, taken.entry.branch, taken.step.list));
      if (event?.type !== "improve") return frame;
      return { ...frame, action: "improve", facts: known({ best: event.value, bound: event.bound }) };
    },
    answer() {
      const last = growth.taken.latest;
      const focus = ending.focus ?? last?.entry.branch;
      const tree = focus && { ...treeAt(growth, growth.tree.end, focus, last?.step.list), meeting: ending.meeting };
      return { action: "answer", facts: [], tree };
    },
  };
}

function stepFrame(search: Search, { step, entry, frontier }: Taken, tree: Tree): Frame {
  const keyed = ({ node }: Entry) => nameOf(search, node.state) + (measureOf(node) ? ` (${measureOf(node)})` : "");
  const { g, h, f, state } = step.node;
  return {
    action: step.list === "backward" && step.action === "expand" ? "expandBackward" : step.action,
    state,
    move: entry.node.by?.move,
    facts: known({ g, h, f, frontier: frontier.length + step.omitted, next: frontier[0] && keyed(frontier[0]) }),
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

function markSolution(growth: PathGrowth, search: Search, solution: Solution): Ending {
  const { tree, backwardRoots } = growth;
  if (search.kind === "reduction") return markCheapestGoal(growth);
  const states = solution.nodes.map((node) => node.state);
  const forwardRoots = tree.roots.filter((root) => !backwardRoots.has(root));
  const ahead = tree.follow(forwardRoots, states);
  const behind = tree.follow([...backwardRoots], states.toReversed());
  const meetsAt = Math.max(states.length - behind.length, 0);
  const [last, twin] = [ahead[meetsAt], behind.at(-1)];
  if (last && twin && ahead.length < states.length) {
    tree.emphasise([...ahead.slice(0, meetsAt + 1), ...behind], "solution");
    tree.key.add("meeting");
    return { focus: last, meeting: [last, twin] };
  }
  const line = tree.complete(ahead, solution);
  tree.emphasise(line, "solution");
  const end = line.at(-1);
  if (end && search.kind === "path" && solution.size === line.length) tree.change(end, tree.end, { isGoal: true });
  return { focus: end };
}

/** On a reduction the nodes are lists of subproblems, which the solution tree does not name. */
function markCheapestGoal({ goals, tree }: PathGrowth): Ending {
  const [cheapest] = goals.toReversed().sort((a, b) => numeric(a.node.g ?? 0) - numeric(b.node.g ?? 0));
  const line = cheapest?.branch.lineage() ?? [];
  if (line.every((node) => node.removed === Infinity)) tree.emphasise(line, "solution");
  return {};
}
