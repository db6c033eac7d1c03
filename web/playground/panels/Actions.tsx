import { Icon } from "../../viewer/common/Icon";
import type { Kind } from "../../viewer/data";
import type { Action } from "../engine/commands";
import type { Runner } from "../engine/runner";
import { useLabels } from "../words";

interface Props {
  runner: Runner;
  kind?: Kind;
  onPerform(action: Action): void;
}

/** Run, which is Stop while a command runs, and the other commands. */
export function Actions({ runner: { status, result, stop }, kind, onPerform }: Props) {
  const labels = useLabels();
  const isIdle = status === "idle";
  const isPlayable = kind === "game" || kind === "path" || kind === "policy";
  return (
    <nav class="actions" aria-label={labels.commands}>
      <button
        type="button"
        class={isIdle ? "primary run" : "primary stop"}
        title={isIdle ? "Ctrl+Enter" : undefined}
        onClick={isIdle ? () => onPerform("run") : stop}
      >
        <Icon name={isIdle ? "play" : "stop"} />
        {isIdle ? labels.actions.run : status === "running" ? labels.stop : labels.stopNow}
      </button>
      {(["compare", "check", "draw", "play"] as const).map((action) => (
        <button
          type="button"
          name={action}
          title={labels.hints[action]}
          aria-current={result?.action === action}
          disabled={action === "play" && !isPlayable}
          onClick={() => onPerform(action)}
        >
          {labels.actions[action]}
        </button>
      ))}
    </nav>
  );
}
