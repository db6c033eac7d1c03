// The viewer's replay of real traces, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dataIn, nameOf, readPage } from "../viewer/data";
import { ranking } from "../viewer/ranking";
import { stepsOf } from "../viewer/replay";
import { assertAgreement, looksOf } from "./support/agreement";
import { searchOf, spacec } from "./support/command";

/** Its frontier passes 30, it has many paths to each state, and its heuristic is not consistent. */
const DENSE = `state 0..149; start 0; goal 149; heuristic = (state * 37) % 11 * (if state == 149 then 0 else 1)
  hop: n -> (n * 7 + k * k * 5 + k) % 150 for k in 1..6 cost 1 + (n + k * 3) % 9`;

/** By the kind of problem, or by the kind and a strategy that asks more of it. */
const PROBLEMS: Record<string, string[]> = {
  path: ["paths/romania.space", "-"],
  reduction: ["reduction.space", "reductions/river.space"],
  optimisation: ["optimisation/queens.space --set n=5"],
  satisfaction: ["constraints/australia.space"],
  policy: ["chance/frozen_lake.space"],
  "optimisation anytime": ["optimisation/schedule.space"],
  "optimisation gradient": ["optimisation/rosenbrock.space"],
  game: ["games/game_tree.space", "games/nim.space"],
};

/** Small values, under which the hybrids and the beams do run out of room. */
const SETTINGS: Record<string, string> = {
  dls: "--depth 4",
  beam: "--width 35",
  staged: "--keep 70 --width 33",
  "best-dfs": "--keep 4",
  "dfs-best": "--depth 1 --keep 5",
  "local-best": "--keep 4",
  genetic: "--generations 5 --population 6",
};

async function agree(line: string, input?: string) {
  const search = await searchOf(line, input);
  assertAgreement(search, JSON.parse(spacec(`run ${line} --threads 1 --format json`, input)));
  return search;
}

const { strategies } = JSON.parse(spacec("strategies --format json"));
for (const { name, kinds } of strategies as { name: string; kinds: string[] }[]) {
  for (const problem of kinds.flatMap((kind) => PROBLEMS[`${kind} ${name}`] ?? PROBLEMS[kind] ?? [])) {
    const line = `${problem} --strategy ${name} --node-limit 600 ${SETTINGS[name] ?? ""}`.trim();
    // Only one of these problems has rules that can be reversed.
    if (name === "bidirectional" && problem !== PROBLEMS.path?.[0]) continue;
    test(`the view agrees: ${line}`, async () => void (await agree(line, DENSE)));
  }
}

for (const line of [
  "paths/romania.space --strategy astar --repeats expanded",
  "paths/romania.space --strategy astar --solutions 3",
  "paths/romania.space --strategy hill --no-backtrack",
  "paths/romania.space --strategy staged --keep 4 --width 1",
  "paths/romania.space --strategy bfs --convention aima",
  "paths/romania.space --strategy dfs-best --depth 1 --keep 3 --convention tuong",
  "paths/shortest.space --strategy astar --convention cs188",
  "paths/tiles.space --strategy bidirectional",
  "reductions/integral.space --strategy aostar",
  "reductions/matrix_chain.space --strategy aostar",
  "games/tictactoe.space --strategy alphabeta --depth 3",
  "optimisation/rosenbrock.space --strategy anneal --node-limit 5000",
]) {
  test(`the view agrees: ${line}`, async () => void (await agree(line)));
}

test("a cut trace ends with its whole solution", async () => {
  const doubling = "state 1..65535; start 1; goal 65535; n -> 2 * n + k for k in 0..1 when n < 32768";
  const search = await agree("- --strategy bfs", doubling);
  const steps = stepsOf(search);
  assert.ok(search.omission);
  assert.ok(looksOf(steps.frame(steps.last)).some((look) => look.mark === "untraced"));
});

test("a cut trace of a game ends with its best line", async () => {
  const pile = "state 0..16; start 16; n -> n - k for k in 1..3 when k <= n; payoff = if max_to_move then -1 else 1";
  assert.ok((await agree("- --strategy minimax", pile)).omission);
});

test("a rule is drawn once it is found, and AO* shows its costs and its best tree", async () => {
  const search = await searchOf("reduction.space --strategy aostar");
  const steps = stepsOf(search);
  for (const position of search.table.rows.keys()) {
    const found = search.table.rows
      .slice(0, position + 1)
      .join()
      .match(/R\d(?= →)/g);
    const drawn = looksOf(steps.frame(position)).flatMap((look) => (look.state === undefined ? [look.label] : []));
    assert.deepEqual(drawn.sort(), found?.sort());
  }
  const bold = looksOf(steps.frame(2)).filter((look) => look.emphasis === "bestTree");
  const texts = bold.map(({ state, label, notes }) =>
    state === undefined ? label : `${nameOf(search, state)} ${notes}`.trim(),
  );
  assert.deepEqual(texts, ["a ≈ 1", "R1", "d", "e", "f"]);
});

test("a comparison ranks by the answer, then the proof, then the work", async () => {
  const order = async (line: string) => {
    const page = await readPage(dataIn(spacec(`compare ${line} --time-limit 600 --format html`)));
    assert.ok(page.type === "comparison");
    return ranking(page).map(({ run, isBeaten }) => run.strategy + (isBeaten ? " beaten" : ""));
  };
  assert.deepEqual(await order("paths/romania.space --strategy greedy,astar,ucs"), ["ucs", "astar", "greedy beaten"]);
  assert.deepEqual(
    await order("optimisation/knapsack.space --strategy genetic,exhaustive --generations 0 --population 1 --polish 0"),
    ["exhaustive", "genetic beaten"],
  );
});
