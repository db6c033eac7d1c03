import { newWork, type Work } from "./work";

/** The strategy that an example opens with, where one shows its point better than `auto`. */
const STRATEGIES: Record<string, string> = {
  romania: "astar",
  ban_do: "astar",
  best_first: "greedy",
  shortest: "astar",
  reduction: "andor",
  integral: "aostar",
  game_tree: "alphabeta",
  tictactoe: "alphabeta",
  queens: "hill",
  tour: "anneal",
  rosenbrock: "anneal",
};

export const stemOf = (path: string) => path.replace(/^.*\/|\.[^.]*$/g, "");
/** The one example outside a folder is a reduction. */
export const folderOf = (path: string) => (path.includes("/") ? path.replace(/\/.*/, "") : "reductions");
const nameOf = (path: string) => path.replace(/^.*\//, "");

export const isDomain = (text: string) => /\(\s*define\s*\(\s*domain\b/i.test(text);

/** The paths of the problems. */
export const EXAMPLES = Object.entries(EXAMPLE_FILES)
  .filter(([path, text]) => /\.(space|pddl)$/.test(path) && !isDomain(text))
  .map(([path]) => path);

/** An example with the files that it reads. */
export function example(path: string): Work {
  const text = EXAMPLE_FILES[path] ?? "";
  const isRead = ([other, content]: [string, string]) =>
    folderOf(other) === folderOf(path) && (isDomain(content) || text.includes(`"${nameOf(other)}"`));
  const files = Object.entries(EXAMPLE_FILES).filter(isRead);
  return newWork({
    name: nameOf(path),
    text,
    files: Object.fromEntries(files.map(([other, content]) => [nameOf(other), new TextEncoder().encode(content)])),
    options: { "--strategy": STRATEGIES[stemOf(path)] ?? "" },
  });
}
