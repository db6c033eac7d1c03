// One step of a local search, as a small tree of its own: a state over its neighbours, or a parent over its child.

import type { LocalStep, Scored, Search } from "../data";
import { type Frame, type KeyEntry, known, type Look } from "./frame";
import { type Branch, SearchTree } from "./search-tree";

export const LOCAL_KEYS: Record<LocalStep["action"], KeyEntry[]> = {
  weigh: ["current", "valued", "chosen"],
  propose: ["current", "valued", "chosen", "refused"],
  population: ["current", "valued"],
  breed: ["current", "valued", "mate"],
  slope: ["current", "valued"],
};

export function localFrame(search: Search, step: LocalStep): Frame {
  const tree = new SearchTree(search);
  const add = ({ state, value }: Scored, parent?: Branch, look: Partial<Look> = {}) =>
    tree.add(parent, 0, { state, label: "", mark: "valued", notes: [`= ${value}`], ...look });
  const frame = (action: Frame["action"], focus: Branch | undefined, facts: Parameters<typeof known>[0]): Frame => ({
    action,
    state: focus?.state,
    facts: known(facts),
    tree: focus && tree.at(0, focus),
  });
  switch (step.action) {
    case "weigh": {
      const current = add(step.current);
      for (const [at, neighbour] of step.neighbours.entries())
        add(neighbour, current, at === step.chosen ? CHOSEN : {});
      const best = step.neighbours[step.chosen ?? -1]?.value;
      return frame(best ? "weigh" : "localOptimum", current, {
        value: step.current.value,
        neighbours: step.neighbours.length,
        best,
      });
    }
    case "propose": {
      const { current, neighbour, temperature, chance, isAccepted } = step;
      const focus = add(current);
      add(neighbour, focus, isAccepted ? CHOSEN : { mark: "refused", badge: "×" });
      const facts = { value: current.value, neighbour: neighbour.value, temperature, chance: chance.toFixed(3) };
      return frame(isAccepted ? "accept" : "refuse", focus, facts);
    }
    case "population":
      return frame("population", step.members.map((member) => add(member))[0], {
        generation: step.generation,
        best: step.members[0]?.value,
      });
    case "breed": {
      const { parents, crossed, mutated, child } = step;
      const first = add(parents[0]);
      const second = add(parents[1]);
      const stages = [crossed, mutated].flatMap((stage) => stage ?? []);
      if (stages.at(-1)?.state !== child.state) stages.push(child);
      const last = stages.reduce((parent, stage) => add(stage, parent), first);
      const facts = {
        parents: parents.map(({ value }) => value).join(", "),
        crossed: crossed?.value,
        mutated: mutated?.value,
        child: child.value,
      };
      const bred = frame("breed", last, facts);
      const [mixed] = crossed ? first.children : [];
      return { ...bred, tree: bred.tree && { ...bred.tree, link: mixed && { from: second, to: mixed, kind: "mate" } } };
    }
    case "slope":
      return frame("slope", add(step.current), { value: step.current.value, gradient: step.gradient.join("\n") });
  }
}

const CHOSEN: Partial<Look> = { emphasis: "chosen" };
