// The library's places in a text, as the editor's.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Range } from "../engine/protocol";

/** The editor counts UTF-16 units, where the library counts characters. */
export function offsetsOf(doc: Text, range: Range): { from: number; to: number } {
  const offset = ([number, column]: Range["from"]) => {
    const line = doc.line(Math.min(number, doc.lines));
    return line.from + [...line.text].slice(0, column - 1).join("").length;
  };
  return { from: offset(range.from), to: offset(range.to) };
}

/** Lights the line of the rule that the current step uses. */
export const lightLine = StateEffect.define<number | undefined>();

export const litLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, state: { doc } }) {
    const effect = effects.find((effect) => effect.is(lightLine));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (!effect.value || effect.value > doc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "lit" }).range(doc.line(effect.value).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});
