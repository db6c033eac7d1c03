// The page of `--format html`, opened from a file.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, Viewport } from "puppeteer-core";
import { BROWSERS, launch, SCREENS } from "./support/browsers";
import { spacec } from "./support/command";
import { Reader } from "./support/reader";

const ROMANIA = "run paths/romania.space --strategy astar";
const TILES = "run paths/tiles.space --strategy astar --set tiles=[2,1,6,4,0,8,7,5,3]";
const NEXT = "[aria-label='Step on']";

const folder = mkdtempSync(join(tmpdir(), "spacec-"));
after(() => rmSync(folder, { recursive: true }));

for (const name of BROWSERS) {
  describe(`the page in ${name}`, () => {
    let browser: Browser;
    before(async () => {
      browser = await launch(name);
    });
    after(() => browser.close());

    function scene(
      title: string,
      line: string,
      screen: Viewport,
      play: (reader: Reader) => Promise<void>,
      input?: string,
    ) {
      test(title, async () => {
        const file = join(folder, "page.html");
        writeFileSync(file, spacec(`${line} --format html`, input));
        const reader = await Reader.at(browser, screen, pathToFileURL(file).href);
        await reader.page.waitForSelector(".viewer");
        await reader.visit(play);
      });
    }

    scene("steps by buttons, keys and rows, with the frontier in view", ROMANIA, SCREENS.laptop, async (reader) => {
      await reader.sees("h1", "romania.space");
      await reader.press(NEXT);
      await reader.sees(".pane .current .name", "Sibiu");
      await reader.sees(".pane .frontier .name", "Oradea Fagaras Rimnicu Vilcea Timisoara Zerind");
      await reader.sees(".source", "Arad <-> Sibiu cost 140");
      await reader.page.keyboard.press(" ");
      await reader.sees(".counter", "Step 3 of 6");
      assert.ok(await reader.page.$("[aria-label=Play]"), "Space pressed the button in focus, and did not play");
      await reader.assertWithin("th::-p-text(Frontier)", ".sheet");
      await reader.assertWithin("tr[aria-current=true]", ".sheet");
      await reader.page.keyboard.press("ArrowLeft");
      await reader.sees(".counter", "Step 2 of 6");
      await reader.press("tbody tr:first-child");
      await reader.sees(".pane .current .name", "Arad");
      await reader.press("[aria-label=Play]");
      await reader.sees(".pane .solution .name", "Arad Sibiu Rimnicu Vilcea Pitesti Bucharest");
      await reader.press(".tabs button:first-child");
      await reader.sees(".ending", /Path: Arad → Sibiu.*cost 418.*Rules: /);
    });

    scene("a switch hides the answer and the rows to come", ROMANIA, SCREENS.projector, async (reader) => {
      await reader.press(".switch input");
      await reader.press(NEXT);
      await reader.sees("tbody td:first-child", /^1 2$/);
      assert.doesNotMatch((await reader.texts(".viewer")).join(), /418|Pitesti/);
      await reader.page.keyboard.press("End");
      await reader.sees(".verdict", "cost 418");
    });

    scene("a long table says where it is, and scrolls by keyboard", TILES, SCREENS.laptop, async (reader) => {
      await reader.sees(".pager", /Rows 1–100 of \d{3}/);
      await reader.page.focus(".sheet .scrolls");
      await reader.page.keyboard.press("PageDown");
      await reader.page.waitForFunction(() => document.querySelector(".sheet .scrolls")?.scrollTop);
      await reader.press(".pager button");
      await reader.sees(".pager", "Rows 101–");
      await reader.press("[aria-label='Go to the answer']");
      await reader.sees(".answer", "1 2 3");
      assert.equal((await reader.texts(".answer .move")).length, 18);
    });

    scene("on a phone a board stays legible and in view, and a pinch zooms", TILES, SCREENS.phone, async (reader) => {
      await reader.goToStep(90);
      const before = await reader.box(".pane .current .drawing");
      assert.ok(before.height >= 12, `the text is ${before.height} pixels high`);
      const pane = await reader.box(".pane");
      assert.ok((await reader.box(".key")).top >= pane.bottom, "the key covers the picture");
      const x = pane.x + pane.width / 2;
      const y = pane.y + pane.height / 2;
      const left = await reader.page.touchscreen.touchStart(x - 30, y);
      const right = await reader.page.touchscreen.touchStart(x + 30, y);
      await left.move(x - 50, y);
      await right.move(x + 50, y);
      await left.end();
      await right.end();
      assert.ok((await reader.box(".pane .current .drawing")).height > 1.4 * before.height);
      await reader.press(NEXT);
      for (let times = 0; times < 6; times++) await reader.press("[aria-label='Zoom in']");
      await reader.assertWithin(".pane .current .box", ".pane");
    });

    scene(
      "a step of a game has its player, its window and its cut",
      "run games/game_tree.space --strategy alphabeta",
      SCREENS.laptop,
      async (reader) => {
        await reader.goToStep(7);
        await reader.sees(".details dd", "▼ Min 1 3 ∞");
        await reader.sees(".pane .current .note", "α=3 β=∞");
        await reader.goToStep(9);
        await reader.sees(".details h2", "Cut");
        assert.equal((await reader.texts(".pane .node.pruned")).length, 2);
        assert.doesNotMatch((await reader.texts(".key")).join(), /Frontier/);
      },
    );

    scene(
      "a reduction shows what it yields",
      "run reductions/integral.space --strategy aostar",
      SCREENS.laptop,
      async (reader) => {
        await reader.page.keyboard.press("End");
        await reader.sees(".yielded", /x/);
      },
    );

    scene(
      "a chart follows the step, and ends with the best state",
      "run optimisation/rosenbrock.space --strategy anneal --node-limit 5000",
      SCREENS.laptop,
      async (reader) => {
        await reader.sees(".axis", "Step Value");
        const first = await reader.box(".now");
        await reader.page.keyboard.press("End");
        await reader.sees(".details .state", /x: .*\ny: /);
        assert.ok((await reader.box(".now")).x > first.x + 100);
      },
    );

    scene(
      "a comparison has cost and proof beside each bar",
      "compare paths/romania.space --strategy dfs,ucs --time-limit 600",
      SCREENS.phone,
      async (reader) => {
        await reader.sees(".ranking tbody :is(th, .amount, .proof)", /^ucs +418 Proved optimal dfs +\d+ Not optimal$/);
      },
    );

    scene("it is all in Vietnamese if asked", `${ROMANIA} --lang vi`, SCREENS.laptop, async (reader) => {
      await reader.sees(".counter", "Bước 1 / 6");
      const labels = await reader.page.$$eval("[aria-label]", (all) => all.map((it) => it.getAttribute("aria-label")));
      const words = [...(await reader.texts("main")), ...labels].join();
      assert.doesNotMatch(words, /Step|Solved|Frontier|Expand|Zoom|Play|Answer|Table|Key/);
    });

    const AWKWARD =
      'start "</script><img src=x onerror=alert(1)>"; goal b; "</script><img src=x onerror=alert(1)>" -> b';
    for (const command of ["run -", "explore -"]) {
      scene(
        `names stay text: ${command}`,
        command,
        SCREENS.laptop,
        async (reader) => {
          await reader.sees(".pane text", "</script><img src=x");
          assert.equal(await reader.page.$("img"), null);
        },
        AWKWARD,
      );
    }
  });
}
