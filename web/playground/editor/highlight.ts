// Colours the text by the patterns of the editors' TextMate grammar, so that there is one list of the language's words.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import grammar from "../../../editors/vscode/syntaxes/space.tmLanguage.json";

interface Pattern {
  match?: string;
  name?: string;
  captures?: Record<string, { name: string } | undefined>;
}

/** In JavaScript `\w` and `\b` know only ASCII, and would cut a Vietnamese name in two. */
const LETTER = "[\\p{L}\\p{M}\\p{N}_]";
const BOUNDARY = `(?:(?<!${LETTER})(?=${LETTER})|(?<=${LETTER})(?!${LETTER}))`;
const LONGEST_LINE = 2000;

const compiled = (patterns: Pattern[]) =>
  patterns.flatMap(({ match, ...pattern }) => {
    const source = match?.replaceAll("\\w", LETTER).replaceAll("\\b", BOUNDARY);
    return source ? [{ ...pattern, regex: new RegExp(source, "duy") }] : [];
  });

const SPACE = compiled([
  { match: '"(\\\\.|[^"])*"?', name: "string" },
  ...grammar.patterns,
  ...grammar.repository.expression.patterns,
]);
const PDDL = compiled([
  { match: ";.*", name: "comment" },
  { match: ":(\\w|-)+|(?<=\\()(define|and|or|not|imply|forall|exists|when)\\b", name: "keyword" },
  { match: "\\?(\\w|-)+", name: "entity.name.type" },
]);

type Token = [from: number, to: number, scope: string];

function* tokens(line: string, patterns: typeof SPACE): Generator<Token> {
  for (let at = 0; at < line.length; ) {
    const [pattern, found] = firstMatch(line, at, patterns) ?? [];
    for (const [group, { name } = { name: "" }] of Object.entries(pattern?.captures ?? { 0: pattern })) {
      const [from, to] = found?.indices?.[Number(group)] ?? [0, 0];
      if (name && from < to) yield [from, to, name];
    }
    at += found?.[0].length || 1;
  }
}

function firstMatch(line: string, at: number, patterns: typeof SPACE) {
  for (const pattern of patterns) {
    pattern.regex.lastIndex = at;
    const found = pattern.regex.exec(line);
    if (found) return [pattern, found] as const;
  }
}

function decorate({ state: { doc }, viewport }: EditorView, patterns: typeof SPACE) {
  const marks = new RangeSetBuilder<Decoration>();
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    for (const [from, to, scope] of tokens(line.text.slice(0, LONGEST_LINE), patterns)) {
      marks.add(line.from + from, line.from + to, Decoration.mark({ attributes: { "data-scope": scope } }));
    }
  }
  return marks.finish();
}

export function highlighting(isPddl: boolean) {
  const patterns = isPddl ? PDDL : SPACE;
  return ViewPlugin.define(
    (view) => ({
      marks: decorate(view, patterns),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.marks = decorate(update.view, patterns);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}
