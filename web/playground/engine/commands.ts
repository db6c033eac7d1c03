// Turns the state of the controls into a command line.

import type { Language } from "../../viewer/words";
import type { Work } from "../work/work";
import type { Command, Problem } from "./protocol";

export type Action = "run" | "compare" | "check" | "draw" | "play";

/** A browser ends a whole tab that takes too much, and that of a phone does so sooner. */
const MEMORY_LIMIT = globalThis.matchMedia?.("(pointer: coarse)").matches ? "256M" : "512M";

export const PROBLEM_FLAGS = ["--start", "--goal", "--data"];
export const RUN_FLAGS = ["--time-limit", "--seed"];
const SEARCH_FLAGS = ["--strategy", "--convention"];

/** The options of the chosen strategy; `--heuristic` may be one of them. */
export function strategyFlags({ options }: Work, problem?: Problem | null): string[] {
  return problem?.strategies.find(({ name }) => name === (options["--strategy"] || "auto"))?.options ?? [];
}

/** Only flags that are named here or by the library reach the command, whatever a link holds. */
function flagsFor(action: Action, work: Work, problem?: Problem | null): string[] {
  if (action === "compare") return [...PROBLEM_FLAGS, ...RUN_FLAGS];
  if (action === "check" || !problem) return PROBLEM_FLAGS;
  if (action === "draw") return [...PROBLEM_FLAGS, "--heuristic"];
  const search = [...SEARCH_FLAGS, ...strategyFlags(work, problem)];
  return action === "run" ? [...PROBLEM_FLAGS, ...RUN_FLAGS, ...search] : [...PROBLEM_FLAGS, "--time-limit"];
}

export function commandFor(action: Action, work: Work, language: Language, problem?: Problem | null): Command {
  const params = Object.entries(work.params).filter(([, value]) => value.trim() !== "");
  const options = [...new Set(flagsFor(action, work, problem))].flatMap((flag) => {
    const value = work.options[flag];
    return value === true ? [flag] : value ? [`${flag}=${value}`] : [];
  });
  const domain = work.name.endsWith(".pddl") && Object.keys(work.files).find((name) => name.endsWith(".pddl"));
  const line = [
    action,
    work.name,
    ...(domain ? [`--domain=${domain}`] : []),
    ...params.map(([name, value]) => `--set=${name}=${value}`),
    ...options,
    `--memory-limit=${MEMORY_LIMIT}`,
    `--lang=${language}`,
  ];
  const files = { ...work.files, [work.name]: new TextEncoder().encode(work.text) };
  return { method: "execute", arguments: line, files };
}

export const withArguments = (command: Command, ...more: string[]) => ({
  ...command,
  arguments: [...command.arguments, ...more],
});
