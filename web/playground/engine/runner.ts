import { useRef, useState } from "preact/hooks";
import { dataIn, type Page, readPage } from "../../viewer/data";
import type { Language } from "../../viewer/words";
import { pruned, type Work } from "../work/work";
import { type Action, commandFor, withArguments } from "./commands";
import { Job } from "./job";
import { outlineIn, outlineJob } from "./outline";
import type { Command, Reply } from "./protocol";

/** What starts without being asked for, such as the problem of a link, stops after this many seconds. */
export const SECONDS_UNASKED = 3;

export interface Result {
  /** Counts the results. */
  serial: number;
  action: Action;
  work: Work;
  command: Command;
  reply?: Reply;
  page?: Page;
  isUnasked?: boolean;
}

/** Runs one command at a time for the reader, and keeps the last result. */
export function useRunner(language: Language) {
  const current = useRef<Job>(undefined);
  const serial = useRef(0);
  const [status, setStatus] = useState<"idle" | "running" | "stopping">("idle");
  const [result, setResult] = useState<Result>();

  /** Gives nothing if another job has taken the place of this one. */
  async function attend(job: Job): Promise<Reply | undefined> {
    current.current?.abandon();
    current.current = job;
    setStatus("running");
    const reply = await job.reply;
    if (current.current !== job) return undefined;
    setStatus("idle");
    return reply;
  }

  async function perform(action: Action, whole: Work, isUnasked = false) {
    const outlined = await attend(outlineJob(whole, language, isUnasked));
    if (!outlined) return;
    const outline = outlineIn(outlined);
    const work = pruned(whole, outline);
    const command = commandFor(action, work, language, outline?.problem);
    const begun = { serial: ++serial.current, action, work: whole, command, isUnasked };
    if (!outline) return setResult({ ...begun, reply: outlined });
    if (action === "play") return setResult(begun);
    const isPage = action === "run" || action === "compare";
    const job = new Job(
      isPage ? withArguments(command, "--format=html") : command,
      isUnasked ? SECONDS_UNASKED : undefined,
    );
    const reply = await attend(job);
    const out = reply && "out" in reply ? reply.out : "";
    const page = !out
      ? undefined
      : isPage
        ? await readPage(dataIn(out))
        : action === "draw"
          ? figureOf(work, out)
          : undefined;
    if (reply && current.current === job) setResult({ ...begun, reply, page });
  }

  function stop() {
    setStatus((status) => (status === "idle" ? status : "stopping"));
    current.current?.stop();
  }

  return { status, result, perform, attend, stop, clear: () => setResult(undefined) };
}

export const stoppedAfter = ({ reply }: Result) => (reply && "out" in reply ? reply.stoppedAfter : undefined);

const figureOf = ({ name }: Work, svg: string): Page => ({ type: "figure", problem: name, svg });

export type Runner = ReturnType<typeof useRunner>;
