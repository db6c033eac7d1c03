// What a student does in the playground.

import type { Reader } from "./reader";

/** On a phone the problem and the result take turns on the screen. */
export async function show(reader: Reader, side: "problem" | "result") {
  if (reader.screen.hasTouch) await reader.press(`.sides [name=${side}]`);
}

export async function replaceText(reader: Reader, text: string) {
  await show(reader, "problem");
  await reader.page.focus(".cm-content");
  await reader.page.keyboard.down("Control");
  await reader.page.keyboard.press("a");
  await reader.page.keyboard.up("Control");
  await reader.page.keyboard.press("Backspace");
  // Key by key it would take seconds, so only the end is.
  await reader.page.evaluate((start) => document.execCommand("insertText", false, start), text.slice(0, -6));
  await reader.page.keyboard.type(text.slice(-6));
  await reader.sees(".cm-content", text);
}

export async function choose(reader: Reader, select: string, value: string) {
  const isOffered = (select: string, value: string) =>
    [...document.querySelectorAll<HTMLOptionElement>(`${select}:enabled option`)].some((it) => it.value === value);
  await reader.page.waitForFunction(isOffered, { polling: 30 }, select, value);
  await reader.page.select(select, value);
}

export async function openExample(reader: Reader, path: string) {
  await choose(reader, ".problems", path);
  await reader.sees(".files h2", path.replace(/.*\//, ""));
  await reader.page.waitForSelector(".output[aria-busy=false] .verdict");
}

export async function drop(reader: Reader, name: string, text: string) {
  await reader.page.evaluate(
    (name, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    name,
    text,
  );
  await reader.sees(".files", name);
}

/** The text of a download, which is caught before it reaches the disk. */
export async function download(reader: Reader, extension: string): Promise<string> {
  await reader.page.evaluate(
    `delete window.saved; HTMLAnchorElement.prototype.click = function () { window.saved = this.href }`,
  );
  await reader.press("[name=download]");
  await reader.press(`dialog button::-p-text(".${extension}")`);
  await reader.page.waitForFunction("window.saved", { polling: 30 });
  return String(await reader.page.evaluate("fetch(window.saved).then((response) => response.text())"));
}

export async function link(reader: Reader): Promise<string> {
  await reader.press("[name=share]");
  const value = await reader.page.waitForFunction(
    () => document.querySelector<HTMLInputElement>("dialog input")?.value,
    { polling: 30 },
  );
  await reader.page.keyboard.press("Escape");
  return String(await value.jsonValue());
}
