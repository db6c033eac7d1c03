// Reports the labels of a picture that overlap or are clipped.

const paper = document.querySelector(".paper").getBoundingClientRect();
const labels = [...document.querySelectorAll("text")].map((it) => ({ text: it.textContent, at: it.getBoundingClientRect() }));
/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const meet = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 2;
const faults = labels.flatMap(({ text, at }, index) => [
  ...(at.left < paper.left || at.right > paper.right || at.top < paper.top || at.bottom > paper.bottom ? [`${text} is clipped`] : []),
  ...labels.slice(0, index).filter((other) => meet(at, other.at)).map((other) => `${text} meets ${other.text}`),
]);
document.body.append(Object.assign(document.createElement("samp"), { textContent: faults.join("; ") || "none" }));
