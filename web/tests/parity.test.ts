// The command in a browser and the command itself give the same JSON.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { serveSite } from "../build/server";
import { launch, SCREENS } from "./support/browsers";
import { EXAMPLES, spacec } from "./support/command";
import { engineIn } from "./support/engine";
import { Reader } from "./support/reader";

/** It makes every example small, and unlike a time limit it ends both searches at the same point. */
const OPTIONS = "--format json --threads 1 --node-limit 3000";

const [browser, { server, address }] = await Promise.all([launch("chromium"), serveSite()]);
const reader = await Reader.at(browser, SCREENS.laptop, address);
const inBrowser = await engineIn(reader.page);
after(async () => {
  await browser.close();
  server.close();
});

const withoutTimes = (json: string) => JSON.parse(json, (key, value) => (key === "seconds" ? undefined : value));

const problems = readdirSync(EXAMPLES, { recursive: true, encoding: "utf8" }).filter((path) =>
  /\.space$|(?<!domain)\.pddl$/.test(path),
);
for (const path of problems.sort()) {
  test(`the same JSON: ${path}`, async () => {
    const folder = dirname(join(EXAMPLES, path));
    const line = `run ${path.replace(/.*[\\/]/, "")} ${OPTIONS}`;
    const expected = withoutTimes(spacec(line, undefined, folder));
    assert.notEqual(expected.status, "error");
    assert.deepEqual(withoutTimes(await inBrowser(line, folder)), expected);
  });
}
