// A game tree, with the values and the windows as they are at each step.

import { type Amount, type EventOf, labelOf, nameOf, numeric, type Search, type Window } from "../data";
import { type Frame, known, type Replay } from "./frame";
import { type Branch, SearchTree } from "./search-tree";

/** A position that has been entered and not yet left. */
interface Call {
  branch: Branch;
  entered: EventOf<"enter">;
  window: Window | null;
  best?: Amount;
}

export function replayGame(search: Search): Replay {
  const tree = new SearchTree(search);
  const frames = new Map<number, [Branch, Frame]>();
  const calls: Call[] = [];

  function enter(entered: EventOf<"enter">, time: number): [Branch, Frame] {
    const { state, move, player, window, depth } = entered;
    if (depth === 0) {
      tree.remove(tree.roots, time);
      calls.length = 0;
    }
    const look = { state, label: labelOf(search, move), player, mark: "entered", notes: notesOf(window) } as const;
    const branch = tree.add(calls.at(-1)?.branch, time, look);
    calls.push({ branch, entered, window });
    return [branch, { action: "enter", state, move, facts: factsOf(entered, window) }];
  }

  function leave({ branch, entered }: Call, left: EventOf<"leave">, time: number): [Branch, Frame] {
    const { value, isLeaf, window, pruned } = left;
    tree.change(branch, time, { mark: "valued", notes: [`= ${value}`, ...(isLeaf ? [] : notesOf(window))] });
    for (const state of pruned) tree.add(branch, time, { state, label: "", mark: "pruned", badge: "×" });
    const parent = calls.at(-1);
    if (parent && parent.entered.player !== "chance")
      tree.change(parent.branch, time, { notes: backUp(parent, value) });
    const cut = pruned.map((state) => nameOf(search, state)).join("\n");
    const facts = [...factsOf(entered, window), ...known({ value, cut })];
    return [
      branch,
      { action: isLeaf ? "leaf" : cut ? "cut" : "backUp", state: entered.state, move: entered.move, facts },
    ];
  }

  for (const [time, event] of search.events.entries()) {
    if (event.type === "enter") frames.set(time, enter(event, time));
    const call = event.type === "leave" && calls.pop();
    if (call) frames.set(time, leave(call, event, time));
  }
  const [solution] = search.solutions;
  const states = solution?.nodes.map((node) => node.state) ?? [];
  const bestLine = solution ? tree.complete(tree.follow(tree.roots, states), solution) : [];
  tree.emphasise(bestLine, "bestLine");
  tree.key.add("current");

  return {
    key: tree.key,
    frameAt(time) {
      const [branch, frame] = frames.get(time) ?? [];
      return branch && frame ? { ...frame, tree: tree.at(time, branch) } : { action: "step", facts: [] };
    },
    answer() {
      const focus = bestLine[0] ?? tree.roots.at(-1);
      return { action: "answer", facts: [], tree: focus && tree.at(tree.end, focus) };
    },
  };
}

/** Takes in the value of a child, and gives the notes that the position then has. */
function backUp(call: Call, value: Amount): string[] {
  const isMax = call.entered.player === "max";
  const better = (old?: Amount) => (old === undefined || numeric(value) > numeric(old) === isMax ? value : old);
  call.best = better(call.best);
  if (call.window) {
    const [alpha, beta] = call.window;
    call.window = isMax ? [better(alpha), beta] : [alpha, better(beta)];
  }
  return [`${isMax ? "≥" : "≤"} ${call.best}`, ...notesOf(call.window)];
}

const notesOf = (window: Window | null) => (window ? [`α=${window[0]} β=${window[1]}`] : []);

export const PLAYERS = { max: "▲ Max", min: "▼ Min", chance: "●" };

function factsOf({ player, depth }: EventOf<"enter">, window: Window | null) {
  return known({ player: PLAYERS[player], depth, alpha: window?.[0], beta: window?.[1] });
}
