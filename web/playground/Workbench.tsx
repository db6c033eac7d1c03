import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../viewer/common/Icon";
import { IconButton } from "../viewer/common/IconButton";
import { Splitter } from "../viewer/common/Splitter";
import type { Source } from "../viewer/data";
import type { Language } from "../viewer/words";
import { Editor } from "./editor/Editor";
import type { Action } from "./engine/commands";
import { useOutline } from "./engine/outline";
import { useRunner } from "./engine/runner";
import { Actions } from "./panels/Actions";
import { Downloads } from "./panels/Downloads";
import { FileBar } from "./panels/FileBar";
import { Header } from "./panels/Header";
import { Output } from "./panels/Output";
import { ProblemMenu } from "./panels/ProblemMenu";
import { Settings } from "./panels/Settings";
import { Share } from "./panels/Share";
import { type Notice, useLabels } from "./words";
import { deleteDraft, drafts } from "./work/storage";
import { firstExample, type useWork } from "./work/useWork";
import type { Work } from "./work/work";

interface Props extends ReturnType<typeof useWork> {
  work: Work;
  language: Language;
  onLanguage(language: Language): void;
  notify(notice: Notice): void;
}

/** The problem beside its result; on a phone, one or the other. */
export function Workbench({ work, open, change, addFiles, language, onLanguage, notify }: Props) {
  const labels = useLabels();
  const outline = useOutline(work, language);
  const runner = useRunner(language);
  const [dialog, setDialog] = useState<"share" | "download">();
  const [side, setSide] = useState<"problem" | "result">("result");
  const [share, setShare] = useState(36);
  const [isFolded, setFolded] = useState(false);
  const [line, setLine] = useState<number>();
  const onRule = useCallback((source?: Source) => setLine(source?.line), []);
  const saved = drafts();

  const perform = (action: Action) => {
    setSide("result");
    runner.perform(action, work);
  };
  const discard = () => {
    if (!confirm(labels.confirmDelete(work.name))) return;
    deleteDraft(work.id);
    open(firstExample(language));
  };
  useEffect(() => {
    const action = runner.result?.work.id === work.id ? runner.result.action : "run";
    // A game in play goes on in the language that it began in.
    if (action === "play") return;
    runner.clear();
    runner.perform(action, work, true);
  }, [work.id, language]);
  useLayoutEffect(() => {
    document.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      perform("run");
    };
  });

  return (
    <div class="workbench" data-side={side} data-folded={isFolded} style={{ "--share": `${share}%` }}>
      <Header language={language} onLanguage={onLanguage}>
        <ProblemMenu work={work} drafts={saved} onOpen={open} />
        <button type="button" name="share" class="quiet" onClick={() => setDialog("share")}>
          <Icon name="link" />
          <span class="long">{labels.share}</span>
        </button>
        <button type="button" name="download" class="quiet" onClick={() => setDialog("download")}>
          <Icon name="download" />
          <span class="long">{labels.download}</span>
        </button>
      </Header>
      <section class="problem" aria-label={labels.problem}>
        <FileBar
          work={work}
          onAdd={addFiles}
          onChange={change}
          onDelete={saved.some(({ id }) => id === work.id) ? discard : undefined}
        />
        <Editor
          key={work.id}
          work={work}
          outline={outline}
          line={runner.result?.work.text === work.text ? line : undefined}
          onEdit={(text) => change({ text })}
        />
        <Settings work={work} outline={outline} onChange={change} />
      </section>
      <Splitter label={labels.resize} isVertical share={share} onChange={setShare} />
      <div class="toolbar">
        <IconButton
          icon="sidebar"
          label={isFolded ? labels.showEditor : labels.hideEditor}
          onClick={() => setFolded(!isFolded)}
        />
        <Actions runner={runner} kind={outline?.problem?.kind} onPerform={perform} />
      </div>
      <Output
        runner={runner}
        work={work}
        hidesFuture={work.hidesFuture}
        onHideFuture={(hidesFuture) => change({ hidesFuture })}
        onRule={onRule}
      />
      <div class="tabs sides">
        {(["problem", "result"] as const).map((name) => (
          <button type="button" name={name} aria-pressed={side === name} onClick={() => setSide(name)}>
            {labels[name]}
          </button>
        ))}
      </div>
      {dialog === "share" && <Share work={work} onClose={() => setDialog(undefined)} />}
      {dialog === "download" && (
        <Downloads work={work} runner={runner} notify={notify} onClose={() => setDialog(undefined)} />
      )}
    </div>
  );
}
