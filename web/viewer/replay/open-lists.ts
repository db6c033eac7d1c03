// The open lists of a path search. A step names only the head of its list and counts the rest, so which nodes have left
// the list without being taken is worked out here.

import { type List, type Node, numeric, type StateId } from "../data";
import type { Branch } from "./search-tree";
import type { Timeline } from "./timeline";

export interface Entry {
  branch: Branch;
  node: Node;
  /** The list that it is on, while it is on one. */
  list: Timeline<List | undefined>;
}

export class OpenLists {
  private readonly lists: Record<List, Set<Entry>> = { main: new Set(), backward: new Set(), local: new Set() };
  private readonly newest = new Map<string, Entry>();
  /** The entries whose states this step has reached again. */
  private superseded: Entry[] = [];

  entries(list: List): Entry[] {
    return [...this.lists[list]];
  }

  /** Puts an entry on a list, or takes it off any. */
  move(entry: Entry, list: List | undefined, time: number) {
    const former = entry.list.latest;
    if (former) this.lists[former].delete(entry);
    if (list) this.lists[list].add(entry);
    if (list !== former) entry.list.set(time, list);
  }

  addSuccessor(entry: Entry, list: List, time: number) {
    const place = placeOf(list, entry.node.state);
    const earlier = this.newest.get(place);
    if (earlier?.list.latest === list) this.superseded.push(earlier);
    this.newest.set(place, entry);
    this.move(entry, list, time);
  }

  /** The entries that must leave a list for it to have this size: those replaced by a better path, then the worst. */
  excess(list: List, size: number, mayLeave: (entry: Entry) => boolean): Entry[] {
    const count = Math.max(0, this.lists[list].size - size);
    const replaced = this.superseded.filter((entry) => entry.list.latest === list).slice(0, count);
    this.superseded = [];
    if (replaced.length === count) return replaced;
    const others = this.entries(list).filter((entry) => mayLeave(entry) && !replaced.includes(entry));
    return [...replaced, ...others.sort(byPromise).slice(replaced.length - count)];
  }
}

const placeOf = (list: List, state: StateId) => `${list} ${state}`;

/** The measure that orders a node. */
export const measureOf = ({ g, h, f }: Node) => f ?? h ?? g;

function byPromise({ node: a }: Entry, { node: b }: Entry): number {
  const byMeasure = numeric(measureOf(a) ?? 0) - numeric(measureOf(b) ?? 0);
  return byMeasure || numeric(a.h ?? 0) - numeric(b.h ?? 0) || a.id - b.id;
}
