const SECONDS_BETWEEN_LOOKS = 0.1;
/** The clock stops nothing that has done less work than this, so a small problem is solved however slow the device. */
const POLLS_OF_SMALL_WORK = 500;

/**
 * Tells a command when to stop. A busy worker gets no messages, and shared memory needs headers that a static host does
 * not send; but the worker can still see whether the page has revoked the address of a blob.
 */
export class StopWatch {
  stoppedAfter?: number;
  private readonly start = performance.now();
  private nextLook = SECONDS_BETWEEN_LOOKS;
  private polls = 0;

  constructor(
    private readonly lifeline: string,
    private readonly seconds: number,
  ) {}

  /** It is true only once, as a second interrupt would end the command without a report. */
  poll(): boolean {
    const elapsed = (performance.now() - this.start) / 1000;
    this.polls++;
    if (elapsed < this.nextLook || this.stoppedAfter !== undefined) return false;
    this.nextLook = elapsed + SECONDS_BETWEEN_LOOKS;
    const isDue = elapsed > this.seconds && this.polls > POLLS_OF_SMALL_WORK;
    if (isDue || !answers(this.lifeline)) this.stoppedAfter = elapsed;
    return this.stoppedAfter !== undefined;
  }
}

function answers(address: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}
