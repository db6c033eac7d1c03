import { XzReadableStream } from "xz-decompress";
import type { Command, Reply, Request } from "./protocol";

/** How long a command that was asked to stop may take to report what it has. */
const GRACE = 5000;
/** A command that was to stop by itself and has not is ended after this much longer. */
const OVERRUN = 60_000;

/** Static hosts compress with gzip at best, which would leave the module a third larger than xz does. */
const compiled = fetch("spacec.wasm.xz").then(async ({ body }) => {
  const bytes = await new Response(new XzReadableStream(body ?? new Blob().stream())).arrayBuffer();
  return WebAssembly.compile(bytes);
});
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

/** One command, in a worker of its own. Ending the worker always ends the command, and frees all its memory. */
export class Job {
  readonly reply: Promise<Reply>;
  private isStopping = false;
  private readonly worker = new Worker(script);
  private readonly lifeline = URL.createObjectURL(new Blob(["."], { type: "text/plain" }));
  private finish: (reply: Reply) => void = () => {};

  /** With a number of `seconds`, it stops by itself after them. */
  constructor(command: Command, seconds = Infinity) {
    this.reply = new Promise<Reply>((resolve) => {
      this.finish = resolve;
    }).finally(() => {
      this.worker.terminate();
      URL.revokeObjectURL(this.lifeline);
    });
    this.worker.onmessage = ({ data }) => this.finish(data);
    this.worker.onerror = () => this.finish({ failure: "crash" });
    compiled.then(
      (module) => this.begin({ ...command, module, lifeline: this.lifeline, seconds }),
      () => this.finish({ failure: "unloaded" }),
    );
  }

  /** As with Ctrl-C, the first call asks for what has been found, and the second does not wait. */
  stop() {
    if (this.isStopping) return this.abandon();
    this.isStopping = true;
    URL.revokeObjectURL(this.lifeline);
    setTimeout(() => this.abandon(), GRACE);
  }

  abandon() {
    this.finish({ failure: "stopped" });
  }

  private begin(request: Request) {
    this.worker.postMessage(request);
    if (request.seconds < Infinity) setTimeout(() => this.abandon(), 1000 * request.seconds + OVERRUN);
  }
}
