import { Icon } from "../../viewer/common/Icon";
import { Scroller } from "../../viewer/common/Scroller";
import type { Player } from "../../viewer/data";
import { PLAYERS } from "../../viewer/replay/games";
import type { Command, Position } from "../engine/protocol";
import type { Runner } from "../engine/runner";
import { Written } from "../panels/Written";
import { useLabels } from "../words";
import { boardOf } from "./board";
import { useGame } from "./useGame";

/** The reader makes the moves: alone in a puzzle, and in a game against the engine. */
export function Play({ command, attend }: { command: Command; attend: Runner["attend"] }) {
  const labels = useLabels().play;
  const game = useGame(command, attend);
  const { position, made, refusal, isReadersTurn } = game;
  if (!position) return refusal ? <Written reply={refusal} /> : null;
  const { player, ending, moves } = position;
  const advice = isReadersTurn ? position.advice : null;
  const readersTurn = player ? labels.yourTurnAs(PLAYERS[player]) : labels.yourTurn;
  const turn = isReadersTurn ? readersTurn : game.isEnginesTurn ? labels.thinking : "…";
  const onMove = isReadersTurn ? (choice: number) => game.make(choice) : undefined;
  return (
    <>
      <p class={ending ? "verdict solved" : "verdict hidden"} role="status">
        {ending ?? turn}
      </p>
      <div class="transport">
        <button type="button" name="hint" disabled={!isReadersTurn} onClick={game.hint}>
          {labels.hint}
        </button>
        <button type="button" name="undo" disabled={!game.undo} onClick={game.undo}>
          <Icon name="undo" />
          {labels.undo}
        </button>
        <button type="button" onClick={game.restart}>
          {labels.restart}
        </button>
        {player && (
          <select
            aria-label={labels.side}
            value={game.side}
            onChange={(event) => game.setSide(event.currentTarget.value as Player)}
          >
            {Object.entries(labels.sides).map(([side, name]) => (
              <option value={side}>{name}</option>
            ))}
          </select>
        )}
      </div>
      {refusal && <Written reply={refusal} />}
      <Scroller label={labels.position} class="play">
        <Board position={position} hinted={advice?.choice} onMove={onMove} />
        <div class="choices">
          {advice && <p class="advice">{labels.advice(moves[advice.choice ?? -1]?.name, advice.reason)}</p>}
          {moves.length > 0 && <h3>{labels.moves}</h3>}
          <div class="moves">
            {moves.map(({ name }, choice) => (
              <button
                type="button"
                class={choice === advice?.choice ? "hinted" : ""}
                aria-disabled={!onMove}
                onClick={() => onMove?.(choice)}
              >
                {name}
              </button>
            ))}
          </div>
          {made.length > 0 && <h3>{labels.made}</h3>}
          <ol class="made" reversed>
            {made.toReversed().map(({ name, player, reason }) => (
              <li>
                {player && `${PLAYERS[player]}: `}
                <code>{name}</code> <span class="by">{reason}</span>
              </li>
            ))}
          </ol>
        </div>
      </Scroller>
    </>
  );
}

interface BoardProps {
  position: Position;
  hinted?: number | null;
  onMove?(choice: number): void;
}

function Board({ position: { drawing, moves }, hinted, onMove }: BoardProps) {
  const rows = boardOf(
    drawing,
    moves.map((move) => move.drawing),
  );
  const columns = Math.max(...rows.map((row) => row.length));
  return (
    <pre class="board" style={{ "--columns": columns, "--rows": rows.length }}>
      {rows.map((row) => [
        ...row.map(({ text, move }) =>
          move === undefined || !onMove ? (
            shown(text)
          ) : (
            // The list of moves has the same choices, and takes the keyboard.
            <button
              type="button"
              tabIndex={-1}
              class={move === hinted ? "hinted" : ""}
              title={moves[move]?.name}
              onClick={() => onMove(move)}
            >
              {shown(text)}
            </button>
          ),
        ),
        "\n",
      ])}
    </pre>
  );
}

/** By custom a full stop is an empty square. */
const shown = (text: string) => (text === "." ? <span class="by">·</span> : text);
