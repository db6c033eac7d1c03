import { spawnSync } from "node:child_process";
import { inWeb } from "../../build/settings";
import { dataIn, readPage, type Search } from "../../viewer/data";

export const EXAMPLES = inWeb("../examples");
const SPACEC = process.env.SPACEC ?? inWeb("../target/debug/spacec");

/** Runs the command among the examples. The arguments are parted by spaces. */
export function spacec(line: string, input?: string, cwd = EXAMPLES): string {
  const { stdout, stderr, error } = spawnSync(SPACEC, line.split(" "), {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (!stdout) throw error ?? new Error(`spacec ${line}: ${stderr}`);
  return stdout;
}

export const searchOf = async (line: string, input?: string) =>
  (await readPage(dataIn(spacec(`run ${line} --format html`, input)))) as Search;
