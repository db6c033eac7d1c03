import { useEffect, useState } from "preact/hooks";
import type { Player } from "../../viewer/data";
import { withArguments } from "../engine/commands";
import { Job } from "../engine/job";
import type { Command, Position, Reply } from "../engine/protocol";
import type { Runner } from "../engine/runner";

export interface Made {
  choice: number;
  name: string;
  player: Player | null;
  /** Why the engine made it, if it did. */
  reason?: string;
}

const newSeed = () => Math.floor(Math.random() * 2 ** 32);

/** A game or a puzzle in play. The library keeps nothing between moves, so each question gives it all of them. */
export function useGame(command: Command, attend: Runner["attend"]) {
  const [seed, setSeed] = useState(newSeed);
  const [made, setMade] = useState<Made[]>([]);
  const [side, setSide] = useState<Player | "both">();
  const [shown, setShown] = useState<{ made: Made[]; position: Position }>();
  const [refusal, setRefusal] = useState<Reply>();
  const position = shown?.position;
  const isEngines = (player: Player | null) =>
    player !== null && side !== undefined && side !== "both" && side !== player;
  const isSettled = shown?.made === made;
  const isEnginesTurn = isSettled && position?.ending === null && isEngines(position.player);

  async function ask(wantsAdvice: boolean): Promise<Position | undefined> {
    const turn = { moves: made.map((move) => move.choice), wantsAdvice };
    const reply = await attend(new Job({ ...withArguments(command, `--seed=${seed}`), method: "play", turn }));
    const isAnswer = reply && "code" in reply && reply.code === 0;
    setRefusal(isAnswer ? undefined : reply);
    return isAnswer ? JSON.parse(reply.out) : undefined;
  }
  async function show(wantsAdvice: boolean) {
    const next = await ask(wantsAdvice);
    if (!next) return;
    setShown({ made, position: next });
    setSide((side) => side ?? next.player ?? "both");
  }
  function make(choice: number, reason?: string) {
    const name = position?.moves[choice]?.name ?? "";
    if (isSettled) setMade([...made, { choice, name, player: position?.player ?? null, reason }]);
  }

  useEffect(() => void show(false), [made]);
  useEffect(() => {
    if (!isEnginesTurn) return;
    // If the time was too short for any search, the engine makes the first move in the list.
    if (position.advice) make(position.advice.choice ?? 0, position.advice.reason);
    else show(true);
  }, [isEnginesTurn, position]);

  const lastOwn = made.findLastIndex((move) => !isEngines(move.player));
  return {
    position,
    made,
    refusal,
    side,
    setSide,
    isEnginesTurn,
    isReadersTurn: isSettled && !isEnginesTurn && position?.ending === null,
    make,
    hint: () => show(true),
    undo: lastOwn < 0 ? undefined : () => setMade(made.slice(0, lastOwn)),
    restart() {
      setSeed(newSeed());
      setMade([]);
    },
  };
}
