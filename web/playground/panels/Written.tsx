import { Scroller } from "../../viewer/common/Scroller";
import type { Reply } from "../engine/protocol";
import { useLabels } from "../words";

/** What a command wrote as text, or why it wrote nothing. */
export function Written({ reply }: { reply: Reply }) {
  const labels = useLabels();
  if ("failure" in reply)
    return (
      <p class="verdict" role="alert">
        {labels.failures[reply.failure]}
      </p>
    );
  const [verdict, ...findings] = reply.out.trim().split("\n");
  return (
    <>
      <p class={reply.code === 0 && !reply.err ? "verdict solved" : "verdict"} role="status">
        {verdict || (reply.code === 2 ? labels.cannotRun : labels.failures.stopped)}
      </p>
      <Scroller label={labels.result} class="written">
        {findings.map((finding) => (
          <p>{withCode(finding)}</p>
        ))}
        {reply.err && <pre>{reply.err.trim()}</pre>}
      </Scroller>
    </>
  );
}

/** The library puts the user's own words between backticks. */
export const withCode = (text: string) =>
  text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part));
