import { Scroller } from "../../viewer/common/Scroller";
import type { SearchOptions } from "../../viewer/search/SearchView";
import { Viewer } from "../../viewer/Viewer";
import type { Reply } from "../engine/protocol";
import { type Result, type Runner, SECONDS_UNASKED, stoppedAfter } from "../engine/runner";
import { Play } from "../play/Play";
import { useLabels } from "../words";
import type { Work } from "../work/work";
import { Written } from "./Written";

/** The result of the last command. */
export function Output({ runner, work, ...options }: { runner: Runner; work: Work } & SearchOptions) {
  const labels = useLabels();
  const { result, status } = runner;
  const isBusy = status !== "idle";
  const wasCutShort = result?.isUnasked && stoppedAfter(result) !== undefined;
  return (
    <section class="output" aria-label={labels.result} aria-busy={isBusy}>
      {isBusy && <div class="progress" />}
      {!result && <p class="placeholder">{isBusy ? labels.working : labels.pressRun}</p>}
      {result && isOutdated(result, work) && <p class="banner">{labels.outdated}</p>}
      {wasCutShort && !isOutdated(result, work) && <p class="banner">{labels.cutShort(SECONDS_UNASKED)}</p>}
      {result?.page && result.reply && (
        <Warnings reply={result.reply} isOpen={result.page.type === "search" && result.page.status !== "solved"} />
      )}
      {result?.page && <Viewer key={result.serial} page={result.page} opensAtAnswer {...options} />}
      {result?.reply && !result.page && <Written reply={result.reply} />}
      {result && !result.reply && <Play key={result.serial} command={result.command} attend={runner.attend} />}
    </section>
  );
}

function isOutdated({ work: then, action }: Result, now: Work): boolean {
  const parts =
    action === "run" ? (["text", "files", "params", "options"] as const) : (["text", "files", "params"] as const);
  return parts.some((part) => then[part] !== now[part]);
}

/** On standard error a blank line ends each diagnostic. The remarks after them are in the page already. */
function Warnings({ reply, isOpen }: { reply: Reply; isOpen: boolean }) {
  const labels = useLabels();
  const text = "err" in reply ? reply.err.slice(0, reply.err.lastIndexOf("\n\n") + 1) : "";
  if (!text) return null;
  return (
    <details class="banner warnings" open={isOpen}>
      <summary>{labels.warnings}</summary>
      <Scroller label={labels.warnings}>
        <pre>{text}</pre>
      </Scroller>
    </details>
  );
}
