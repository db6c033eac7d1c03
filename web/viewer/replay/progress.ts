// A search that reports values rather than nodes: an optimiser, value iteration, or a large game search.

import { type Event, labelOf, numeric, type Search, type StateId } from "../data";
import { type Chart, type Frame, type KeyEntry, known, type Point, type Replay } from "./frame";
import { PLAYERS } from "./games";
import { LOCAL_KEYS, localFrame } from "./local";
import { type Branch, SearchTree } from "./search-tree";
import { Timeline } from "./timeline";

export function replayProgress(search: Search): Replay {
  const best: Point[] = [];
  const current: Point[] = [];
  const points = new Timeline<Point>();
  const bestStates = new Timeline<StateId | null>();
  const key = new Set<KeyEntry>();
  for (const [time, event] of search.events.entries()) {
    if (event.type === "local") for (const entry of LOCAL_KEYS[event.action]) key.add(entry);
    if (event.type === "improve") bestStates.set(time, event.state);
    if (event.type !== "improve" && event.type !== "stage") continue;
    const point = { step: event.step, value: numeric(event.value), time };
    if (!Number.isFinite(point.value)) continue;
    (event.type === "improve" ? best : current).push(point);
    points.set(time, point);
  }
  const chartAt = (now?: Point): Chart | undefined => now && { best, current, now };
  if (best.length > 0) key.add(search.kind === "game" ? "gameValue" : "bestValue");
  if (current.length > 0) key.add("currentValue");
  return {
    key,
    frameAt(time) {
      const event = search.events[time];
      const chart = event?.type === "settle" ? undefined : chartAt(points.at(time));
      if (event?.type === "local") return { ...localFrame(search, event), chart };
      const frame = describe(search, event, bestStates.at(time) ?? undefined);
      // Among steps that are drawn in detail the picture keeps its place, so that the chart does not jump about.
      return { ...frame, chart, tree: chart && !key.has("current") ? undefined : alone(search, frame) };
    },
    answer() {
      const last = points.latest && { ...points.latest, value: (best.at(-1) ?? points.latest).value };
      return { action: "answer", facts: [], chart: chartAt(last), tree: last ? undefined : solutionTree(search) };
    },
  };
}

function describe(search: Search, event: Event | undefined, state: StateId | undefined): Frame {
  switch (event?.type) {
    case "improve":
      return { action: "improve", state, facts: known({ step: event.step, best: event.value, bound: event.bound }) };
    case "stage":
      return { action: "stage", state, facts: known({ step: event.step, value: event.value, best: event.best }) };
    case "settle":
      return {
        action: "settle",
        state: event.state,
        facts: known({ player: PLAYERS[event.player], value: event.value }),
      };
    case "mark": {
      const { mark, state, move, cost } = event;
      const rule = move === null ? null : labelOf(search, move);
      return { action: mark, state, move: move ?? undefined, facts: known({ rule, cost }) };
    }
    default:
      return { action: "step", facts: [] };
  }
}

function alone(search: Search, { state, facts }: Frame) {
  const tree = new SearchTree(search);
  const notes = facts.flatMap(([name, value]) => (name === "value" || name === "cost" ? [`= ${value}`] : []));
  return state === undefined
    ? undefined
    : tree.at(0, tree.add(undefined, 0, { state, label: "", mark: "valued", notes }));
}

/** The first solution on its own. In a policy a state may come again, and is then not drawn in full. */
function solutionTree(search: Search) {
  const tree = new SearchTree(search);
  const nodes = search.solutions[0]?.nodes ?? [];
  const emphasis = search.kind === "game" ? "bestLine" : "solution";
  const drawn = new Set<number>();
  const waiting: { index: number; label: string; parent?: Branch }[] = [{ index: 0, label: "" }];
  for (const { index, label, parent } of waiting) {
    const { state, rule } = nodes[index] ?? {};
    if (state === undefined) continue;
    const isRepeat = Boolean(rule) && drawn.has(index);
    const branch = tree.add(parent, 0, { state, label, emphasis, isRepeat });
    drawn.add(index);
    if (!rule || isRepeat) continue;
    waiting.push(
      ...rule.parts.map((index) => ({ index, label: labelOf(search, rule.move, rule.cost), parent: branch })),
    );
  }
  return tree.roots[0] && tree.at(0, tree.roots[0]);
}
