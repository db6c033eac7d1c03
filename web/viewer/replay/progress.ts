// A search that reports values rather than nodes: an optimiser, or a game search too large to draw.

import { type Event, numeric, type Search, type StateId } from "../data";
import { type Chart, type Frame, type KeyEntry, known, type Point, type Replay } from "./frame";
import { PLAYERS } from "./games";
import { SearchTree } from "./search-tree";
import { Timeline } from "./timeline";

export function replayProgress(search: Search): Replay {
  const best: Point[] = [];
  const current: Point[] = [];
  const points = new Timeline<Point>();
  const bestStates = new Timeline<StateId | null>();
  for (const [time, event] of search.events.entries()) {
    if (event.type === "improve") bestStates.set(time, event.state);
    if (event.type !== "improve" && event.type !== "stage") continue;
    const point = { step: event.step, value: numeric(event.value), time };
    if (!Number.isFinite(point.value)) continue;
    (event.type === "improve" ? best : current).push(point);
    points.set(time, point);
  }
  const chartAt = (now?: Point): Chart | undefined => now && { best, current, now };
  const key = new Set<KeyEntry>();
  if (best.length > 0) key.add(search.kind === "game" ? "gameValue" : "bestValue");
  if (current.length > 0) key.add("currentValue");
  return {
    key,
    frameAt(time) {
      const frame = describe(search.events[time], bestStates.at(time) ?? undefined);
      const isCharted = search.events[time]?.type !== "settle" && points.at(time);
      return isCharted ? { ...frame, chart: chartAt(points.at(time)) } : { ...frame, tree: alone(search, frame) };
    },
    answer() {
      const last = points.latest && { ...points.latest, value: (best.at(-1) ?? points.latest).value };
      return { action: "answer", facts: [], chart: chartAt(last), tree: last ? undefined : solutionLine(search) };
    },
  };
}

function describe(event: Event | undefined, state: StateId | undefined): Frame {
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
    default:
      return { action: "step", facts: [] };
  }
}

function alone(search: Search, { state }: Frame) {
  const tree = new SearchTree(search);
  return state === undefined ? undefined : tree.at(0, tree.add(undefined, 0, { state, label: "", mark: "valued" }));
}

function solutionLine(search: Search) {
  const tree = new SearchTree(search);
  const line = search.solutions[0] ? tree.complete([], search.solutions[0]) : [];
  tree.emphasise(line, search.kind === "game" ? "bestLine" : "solution");
  return line[0] && tree.at(tree.end, line[0]);
}
