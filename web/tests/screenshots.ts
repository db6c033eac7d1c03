// Writes every kind of problem at three sizes, to be looked at; and the picture in the manual.

import { mkdirSync } from "node:fs";
import { serveSite } from "../build/server";
import { inWeb } from "../build/settings";
import { launch, SCREENS } from "./support/browsers";
import { Reader } from "./support/reader";
import { openExample } from "./support/student";

/** An example, and the step to show or the button to press. */
const SCENES: Record<string, [path: string, then?: number | string]> = {
  path: ["paths/romania.space", 4],
  puzzle: ["paths/tiles.space"],
  reduction: ["reductions/integral.space", 5],
  game: ["games/game_tree.space", 9],
  optimisation: ["optimisation/rosenbrock.space"],
  planning: ["planning/market_day.pddl", 2],
  comparison: ["paths/romania.space", "compare"],
  question: ["reduction.space", "draw"],
  playing: ["games/tictactoe.space", "play"],
};

const wanted = process.argv.slice(2);
const [browser, { server, address }] = await Promise.all([launch("chromium"), serveSite()]);
mkdirSync(inWeb("screenshots"), { recursive: true });
for (const [size, screen] of Object.entries(SCREENS)) {
  const reader = await Reader.at(browser, screen, address);
  await reader.page.emulateMediaFeatures([
    { name: "prefers-color-scheme", value: size === "projector" ? "dark" : "light" },
  ]);
  for (const [name, [path, then]] of Object.entries(SCENES)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    await openExample(reader, path);
    if (typeof then === "number") await reader.goToStep(then);
    if (typeof then === "string") await reader.press(`.actions [name=${then}]:enabled`);
    await reader.box(typeof then === "string" ? ".output[aria-busy=false] :is(.ranking, .figure, .board)" : ".stage");
    await reader.page.screenshot({ path: inWeb(`screenshots/${name}-${size}.png`) });
    if (name === "path" && size === "laptop") await reader.page.screenshot({ path: inWeb("../docs/playground.png") });
  }
  await reader.leave();
}
await browser.close();
server.close();
