import { useEffect, useState } from "preact/hooks";
import { useShortcuts } from "../common/hooks";
import { IconButton } from "../common/IconButton";
import { useWords } from "../words";

const PACES = [1, 2, 5, 15, 60];

interface Props {
  position: number;
  last: number;
  onMove(position: number): void;
}

/** The buttons, the slider and the keys that move through the steps. */
export function Transport({ position, last, onMove }: Props) {
  const words = useWords();
  const [isPlaying, setPlaying] = useState(false);
  const [pace, setPace] = useState(2);
  useEffect(() => {
    if (!isPlaying) return;
    if (position === last) return setPlaying(false);
    const timer = setTimeout(() => onMove(position + 1), 1000 / pace);
    return () => clearTimeout(timer);
  }, [isPlaying, position, last, pace, onMove]);

  const goTo = (target: number) => () => {
    setPlaying(false);
    onMove(Math.min(Math.max(target, 0), last));
  };
  const togglePlaying = () => {
    if (!isPlaying && position === last) onMove(0);
    setPlaying(!isPlaying);
  };
  const keys = { Home: goTo(0), ArrowLeft: goTo(position - 1), ArrowRight: goTo(position + 1), End: goTo(last) };
  useShortcuts({ ...keys, " ": togglePlaying });

  const counter = position === last ? words.answer : words.stepOf(position + 1, last);
  return (
    <>
      <div class="buttons">
        <IconButton icon="first" label={words.first} keys="Home" isIdle={position === 0} onClick={keys.Home} />
        <IconButton icon="back" label={words.back} keys="←" isIdle={position === 0} onClick={keys.ArrowLeft} />
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? words.pause : words.play}
          keys="Space"
          isPrimary
          onClick={togglePlaying}
        />
        <IconButton icon="next" label={words.next} keys="→" isIdle={position === last} onClick={keys.ArrowRight} />
        <IconButton icon="last" label={words.last} keys="End" isIdle={position === last} onClick={keys.End} />
      </div>
      <input
        type="range"
        max={last}
        value={position}
        aria-label={words.facts.step}
        aria-valuetext={counter}
        onInput={(event) => goTo(event.currentTarget.valueAsNumber)()}
      />
      <span class="counter">{counter}</span>
      <select
        aria-label={words.pace}
        title={words.pace}
        value={pace}
        onChange={(event) => setPace(Number(event.currentTarget.value))}
      >
        {PACES.map((pace) => (
          <option value={pace}>{words.perSecond(pace)}</option>
        ))}
      </select>
    </>
  );
}
