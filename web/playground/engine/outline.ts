import { useEffect, useState } from "preact/hooks";
import type { Language } from "../../viewer/words";
import type { Work } from "../work/work";
import { commandFor } from "./commands";
import { Job } from "./job";
import type { Outline, Reply } from "./protocol";

const PAUSE_IN_TYPING = 250;
/** A file's constants may take any time to work out. */
const SECONDS_TO_OUTLINE = 3;

export function outlineJob(work: Work, language: Language, isBounded = true): Job {
  return new Job(
    { ...commandFor("run", work, language), method: "outline" },
    isBounded ? SECONDS_TO_OUTLINE : undefined,
  );
}

export const outlineIn = (reply: Reply): Outline | undefined =>
  "code" in reply && reply.code === 0 ? JSON.parse(reply.out) : undefined;

export interface Outlined extends Outline {
  /** What it is the outline of. */
  work: Work;
}

/** The outline of the work as it is edited. While the text has errors, the choices stay those of the last good one. */
export function useOutline(work: Work, language: Language): Outlined | undefined {
  const [outline, setOutline] = useState<Outlined>();
  const isFirst = outline?.work.id !== work.id;
  useEffect(() => {
    let job: Job | undefined;
    const update = async () => {
      job = outlineJob(work, language);
      const next = outlineIn(await job.reply);
      if (!next) return;
      setOutline((old) => ({
        ...next,
        work,
        problem: next.problem ?? (old?.work.id === work.id ? old.problem : null),
      }));
    };
    const timer = setTimeout(update, isFirst ? 0 : PAUSE_IN_TYPING);
    return () => {
      clearTimeout(timer);
      job?.abandon();
    };
  }, [work, language]);
  return isFirst ? undefined : outline;
}
