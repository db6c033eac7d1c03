// What it means for the view of a search to agree with its table and its outcome.

import assert from "node:assert/strict";
import { nameOf, numeric, type Search } from "../../viewer/data";
import { neighbourhood, type Shown } from "../../viewer/picture/neighbourhood";
import { stepsOf } from "../../viewer/replay";
import type { Frame, Keyed, Look, Tree } from "../../viewer/replay/frame";

/** The fields of `run --format json` that a view must bear out. */
export interface Outcome {
  status: string;
  cost?: number;
  value?: number;
  path?: unknown[];
  tree?: unknown[];
}

type Row = Record<string, string | undefined>;

/** Every step of a short search is looked at, and of a long one the first few hundred and a spread of the others. */
export function assertAgreement(search: Search, outcome: Outcome) {
  const steps = stepsOf(search);
  const { headings, rows } = search.table;
  const stride = Math.ceil(rows.length / 40);
  for (const [position, cells] of rows.entries()) {
    if (position > 400 && position % stride !== 0 && position < rows.length - 1) continue;
    const frame = steps.frame(position);
    const row = Object.fromEntries(headings.map((heading, column) => [heading, cells[column] || undefined]));
    try {
      assertStep(search, frame, row);
      assertKey(frame, steps.key);
    } catch (cause) {
      throw new Error(`Step ${position + 1}: ${cause}`, { cause });
    }
  }
  assertAnswer(search, steps.frame(steps.last), outcome);
  assertKey(steps.frame(steps.last), steps.key);
}

function nodesOf(tree: Tree): Keyed[] {
  const nodes = [...tree.roots];
  for (const node of nodes) nodes.push(...tree.children(node));
  return nodes;
}

export const looksOf = ({ tree }: Frame): Look[] => (tree ? nodesOf(tree).map((node) => tree.look(node)) : []);
const drawnOf = (shown: Shown[]): Shown[] => shown.flatMap((node) => [node, ...drawnOf(node.children)]);
const withoutMeasure = (item: string) => item.replace(/ ?\([-\d.e∞]+\)$/, "");

function assertStep(search: Search, frame: Frame, row: Row) {
  const { tree, chart } = frame;
  const facts = Object.fromEntries(frame.facts);
  const named = (row.Expand ?? row.Subproblem ?? row.Position)?.replace(/^(│ )*(\[\d+\] )?/, "");
  assert.notEqual(frame.action, "step", "the viewer does not know this step");
  assert.ok(tree ?? chart, "nothing is drawn");
  if (tree) assert.ok(drawnOf(neighbourhood(tree, tree.focus)).some(({ node }) => node === tree.focus));
  if (named) {
    const name = nameOf(search, tree?.look(tree.focus).state ?? -1);
    assert.ok([named, withoutMeasure(named)].includes(name), `${name} is lit, and not ${named}`);
  }
  if (row.Expand) assertFrontier(search, frame, row["Frontier (OPEN)"]);
  if (row.Position) {
    assert.deepEqual([facts.alpha, facts.beta, facts.value], [row.α, row.β, row.Value]);
    if (row.Player) assert.equal(facts.player?.slice(2), /Max|Min/.exec(row.Player)?.[0] ?? "");
    const isCut = tree?.children(tree.focus).some((child) => tree.look(child).mark === "pruned");
    assert.equal(isCut, row.Remark?.includes("; cut") ?? false);
  }
  if (row.Current) assert.ok(row.Current.endsWith(`(${facts.value})`));
  if (chart && search.kind === "optimisation" && row.Best)
    assert.equal(chart.now.value, numeric(row.Value ?? row.Best ?? ""));
}

function assertFrontier(search: Search, frame: Frame, cell = "") {
  const items = cell.split(/,\s(?![^[]*\])/).filter(Boolean);
  const more = Number(/^… ([\d,]+)/.exec(items.at(-1) ?? "")?.[1]?.replaceAll(",", "") ?? 0);
  const listed = more ? items.slice(0, -1) : items;
  const drawn = looksOf(frame).flatMap(({ mark, state = -1 }) => (mark === "frontier" ? [nameOf(search, state)] : []));
  assert.equal(drawn.length, listed.length + more, "the size of the frontier");
  for (const item of listed) {
    const at = drawn.findIndex((name) => name === item || name === withoutMeasure(item));
    assert.ok(at >= 0, `${item} is not drawn on the frontier`);
    drawn.splice(at, 1);
  }
}

function assertKey(frame: Frame, key: Set<string>) {
  const looks = frame.tree && frame.action !== "settle" && key.size > 0 ? looksOf(frame) : [];
  const used = new Set(looks.flatMap(({ mark, emphasis }) => [mark ?? [], emphasis ?? []].flat()));
  for (const entry of used) assert.ok(key.has(entry), `the key lacks ${entry}`);
}

function assertAnswer(search: Search, frame: Frame, outcome: Outcome) {
  const [solution] = search.solutions;
  const bold = looksOf(frame).filter((look) => look.emphasis && look.state !== undefined);
  assert.equal(search.status, outcome.status);
  if (!solution) return assert.deepEqual(bold, []);
  assert.equal(numeric(solution.amount), Number((outcome.cost ?? outcome.value ?? 0).toPrecision(10)));
  if (search.kind !== "policy") assert.equal(solution.size, (outcome.path ?? outcome.tree)?.length ?? 1);
  if (frame.chart)
    return assert.ok(search.kind !== "optimisation" || frame.chart.now.value === numeric(solution.amount));
  // The nodes of such a tree are lists of subproblems, or decisions, and not the states of the solution.
  if (search.kind !== "path" && search.events.some(({ type }) => type === "step"))
    return assert.ok(bold.at(-1)?.isGoal);
  assert.deepEqual(new Set(bold.map((look) => look.state)), new Set(solution.nodes.map((node) => node.state)));
  const { tree } = frame;
  for (const node of tree ? nodesOf(tree).filter((node) => tree.look(node).emphasis) : []) {
    const parent = tree?.parent(node);
    assert.ok(!parent || tree?.look(parent).emphasis, "the solution has a gap");
  }
}
