/** A value that changes as a search goes on. Time is the position of an event. */
export class Timeline<Value> {
  private readonly changes: [time: number, value: Value][] = [];

  /** Changes must come in order of time. */
  set(time: number, value: Value) {
    this.changes.push([time, value]);
  }

  at(time: number): Value | undefined {
    return this.changes.findLast(([since]) => since <= time)?.[1];
  }

  get latest(): Value | undefined {
    return this.changes.at(-1)?.[1];
  }
}
