import { Scroller } from "../common/Scroller";
import { drawingOf, labelOf, nameOf, type Search, type Solution } from "../data";
import { useWords } from "../words";

interface Props {
  search: Search;
  solution: Solution;
}

/** The solutions, written out. */
export function Answer({ search }: { search: Search }) {
  const words = useWords();
  const Written = search.kind === "reduction" || search.kind === "policy" ? Outline : Line;
  return (
    <Scroller label={words.answer} class="answer">
      {search.answer !== null && <pre class="yielded">{search.answer}</pre>}
      {search.solutions.length === 0 && <p>{search.summary}</p>}
      {search.solutions.map((solution, index) => (
        <>
          {search.solutions.length > 1 && <h3>{words.solution(index + 1, solution.amount)}</h3>}
          <Written search={search} solution={solution} />
          {solution.size > solution.nodes.length && <p>{words.firstStates(solution.nodes.length, solution.size)}</p>}
        </>
      ))}
    </Scroller>
  );
}

/** A path or a line of play: each state after the move that leads to it. */
function Line({ search, solution: { nodes } }: Props) {
  return (
    <ol class="line">
      {nodes.map(({ state }, index) => {
        const by = nodes[index - 1]?.rule;
        const drawing = drawingOf(search, state);
        return (
          <li>
            {by && <span class="move">{labelOf(search, by.move, by.cost)}</span>}
            <pre
              class={drawing.includes("\n") ? "state" : "state name"}
              data-step={nodes.length > 6 && index > 0 ? index : undefined}
            >
              {drawing}
            </pre>
          </li>
        );
      })}
    </ol>
  );
}

/** A solution tree. A subtree that is used again is written only once. */
function Outline({ search, solution: { nodes } }: Props) {
  const words = useWords();
  const written = new Set<number>();
  const rows = [];
  const waiting = [{ index: 0, margin: "", below: "" }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { index, margin, below } = next;
    const node = nodes[index];
    if (!node) continue;
    const rule = written.has(index) ? null : node.rule;
    const remark = rule ? labelOf(search, rule.move, rule.cost) : node.rule && words.asAbove;
    written.add(index);
    rows.push(
      <li>
        <span class="margin">{margin}</span>
        {nameOf(search, node.state)} <span class="by">{remark}</span>
      </li>,
    );
    for (const [fromEnd, part] of (rule?.parts.toReversed() ?? []).entries()) {
      waiting.push({
        index: part,
        margin: below + (fromEnd ? "├─ " : "└─ "),
        below: below + (fromEnd ? "│  " : "   "),
      });
    }
  }
  return <ul class="outline">{rows}</ul>;
}
