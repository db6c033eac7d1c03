import { Cells, columnsOf, Headings } from "./common/cells";
import { Scroller } from "./common/Scroller";
import { type Comparison, hasCosts } from "./data";
import { tickLabel } from "./picture/axis";
import { type Ranked, ranking } from "./ranking";
import { useWords } from "./words";

/** The runs in order of merit, each with a bar for its work; and then all their figures. */
export function ComparisonView({ comparison }: { comparison: Comparison }) {
  const words = useWords();
  const { headings, rows } = comparison.table;
  const columns = columnsOf(comparison.table);
  const most = Math.max(1, ...comparison.runs.map((run) => run.stats?.expanded ?? 0));
  return (
    <Scroller label={words.ranking} class="comparison">
      <h2>{words.ranking}</h2>
      <p class="remark">{comparison.kind === "game" ? words.gameRankingOrder : words.rankingOrder}</p>
      <table class="ranking">
        <Headings
          headings={[
            "",
            words.strategy,
            hasCosts(comparison.kind) ? words.facts.cost : words.facts.value,
            words.proof,
            words.work,
          ]}
          columns={["number", "wide", "number", "wide", "wide"]}
        />
        <tbody>
          {ranking(comparison).map((ranked, index) => (
            <Row {...ranked} place={index + 1} most={most} isGame={comparison.kind === "game"} />
          ))}
        </tbody>
      </table>
      <h2>{words.allFigures}</h2>
      <Scroller label={words.allFigures}>
        <table class="figures">
          <Headings headings={headings} columns={columns} />
          <tbody>
            {rows.map((row) => (
              <tr>
                <Cells row={row} columns={columns} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Scroller>
  );
}

function Row({ run, isBeaten, place, most, isGame }: Ranked & { place: number; most: number; isGame: boolean }) {
  const words = useWords();
  const amount = run.cost ?? run.value;
  const expanded = run.stats?.expanded ?? 0;
  const standing = run.status !== "solved" ? run.status : isBeaten ? "beaten" : (run.optimal ?? "unknown");
  return (
    <tr class={`standing-${standing}`}>
      <td class="number place">{run.status === "solved" && place}</td>
      <th scope="row">
        {run.strategy} <span class="by">{run.heuristic}</span>
      </th>
      <td class="number amount">{typeof amount === "number" ? tickLabel(amount) : amount}</td>
      <td>
        <span class="proof">{{ ...words.standings, ...(isGame && words.gameStandings) }[standing]}</span>
      </td>
      <td class="work">
        <span class="bar" style={{ "--length": Math.log1p(expanded) / Math.log1p(most) }} />
        {run.stats && words.number(expanded)}
      </td>
    </tr>
  );
}
