// @ts-check
"use strict";

/**
 * @typedef {{ event: number, cells: string[], state: ?string, rule: ?string }} Step
 * @typedef {{ phases: [number, string][], visits: number[] }} History
 */

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);

/** @type {{ headings: ?string[], steps: Step[], nodes: History[] }} */
const { headings, steps, nodes } = JSON.parse(find("#data").textContent);

// The picture

/** @type {SVGSVGElement} */
const figure = find(".figure");
/** @type {SVGGraphicsElement[]} */
const shapes = nodes.map((_, index) => find(`#n${index}`));
const links = [...figure.querySelectorAll("[data-ends]")].map((element) => ({
  element,
  ends: (element.getAttribute("data-ends") ?? "").split(" ").map(Number),
}));
const visited = new Map(nodes.flatMap((node, index) => node.visits.map((event) => [event, shapes[index]])));

/** @type {(string | undefined)[]} */
let shown = [];

/** Lights the picture as an event leaves it, touching only what changes. @param {number} event */
function light(event) {
  const before = shown;
  shown = nodes.map(({ phases }) => phases.findLast(([at]) => at <= event)?.[1] ?? (phases.length ? "unborn" : ""));
  /** @param {number} index */
  const changed = (index) => shown[index] !== before[index];
  shapes.forEach((shape, index) => changed(index) && (shape.dataset.phase = shown[index]));
  for (const { element, ends } of links) {
    if (ends.some(changed)) element.classList.toggle("unborn", ends.some((end) => shown[end] === "unborn"));
  }
  figure.querySelector(".current")?.classList.remove("current");
  visited.get(event)?.classList.add("current");
}

// Panning and zooming: the point of the picture at the centre, and pixels to a unit.

/** @type {SVGGraphicsElement} */
const drawing = find(".drawing");
const whole = drawing.getBBox();
// A change of the viewBox would lay out every text again; a change of one transform does not.
figure.removeAttribute("viewBox");
const view = { x: 0, y: 0, scale: 1 };

/** @param {Partial<typeof view>} change */
function look(change) {
  Object.assign(view, change);
  const [x, y] = [figure.clientWidth / 2 - view.x * view.scale, figure.clientHeight / 2 - view.y * view.scale];
  drawing.setAttribute("transform", `translate(${x} ${y}) scale(${view.scale})`);
}

/** @param {DOMRect} box */
const centre = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

function fit(least = 0) {
  const scale = Math.min(1.4, figure.clientWidth / (whole.width + 60), figure.clientHeight / (whole.height + 110));
  look({ ...centre(whole), scale: Math.max(scale, least) });
}

/** Zooms about a point that is given in pixels from the centre. @param {number} factor */
function zoom(factor, x = 0, y = 0) {
  const scale = Math.min(8, Math.max(0.002, view.scale * factor));
  const shift = 1 / view.scale - 1 / scale;
  look({ x: view.x + x * shift, y: view.y + y * shift, scale });
}

/** @param {number} x @param {number} y */
const pan = (x, y) => look({ x: view.x + x / view.scale, y: view.y + y / view.scale });

/** Brings a shape into view, if it is out of it. @param {SVGGraphicsElement | undefined} shape */
function follow(shape) {
  if (!shape) return;
  const { x, y } = centre(shape.getBBox());
  const across = (Math.abs(x - view.x) * view.scale) / figure.clientWidth;
  const down = (Math.abs(y - view.y) * view.scale) / figure.clientHeight;
  if (Math.max(across, down) > 0.49) look({ x, y });
}

figure.addEventListener("wheel", (event) => {
  event.preventDefault();
  const { x, y } = centre(figure.getBoundingClientRect());
  zoom(Math.exp(-event.deltaY / 500), event.clientX - x, event.clientY - y);
});
figure.addEventListener("pointerdown", (event) => figure.setPointerCapture(event.pointerId));
figure.addEventListener("pointermove", (event) => event.buttons && pan(-event.movementX, -event.movementY));
addEventListener("resize", () => look({}));

// The table holds one sheet of rows at a time, so that a long trace costs no more than a short one.

const SHEET = 100;
let sheet = -1;

/** @param {string} tag @param {string[]} cells */
function row(tag, cells) {
  const element = document.createElement("tr");
  element.append(...cells.map((textContent) => Object.assign(document.createElement(tag), { textContent })));
  return element;
}

/** @param {number} index */
function showRow(index) {
  const body = find("tbody");
  const first = index - (index % SHEET);
  if (first !== sheet) {
    sheet = first;
    const rows = steps.slice(first, first + SHEET).map((step) => row("td", step.cells));
    rows.forEach((element, offset) => element.addEventListener("click", () => go(first + offset)));
    body.replaceChildren(...rows);
  }
  find("[aria-current]")?.removeAttribute("aria-current");
  body.children[index - first].setAttribute("aria-current", "step");
  const { scrollLeft } = find("#trace");
  body.children[index - first].scrollIntoView({ block: "nearest" });
  find("#trace").scrollLeft = scrollLeft;
}

// Stepping

const last = steps.length - 1;
let now = 0;
let timer = 0;

/** @param {number} index */
function go(index) {
  if (last < 0) return;
  now = Math.max(0, Math.min(last, index));
  const step = steps[now];
  document.body.classList.toggle("stepping", now < last);
  light(step.event);
  follow(visited.get(step.event));
  showRow(now);
  find("#state").textContent = step.state ?? "";
  find("#rule").textContent = step.rule ?? "";
  find("#slider").value = now;
  find("#counter").textContent = `${now + 1} / ${steps.length}`;
  if (now === last) play(false);
}

/** @param {boolean} playing */
function play(playing) {
  clearInterval(timer);
  if (playing && now === last) go(0);
  timer = playing ? setInterval(() => go(now + 1), 1000 / find("#pace").value) : 0;
  find("#play").textContent = playing ? "Pause" : "Play";
}

/** @type {[button: string, keys: string[], action: () => void][]} */
const controls = [
  ["#first", ["Home"], () => go(0)],
  ["#back", ["ArrowLeft"], () => go(now - 1)],
  ["#play", [" "], () => play(!timer)],
  ["#next", ["ArrowRight"], () => go(now + 1)],
  ["#last", ["End"], () => go(last)],
  ["#closer", ["+", "="], () => zoom(1.3)],
  ["#further", ["-"], () => zoom(1 / 1.3)],
  ["#fit", ["0"], () => fit()],
];
/** @type {Record<string, [number, number]>} */
const ways = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };

for (const [button, , action] of controls) find(button).addEventListener("click", action);
find("#slider").addEventListener("input", () => go(Number(find("#slider").value)));
find("#pace").addEventListener("change", () => play(timer !== 0));
addEventListener("keydown", (event) => {
  const way = event.shiftKey && ways[event.key];
  const action = way ? () => pan(...way) : controls.find(([, keys]) => keys.includes(event.key))?.[2];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === find("#pace")) return;
  event.preventDefault();
  action();
});

document.body.classList.toggle("still", last < 0);
find("thead").append(row("th", headings ?? []));
find("#slider").max = last;
fit(last < 0 ? 0 : 0.5);
go(0);
