import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Scroller } from "../../viewer/common/Scroller";
import type { Outlined } from "../engine/outline";
import type { Diagnostic, Range } from "../engine/protocol";
import { withCode } from "../panels/Written";
import { useLabels } from "../words";
import type { Work } from "../work/work";
import { highlighting } from "./highlight";
import { lightLine, litLine, offsetsOf } from "./marks";

interface Props {
  work: Work;
  outline?: Outlined;
  line?: number;
  onEdit(text: string): void;
}

/** The text, and under it its mistakes. It needs a new `key` for each work. */
export function Editor({ work, outline, line, onEdit }: Props) {
  const labels = useLabels();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const edit = useRef(onEdit);
  edit.current = onEdit;
  useLayoutEffect(() => {
    const state = stateOf(work, (text) => edit.current(text));
    view.current = new EditorView({ state, parent: parent.current ?? undefined });
    return () => view.current?.destroy();
  }, []);
  useEffect(() => view.current?.contentDOM.setAttribute("aria-label", labels.problem), [labels]);
  useEffect(() => view.current?.dispatch({ effects: lightLine.of(line) }), [line]);

  // The places in an outline are those of the text that it was made from.
  const isCurrent = outline?.work.text === work.text;
  const place = (range?: Range | null) =>
    isCurrent && view.current && range?.file === work.name ? offsetsOf(view.current.state.doc, range) : undefined;
  useEffect(() => {
    if (!isCurrent || !view.current) return;
    const marks = outline.diagnostics.flatMap(({ range, severity, message, help }) => {
      const at = place(range);
      return at ? [{ ...at, severity, message: [message, help ?? []].flat().join("\n") }] : [];
    });
    view.current.dispatch(setDiagnostics(view.current.state, marks));
  }, [outline, isCurrent]);

  const goTo = ({ range }: Diagnostic) => {
    const at = place(range);
    if (at) view.current?.dispatch({ selection: { anchor: at.from, head: at.to }, scrollIntoView: true });
    view.current?.focus();
  };
  const mend = ({ fix }: Diagnostic) => {
    const at = place(fix?.range);
    if (at) view.current?.dispatch({ changes: { ...at, insert: fix?.text }, scrollIntoView: true });
    view.current?.focus();
  };
  return (
    <>
      <div class="editor" ref={parent} />
      {outline && outline.diagnostics.length > 0 && (
        <Scroller label={labels.mistakes} class="mistakes">
          {outline.diagnostics.map((diagnostic) => (
            <Mistake diagnostic={diagnostic} name={work.name} onGo={goTo} onMend={isCurrent ? mend : undefined} />
          ))}
        </Scroller>
      )}
    </>
  );
}

interface MistakeProps {
  diagnostic: Diagnostic;
  name: string;
  onGo(diagnostic: Diagnostic): void;
  /** There is none while the text is newer than its mistakes. */
  onMend?(diagnostic: Diagnostic): void;
}

function Mistake({ diagnostic, name, onGo, onMend }: MistakeProps) {
  const labels = useLabels();
  const { severity, message, help, range, fix } = diagnostic;
  return (
    <div class={`mistake ${severity}`}>
      <button type="button" class="place" onClick={() => onGo(diagnostic)}>
        {labels.severities[severity]}
        {range && (range.file === name ? `, ${labels.line(range.from[0])}` : `, ${range.file}:${range.from[0]}`)}
      </button>
      <p>{withCode(message)}</p>
      {help && <p class="remark">{withCode(help)}</p>}
      {fix?.range?.file === name && (
        <button type="button" class="fix" disabled={!onMend} onClick={() => onMend?.(diagnostic)}>
          {fix.text.trim() ? withCode(labels.write(fix.text.trim())) : labels.remove}
        </button>
      )}
    </div>
  );
}

function stateOf({ name, text }: Work, onEdit: (text: string) => void): EditorState {
  const isPddl = name.endsWith(".pddl");
  const extensions = [
    lineNumbers(),
    history(),
    bracketMatching(),
    highlighting(isPddl),
    litLine,
    EditorView.lineWrapping,
    EditorState.languageData.of(() => [{ commentTokens: { line: isPddl ? ";" : "#" } }]),
    // The page runs the problem on Ctrl-Enter, and takes the files that are dropped.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
  ];
  return EditorState.create({ doc: text, extensions });
}
