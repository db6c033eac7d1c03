// Scenes that the tests play in a browser, as a reader would.

/** @type {(selector: string) => any} */
const one = (selector) => document.querySelector(selector);
/** @type {(selector: string) => string} */
const texts = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent).join(" ");
/** @type {(key: string, shiftKey?: boolean) => void} */
const press = (key, shiftKey) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
/** @type {(ms: number) => Promise<void>} */
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {number} value */
function slide(value) {
  one("#slider").value = value;
  one("#slider").dispatchEvent(new Event("input"));
}

/** @type {Record<string, () => Promise<string>>} */
const scenes = {
  async "step through"() {
    /** @type {string[]} */
    const seen = [];
    /** @type {(what: string, action: () => unknown) => Promise<void>} */
    const after = async (what, action) => {
      const before = one(".drawing").getAttribute("transform");
      await action();
      const view = before === one(".drawing").getAttribute("transform") ? "" : ", the view moved";
      const lit = `frontier ${texts("[data-phase=open] .state")}, closed ${texts("[data-phase=closed] .state")}`;
      seen.push(`${what}: ${texts("#counter")}, taken ${texts(".node.current .state")}, ${lit}, rule ${texts("#rule")}${view}`);
    };
    await after("at first", () => {});
    await after("Next", () => one("#next").click());
    await after("right arrow", () => press("ArrowRight"));
    await after("End", () => press("End"));
    await after("slider", () => slide(1));
    await after("a row", () => one("tbody tr").click());
    await after("play, then pause", () => (press(" "), wait(800).then(() => (one("#play").click(), wait(1000)))));
    await after("zoom", () => press("+"));
    await after("pan", () => press("ArrowLeft", true));
    await after("wheel", () => one(".figure").dispatchEvent(new WheelEvent("wheel", { deltaY: 100 })));
    await after("drag", () => one(".figure").dispatchEvent(new PointerEvent("pointermove", { buttons: 1, movementX: 9 })));
    return seen.join("\n");
  },

  async jump() {
    slide(4320);
    return `${texts("#counter")}, row ${texts("[aria-current] td:first-child")} of ${one("tbody").rows.length} on the sheet`;
  },

  async "find overlaps"() {
    const paper = one(".paper").getBoundingClientRect();
    const labels = [...document.querySelectorAll("text")].map((it) => ({ text: it.textContent, at: it.getBoundingClientRect() }));
    /** @type {(a: DOMRect, b: DOMRect) => boolean} */
    const meet = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 2;
    const faults = labels.flatMap(({ text, at }, index) => [
      ...(at.left < paper.left || at.right > paper.right || at.top < paper.top || at.bottom > paper.bottom ? [`${text} is clipped`] : []),
      ...labels.slice(0, index).filter((other) => meet(at, other.at)).map((other) => `${text} meets ${other.text}`),
    ]);
    return faults.join("; ") || "none";
  },
};

/** @param {string} scene */
async function perform(scene) {
  const textContent = await scenes[scene]().catch(String);
  document.body.append(Object.assign(document.createElement("samp"), { textContent }));
}
