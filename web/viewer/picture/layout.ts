// A tidy tree (Reingold and Tilford, 1981): subtrees as close as their outlines allow, each parent over its children.

import type { Rect, Size } from "./geometry";
import type { Shown } from "./neighbourhood";

const BETWEEN_SIBLINGS = 14;
const BETWEEN_ROOTS = 56;

/** A node's size, and the room that its edge takes: `across` for a label, and `above` it. */
export interface Extent extends Size {
  across: number;
  above: number;
}

export interface Placed extends Rect {
  shown: Shown;
  parent?: Placed;
  children: Placed[];
}

/** For each level of a subtree, how far it reaches to the left and to the right of its root. */
type Outline = [left: number, right: number][];

interface Subtree {
  shown: Shown;
  extent: Extent;
  outline: Outline;
  children: Subtree[];
  /** From the middle of its parent. */
  offset: number;
}

export function layOut(roots: Shown[], measure: (shown: Shown) => Extent): Placed[] {
  const levels: { height: number; above: number }[] = [];
  const arrange = (shown: Shown, depth: number): Subtree => {
    const extent = measure(shown);
    const level = levels[depth] ?? { height: 0, above: 0 };
    levels[depth] = { height: Math.max(level.height, extent.height), above: Math.max(level.above, extent.above) };
    const children = shown.children.map((child) => arrange(child, depth + 1));
    const half = Math.max(extent.width, extent.across) / 2;
    return { shown, extent, children, offset: 0, outline: [[-half, half], ...pack(children, BETWEEN_SIBLINGS)] };
  };
  const forest = roots.map((root) => arrange(root, 0));
  pack(forest, BETWEEN_ROOTS);

  const placed: Placed[] = [];
  const place = ({ shown, extent, children, offset }: Subtree, depth: number, top: number, parent?: Placed) => {
    const middle = (parent ? parent.x + parent.width / 2 : 0) + offset;
    const { width, height } = extent;
    const node: Placed = { shown, parent, children: [], x: middle - width / 2, y: top, width, height };
    placed.push(node);
    parent?.children.push(node);
    const below = top + (levels[depth]?.height ?? 0) + (levels[depth + 1]?.above ?? 0);
    for (const child of children) place(child, depth + 1, below, node);
  };
  for (const root of forest) place(root, 0, 0);
  return placed;
}

/** Sets subtrees side by side around 0, and gives the outline of them all. */
function pack(subtrees: Subtree[], gap: number): Outline {
  const joint: Outline = [];
  for (const subtree of subtrees) {
    const overlaps = subtree.outline.map(([left], depth) => (joint[depth]?.[1] ?? -Infinity) + gap - left);
    subtree.offset = joint.length === 0 ? 0 : Math.max(...overlaps);
    for (const [depth, [left, right]] of subtree.outline.entries()) {
      joint[depth] = [joint[depth]?.[0] ?? left + subtree.offset, right + subtree.offset];
    }
  }
  const middle = (subtrees.at(-1)?.offset ?? 0) / 2;
  for (const subtree of subtrees) subtree.offset -= middle;
  return joint.map(([left, right]) => [left - middle, right - middle]);
}
