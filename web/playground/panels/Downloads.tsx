import { type Action, withArguments } from "../engine/commands";
import { Job } from "../engine/job";
import { type Result, type Runner, stoppedAfter } from "../engine/runner";
import { type Labels, type Notice, useLabels } from "../words";
import { stemOf } from "../work/examples";
import { download } from "../work/files";
import type { Work } from "../work/work";
import { Dialog } from "./Dialog";

/** The extensions in which each part of a result can be had. The command takes them as names of formats. */
const OFFERS: Partial<Record<Action, Partial<Record<keyof Labels["downloads"], string[]>>>> = {
  run: { table: ["csv", "md", "tex"], picture: ["svg", "dot"], page: ["html"], result: ["json"] },
  compare: { table: ["csv", "md", "tex"], page: ["html"], result: ["json"] },
  draw: { picture: ["svg", "dot"] },
};

interface Props {
  work: Work;
  runner: Runner;
  notify(notice: Notice): void;
  onClose(): void;
}

export function Downloads({ work, runner, notify, onClose }: Props) {
  const labels = useLabels();
  const { result } = runner;
  const offers = Object.entries((result?.page && OFFERS[result.action]) ?? {});

  /** Only the page is at hand; for any other format the command runs again, and no longer than it did. */
  const save = async (result: Result, extension: string) => {
    const { action, command, reply: shown } = result;
    onClose();
    const more = [`--format=${extension}`, ...(action === "run" && extension !== "json" ? ["--trace"] : [])];
    const reply =
      extension === "html"
        ? shown
        : await runner.attend(new Job(withArguments(command, ...more), stoppedAfter(result)));
    if (reply && "out" in reply && reply.out) download(`${stemOf(work.name)}-${action}.${extension}`, reply.out);
    else if (reply) notify("noDownload");
  };
  return (
    <Dialog title={labels.download} onClose={onClose}>
      {offers.map(([part, extensions]) => (
        <div class="row">
          <span>{labels.downloads[part as keyof Labels["downloads"]]}</span>
          {extensions.map((extension) => (
            <button type="button" onClick={() => result && save(result, extension)}>
              .{extension}
            </button>
          ))}
        </div>
      ))}
      <div class="row">
        <span>{labels.problem}</span>
        <button type="button" onClick={() => download(work.name, work.text)}>
          {work.name}
        </button>
      </div>
    </Dialog>
  );
}
