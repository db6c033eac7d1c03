import { type Comparison, type Contender, numeric } from "./data";

const PROOFS = ["yes", "if-admissible", "unknown", null];
const ENDINGS = ["solved", "unsolvable", "gave-up", "limit", "error"];

export interface Ranked {
  run: Contender;
  /** Whether another run found a better answer. */
  isBeaten: boolean;
}

/** The best answer first; of equal ones the better proved, and then the one that took less work. */
export function ranking({ runs, kind, maximises }: Comparison): Ranked[] {
  // The value of a game is right or wrong, but no value is better than another.
  const loss = (run: Contender) => {
    const amount = run.cost ?? run.value;
    if (run.status !== "solved") return Infinity;
    return amount === null || kind === "game" ? 0 : (maximises ? -1 : 1) * numeric(amount);
  };
  const least = Math.min(...runs.map(loss));
  const isBeaten = (run: Contender) => run.status === "solved" && loss(run) - least > 1e-10 * Math.abs(least);
  const measures = [
    (run: Contender) => ENDINGS.indexOf(run.status),
    (run: Contender) => (isBeaten(run) ? loss(run) : least),
    (run: Contender) => PROOFS.indexOf(run.optimal),
    (run: Contender) => run.stats?.expanded ?? 0,
  ];
  const order = (a: Contender, b: Contender) => measures.map((measure) => measure(a) - measure(b)).find(Boolean) ?? 0;
  return runs.toSorted(order).map((run) => ({ run, isBeaten: isBeaten(run) }));
}
