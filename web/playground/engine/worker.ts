// Runs one command, away from the page.

import { Folder, initSync } from "../../wasm/spacec";
import type { Reply, Request } from "./protocol";
import { StopWatch } from "./stopping";

self.onmessage = ({ data }: MessageEvent<Request>) => self.postMessage(replyTo(data));

function replyTo(request: Request): Reply {
  const watch = new StopWatch(request.lifeline, request.seconds);
  Object.assign(self, { isStopWanted: () => watch.poll() });
  try {
    return { ...JSON.parse(run(request)), stoppedAfter: watch.stoppedAfter };
  } catch (error) {
    return { failure: /stack|recursion/i.test(String(error)) ? "stack" : "crash" };
  }
}

function run({ module, method, arguments: line, files, turn }: Request): string {
  initSync({ module });
  const folder = new Folder();
  for (const [name, bytes] of Object.entries(files)) folder.add(name, bytes);
  if (method !== "play") return folder[method](line);
  return folder.play(line, Uint32Array.from(turn?.moves ?? []), turn?.wantsAdvice ?? false);
}
