import assert from "node:assert/strict";
import type { Browser, Page, Viewport } from "puppeteer-core";

/** Only a failure waits this long. */
const PATIENCE = 120_000;

/** Somebody at a page, who presses with a finger if the screen is for that, and waits for what they expect to see. */
export class Reader {
  private readonly errors: unknown[] = [];

  private constructor(
    readonly page: Page,
    readonly screen: Viewport,
  ) {
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => {
      console.error(error);
      this.errors.push(error);
    });
  }

  /** Each has a profile of their own. */
  static async at(browser: Browser, screen: Viewport, address: string): Promise<Reader> {
    const reader = new Reader(await (await browser.createBrowserContext()).newPage(), screen);
    await reader.page.setViewport(screen);
    await reader.page.goto(address);
    return reader;
  }

  /** Leaves after the visit even if that fails, so that no search goes on behind the next one. */
  async visit(play: (reader: Reader) => Promise<void>) {
    try {
      await play(this);
    } finally {
      await this.leave();
    }
  }

  async leave() {
    await this.page.browserContext().close();
    assert.deepEqual(this.errors, []);
  }

  async press(selector: string) {
    const target = await this.page.waitForSelector(selector, { visible: true });
    await (this.screen.hasTouch ? target?.tap() : target?.click());
  }

  /** Waits until the texts of the elements, joined by spaces, match. */
  async sees(selector: string, expected: string | RegExp) {
    const pattern = typeof expected === "string" ? expected.replace(/[^\p{L}\p{N} ]/gu, "\\$&") : expected.source;
    const matches = (selector: string, pattern: string) =>
      new RegExp(pattern).test([...document.querySelectorAll(selector)].map((it) => it.textContent).join(" "));
    await this.page.waitForFunction(matches, { polling: 30 }, selector, pattern).catch(async (cause) => {
      throw new Error(`${selector} has ${JSON.stringify(await this.texts(selector))}, and not ${expected}`, { cause });
    });
  }

  texts(selector: string): Promise<string[]> {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent ?? ""));
  }

  /** Where an element is once nothing is moving. */
  async box(selector: string): Promise<DOMRect> {
    await this.page.waitForSelector(selector);
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.waitForFunction(() => document.getAnimations().length === 0, { polling: 30 });
    return this.page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
  }

  async assertWithin(inner: string, outer: string) {
    const a = await this.box(inner);
    const b = await this.box(outer);
    const isWithin = a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    assert.ok(isWithin, `${inner} at ${JSON.stringify(a)} is not within ${outer} at ${JSON.stringify(b)}`);
  }

  async goToStep(step: number) {
    await this.page.waitForSelector("[type=range]");
    await this.page.$eval(
      "input[type=range]",
      (slider, step) => {
        slider.valueAsNumber = step - 1;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      },
      step,
    );
    await this.sees(".counter", new RegExp(`^\\D+${step.toLocaleString("en")} `));
  }
}
