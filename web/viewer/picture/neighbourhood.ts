// Chooses the part of a tree that is drawn: all of a small one, and of a large one what lies near the node in focus.

import type { Keyed, Look, Tree } from "../replay/frame";

export const LARGEST_WHOLE = 90;
const LONGEST_LINE = 150;
const MOST_BOLD = 150;
const MOST_CHILDREN = 12;

export interface Shown {
  node: Keyed;
  look: Look;
  children: Shown[];
  /** How many of its children are left out. */
  hidden: number;
  /** Whether its ancestors are left out. */
  isDetached: boolean;
}

export function neighbourhood(tree: Tree, focus: Keyed): Shown[] {
  const line = lineTo(tree, focus);
  const chosen = whole(tree) ?? near(tree, line);
  const show = (node: Keyed): Shown => {
    const all = tree.children(node);
    const children = all.filter((child) => chosen.has(child)).map(show);
    return { node, look: tree.look(node), children, hidden: all.length - children.length, isDetached: false };
  };
  const top = line.at(-1) ?? focus;
  if (tree.parent(top)) return [{ ...show(top), isDetached: true }];
  return tree.roots.filter((root) => chosen.has(root)).map(show);
}

function lineTo(tree: Tree, focus: Keyed): Keyed[] {
  const line: Keyed[] = [];
  for (let node: Keyed | undefined = focus; node && line.length < LONGEST_LINE; node = tree.parent(node))
    line.push(node);
  return line;
}

function whole(tree: Tree): Set<Keyed> | undefined {
  const all = new Set(tree.roots);
  for (const node of all) {
    for (const child of tree.children(node)) all.add(child);
    if (all.size > LARGEST_WHOLE) return undefined;
  }
  return all;
}

/** The line to the focus and what is bold, with their children. The parts of a rule are drawn whenever it is. */
function near(tree: Tree, line: Keyed[]): Set<Keyed> {
  const core = new Set([...line, ...around(tree.roots, new Set(line))]);
  const most = core.size + MOST_BOLD;
  for (const node of core) {
    for (const child of tree.children(node)) if (core.size < most && tree.look(child).emphasis) core.add(child);
  }
  const children = [...core].flatMap((node) => around(tree.children(node), core));
  const isRule = (node: Keyed) => tree.look(node).state === undefined;
  const parts = children.filter(isRule).flatMap((rule) => around(tree.children(rule), core));
  return new Set([...core, ...children, ...parts]);
}

/** Of many siblings, those beside the one that matters. */
function around(siblings: Keyed[], core: Set<Keyed>): Keyed[] {
  const middle = siblings.findIndex((node) => core.has(node));
  const first = Math.max(0, Math.min(middle - MOST_CHILDREN / 2, siblings.length - MOST_CHILDREN));
  return siblings.slice(first, first + MOST_CHILDREN);
}
