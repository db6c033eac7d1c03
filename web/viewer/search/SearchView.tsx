import { useEffect, useMemo, useState } from "preact/hooks";
import { Icon } from "../common/Icon";
import { Splitter } from "../common/Splitter";
import type { Search, Source } from "../data";
import { ChartPicture } from "../picture/ChartPicture";
import { Key } from "../picture/Key";
import { TreePicture } from "../picture/TreePicture";
import { stepsOf } from "../replay";
import { useWords } from "../words";
import { Answer } from "./Answer";
import { Details } from "./Details";
import { TraceTable } from "./TraceTable";
import { Transport } from "./Transport";

export interface SearchOptions {
  opensAtAnswer?: boolean;
  /** For teaching: the answer and the rows to come are not shown. */
  hidesFuture: boolean;
  onHideFuture(hides: boolean): void;
  /** Is told the line of the rule that each step uses. */
  onRule?(source: Source | undefined): void;
}

/** A search to step through. It needs a new `key` for each search. */
export function SearchView({
  search,
  opensAtAnswer,
  hidesFuture,
  onHideFuture,
  onRule,
}: { search: Search } & SearchOptions) {
  const words = useWords();
  const steps = useMemo(() => stepsOf(search), [search]);
  const [position, setPosition] = useState(opensAtAnswer && !hidesFuture ? steps.last : 0);
  const [prefersTable, setPrefersTable] = useState(false);
  const [share, setShare] = useState(66);
  const frame = useMemo(() => steps.frame(position), [steps, position]);
  const isAtAnswer = position === steps.last;
  const showsAnswer = isAtAnswer && !prefersTable;
  const isHidden = hidesFuture && !isAtAnswer;
  useEffect(() => {
    onRule?.(search.moves[frame.move ?? -1]?.source ?? undefined);
    return () => onRule?.(undefined);
  }, [search, frame, onRule]);

  const showAnswer = () => {
    setPrefersTable(false);
    setPosition(steps.last);
  };
  const hide = (hides: boolean) => {
    if (hides && isAtAnswer) setPosition(0);
    onHideFuture(hides);
  };
  return (
    <div class="search">
      <Verdict search={search} isHidden={isHidden} />
      {steps.last > 0 && (
        <div class="transport">
          <Transport position={position} last={steps.last} onMove={setPosition} />
        </div>
      )}
      <div class="panels" style={{ "--share": `${share}%` }}>
        <div class="scene">
          <div class="stages">
            {frame.tree && <TreePicture recording={search} tree={frame.tree} hasCurrent={!isAtAnswer} />}
            {frame.chart && <ChartPicture chart={frame.chart} hidesFuture={hidesFuture} />}
            {!frame.tree && !frame.chart && <p class="stage empty">{words.nothingToDraw}</p>}
          </div>
          <Key entries={steps.key} kind={search.kind} />
          <Details search={search} frame={frame} />
        </div>
        <Splitter label={words.resize} share={share} onChange={setShare} />
        <div class="sheet">
          <div class="tabs">
            {steps.last > 0 && (
              <button type="button" aria-pressed={!showsAnswer} onClick={() => setPrefersTable(true)}>
                {words.table}
              </button>
            )}
            <button type="button" aria-pressed={showsAnswer} disabled={isHidden} onClick={showAnswer}>
              {words.answer}
            </button>
          </div>
          {steps.last > 0 && (
            <label class="switch">
              <input type="checkbox" checked={hidesFuture} onChange={(event) => hide(event.currentTarget.checked)} />
              {words.hideFuture}
            </label>
          )}
          {showsAnswer ? (
            <Answer search={search} />
          ) : (
            <TraceTable search={search} position={position} hidesFuture={hidesFuture} onSelect={setPosition} />
          )}
        </div>
      </div>
    </div>
  );
}

function Verdict({ search: { status, summary, answer }, isHidden }: { search: Search; isHidden: boolean }) {
  const words = useWords();
  if (isHidden) return <p class="verdict hidden">{words.answerIsHidden}</p>;
  return (
    <p class={`verdict ${status}`} role="status">
      <Icon name={status === "solved" ? "tick" : status === "unsolvable" ? "close" : "warning"} />
      <span>
        {summary} {answer !== null && answer.length < 120 && <code>{answer}</code>}
      </span>
    </p>
  );
}
