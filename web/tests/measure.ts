// Measures the processor time of the playground in Chromium: its first answer, and some searches against the command that SPACEC names.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { serveSite } from "../build/server";
import { launch } from "./support/browsers";
import { EXAMPLES, spacec } from "./support/command";
import { engineIn } from "./support/engine";

const SEARCHES: [runs: number, search: string][] = [
  [10, "romania.space --strategy astar --format json"],
  [10, "tiles.space --strategy astar --format json"],
  [1, "hanoi.space --set discs=13 --strategy bfs --format json"],
  [1, "tiles.space --set tiles=[5,6,7,4,0,8,3,2,1] --strategy idastar --heuristic misplaced --format json"],
];

const [browser, { server, address }] = await Promise.all([launch("chromium"), serveSite()]);
const session = await browser.target().createCDPSession();

/** The milliseconds that the browser's pages and workers have computed so far, on all their threads. */
async function browserTime(): Promise<number> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return 1000 * processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
}

/** The same for the commands that have ended, which Linux counts in hundredths of a second. */
function commandTime(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(" ").slice(15);
  return 10 * (Number(user) + Number(system));
}

async function meanOf(runs: number, clock: () => number | Promise<number>, work: () => unknown): Promise<string> {
  const start = await clock();
  for (let run = 0; run < runs; run++) await work();
  return `${(((await clock()) - start) / runs).toFixed(0)} ms`;
}

const page = await browser.newPage();
const firstAnswer = await meanOf(1, browserTime, () => page.goto(address).then(() => page.waitForSelector(".verdict")));
console.log(`From opening the address, with nothing cached, to the first answer: ${firstAnswer}`);

const inBrowser = await engineIn(page);
const folder = join(EXAMPLES, "paths");
for (const [runs, search] of SEARCHES) {
  const line = `run ${search} --threads 1`;
  const browsing = await meanOf(runs, browserTime, () => inBrowser(line, folder));
  console.log(
    `${search}: browser ${browsing}, command ${await meanOf(runs, commandTime, () => spacec(line, undefined, folder))}`,
  );
}
await browser.close();
server.close();
