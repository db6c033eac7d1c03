// The built site, from typing to sharing.

import assert from "node:assert/strict";
import type { Server } from "node:http";
import { after, before, describe, test } from "node:test";
import type { Browser, Viewport } from "puppeteer-core";
import { serveSite } from "../build/server";
import { hashOf } from "../playground/work/link";
import { newWork, type Work } from "../playground/work/work";
import { BROWSERS, launch, SCREENS } from "./support/browsers";
import { spacec } from "./support/command";
import { Reader } from "./support/reader";
import { choose, download, drop, link, openExample, replaceText, show } from "./support/student";

const TRIP = "start Home; goal School; Home -> Park cost 4 | School cost 9; Park -> School cost 3";
const ENDLESS = "state int; start 0; goal -1; n -> n + 1 | n + 2";
/** The engine's moves and the runs of a comparison otherwise have only a second or two. */
const PATIENT = { "--time-limit": "600" };
const RUN = ".actions .run";

for (const name of BROWSERS) {
  describe(`the playground in ${name}`, () => {
    let browser: Browser;
    let site: { server: Server; address: string };
    before(async () => {
      [browser, site] = await Promise.all([launch(name), serveSite()]);
    });
    after(async () => {
      await browser.close();
      site.server.close();
    });

    function scene(title: string, screen: Viewport, play: (reader: Reader) => Promise<void>, linked?: Partial<Work>) {
      test(title, async () => {
        const reader = await Reader.at(browser, screen, site.address + (linked ? await hashOf(newWork(linked)) : ""));
        await reader.page.waitForSelector(".output[aria-busy=false] .verdict");
        await reader.visit(play);
      });
    }

    for (const size of ["laptop", "phone"] as const) {
      scene(`from typing to sharing, on a ${size}`, SCREENS[size], async (reader) => {
        await reader.sees(".verdict", "Solved by astar: cost 418");
        await replaceText(reader, TRIP.replace("start", "strat"));
        await reader.sees(".mistake.error", "start");
        await reader.page.waitForSelector(".cm-lintRange-error");
        await reader.press(".mistake .fix:enabled");
        await reader.sees(".cm-content [data-scope^=storage]", "start");
        await choose(reader, "[name='--strategy']", "bfs");
        await reader.press(RUN);
        await reader.sees(".verdict", "Solved by bfs: cost 9");
        await reader.press("[aria-label='First step']");
        await reader.press("[aria-label='Step on']");
        await reader.sees(".pane .current .name", "Park");
        await reader.assertWithin(".pane .current .box", ".output");
        await reader.assertWithin(".actions", "body");
        await reader.assertWithin("header > :last-child", "body");
        assert.equal(await download(reader, "md"), spacec("run - --strategy bfs --trace --format md", TRIP));
        assert.match(await download(reader, "svg"), /^<svg.*School/s);

        await reader.page.reload();
        await reader.sees(".verdict", "Solved by bfs: cost 9");
        const friend = await Reader.at(browser, SCREENS[size], await link(reader));
        await friend.sees(".verdict", "Solved by bfs: cost 9");
        await show(friend, "problem");
        await friend.sees(".cm-content", TRIP);
        await friend.leave();

        await openExample(reader, "reduction.space");
        const draft = await reader.page.$eval("optgroup option", (option) => option.value);
        await choose(reader, ".problems", draft);
        await reader.sees(".verdict", "Solved by bfs: cost 9");
      });

      scene(
        `a game is played by pressing its squares, on a ${size}`,
        SCREENS[size],
        async (reader) => {
          await reader.press(".actions [name=play]:enabled");
          await reader.press(".board button[title='take(2)'], .moves button::-p-text(take(2))");
          await reader.sees(".made", /Min: take\(\d\).*Max: take\(2\)/);
          await reader.sees(".verdict", "Your move");
          await reader.press("[name=undo]");
          await reader.sees(".board", /^\| \| \| \| \| \|\n/);
          await reader.press(".board button[title='take(3)']");
          await reader.sees(".made", /Min: take\(3\).*Max: take\(3\)/);
          await reader.sees(".verdict", "Min wins");
        },
        {
          options: PATIENT,
          text: `state 0..6; start 6; take: n -> n - k for k in 1..3 when k <= n; payoff = if max_to_move then -1 else 1
          show = join(["|" for _ in 0..<state], " ") + "\\n{state}"`,
        },
      );
    }

    scene(
      "params, data, conventions, and the other commands",
      SCREENS.projector,
      async (reader) => {
        await reader.sees(".verdict", "cost 3");
        await reader.page.waitForSelector("[name=rows]");
        await reader.page.type("[name=rows]", "@rows.txt");
        await reader.sees(".mistake", "rows.txt");
        await drop(reader, "rows.txt", "a\r\nb\r\nc\r\nd\r\ne\r\n");
        await choose(reader, "[name='--strategy']", "astar");
        await choose(reader, "[name='--heuristic']", "none");
        await choose(reader, "[name='--convention']", "cs188");
        await reader.press(RUN);
        await reader.sees(".verdict", "Solved by astar: cost 5");
        await reader.press(".sheet .tabs button");
        await reader.sees(".ending", "cs188");
        await reader.press("[name=check]");
        await reader.sees(".written", "is admissible and consistent");
        await reader.press("[name=draw]");
        await reader.sees(".figure text", "step");
        await reader.press("[name=compare]");
        await reader.sees(".ranking tbody tr:first-child", "Proved optimal");
        await reader.press("[name=language]");
        await reader.sees(".comparison h2", "Xếp hạng");
        await reader.sees(RUN, "Chạy");
      },
      {
        options: PATIENT,
        text: 'param rows: list of str = ["a", "b", "c"]; state 0..9; start 0; goal when state == len(rows); step: n -> n + 1 when n < 9; heuristic = 0',
      },
    );

    scene(
      "a link's search ends by itself, and Stop ends the reader's",
      SCREENS.laptop,
      async (reader) => {
        await reader.sees(".banner", "began by itself");
        await reader.press(RUN);
        await reader.sees(".actions .stop", /^Stop$/);
        await reader.press(".actions .stop");
        await reader.page.waitForSelector(RUN);
        await reader.sees(".verdict", "Stopped");
      },
      { text: ENDLESS, options: { "--strategy": "ids", "--time-limit": "1e9" } },
    );

    scene(
      "the limit on memory holds, whatever a link says",
      SCREENS.laptop,
      async (reader) => {
        await reader.press(RUN);
        await reader.sees(".verdict", "The memory limit was reached");
        await replaceText(reader, TRIP);
        await reader.press(RUN);
        await reader.sees(".verdict", "Solved");
      },
      {
        text: 'state list of int; start []; goal when len(state) < 0; s -> s + [n for n in 0..9999]; show = "{len(state)}"',
        options: { "--strategy": "dfs", "--memory-limit": "100G" },
      },
    );

    const MARKUP = "<img src=x onerror=alert(1)>";
    scene(
      "what a link holds stays text, and a damaged link is refused",
      SCREENS.laptop,
      async (reader) => {
        await reader.sees(".answer", MARKUP);
        await reader.press("[name=draw]");
        await reader.sees(".figure text", MARKUP);
        assert.equal(await reader.page.$("img[src=x]"), null);
        await reader.page.evaluate(`location.hash = "#p=AAAA"`);
        await reader.sees(".notice", "damaged");
        await reader.sees(".cm-content", MARKUP);
      },
      {
        name: `--output=${MARKUP}.space`,
        text: `start "${MARKUP}"; goal b; "${MARKUP}" -> b`,
        files: { [MARKUP]: new Uint8Array() },
        options: { "--output": "x", "--strategy": MARKUP },
      },
    );

    test("it works offline once loaded", async () => {
      const { server, address } = await serveSite();
      const reader = await Reader.at(browser, SCREENS.laptop, address);
      await reader.sees(".verdict", "cost 418");
      await reader.page.evaluate("navigator.serviceWorker.ready.then(() => true)");
      server.close();
      server.closeAllConnections();
      await reader.page.reload();
      await openExample(reader, "paths/roads.space");
      await reader.sees(".verdict", "Solved");
      await reader.leave();
    });
  });
}
