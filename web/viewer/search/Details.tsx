import { Scroller } from "../common/Scroller";
import { drawingOf, hasCosts, type Search } from "../data";
import { type Fact, type Frame, known } from "../replay/frame";
import { useWords, type Words } from "../words";

/** What happens at this step, in words. */
export function Details({ search, frame }: { search: Search; frame: Frame }) {
  const words = useWords();
  const isAnswer = frame.action === "answer";
  const best =
    search.kind === "optimisation" || search.kind === "satisfaction"
      ? search.solutions[0]?.nodes.at(-1)?.state
      : undefined;
  const state = isAnswer ? best : frame.state;
  const drawing = state === undefined ? undefined : drawingOf(search, state);
  const source = frame.move === undefined ? undefined : search.moves[frame.move]?.source;
  const remarks = isAnswer ? [search.omission ?? [], search.notes].flat() : [];
  return (
    <Scroller label={words.thisStep} class="details">
      <div class="subject" aria-live="polite">
        <h2>{words.actions[frame.action]}</h2>
        {drawing !== undefined && (
          <pre class={drawing.includes("\n") ? "state" : "state name"} style={{ "--columns": widthOf(drawing) }}>
            {drawing}
          </pre>
        )}
      </div>
      <dl>
        {(isAnswer ? totals(search, words) : frame.facts).map(([name, value]) => (
          <div data-fact={name}>
            <dt>{words.facts[name]}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {source && (
        <p class="source">
          <span>{words.line(source.line)}</span>
          <code>{source.text}</code>
        </p>
      )}
      {remarks.map((remark) => (
        <p class="remark">{remark}</p>
      ))}
    </Scroller>
  );
}

const widthOf = (drawing: string) => Math.max(...drawing.split("\n").map((row) => row.length));

function totals({ kind, solutions, stats }: Search, words: Words): Fact[] {
  return known({
    [hasCosts(kind) ? "cost" : "value"]: kind === "satisfaction" ? null : solutions[0]?.amount,
    expanded: words.number(stats.expanded),
    generated: words.number(stats.generated),
    time: words.duration(stats.seconds),
  });
}
