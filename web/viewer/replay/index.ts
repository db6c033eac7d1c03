import type { Search } from "../data";
import type { Frame, KeyEntry, Replay } from "./frame";
import { replayGame } from "./games";
import { replayPaths } from "./paths";
import { replayProgress } from "./progress";
import { ReductionReplay } from "./reductions";

/** A search as the viewer steps through it: a frame for each row of its table, and then one for its answer. */
export interface Steps {
  key: Set<KeyEntry>;
  /** The position of the answer, which is also the number of rows. */
  last: number;
  frame(position: number): Frame;
}

export function stepsOf(search: Search): Steps {
  const replay = replayOf(search);
  const frame = (position: number) => {
    const time = search.rowEvents[position];
    return time === undefined ? replay.answer() : replay.frameAt(time);
  };
  return { key: replay.key, last: search.rowEvents.length, frame };
}

/** The events say how a search is drawn, since a strategy may run on problems of several kinds. */
function replayOf(search: Search): Replay {
  for (const { type } of search.events) {
    if (type === "step") return replayPaths(search);
    if (type === "reduce") return new ReductionReplay(search);
    if (type === "enter") return replayGame(search);
  }
  return search.kind === "reduction" ? new ReductionReplay(search) : replayProgress(search);
}
