// What passes between the page and its worker, and what `src/cli/embedded` writes.

import type { Kind, Player } from "../../viewer/data";

export interface Command {
  method: "execute" | "outline" | "play";
  arguments: string[];
  files: Record<string, Uint8Array>;
  /** For `play`: the moves made so far, and whether the engine's choice of the next is wanted. */
  turn?: { moves: number[]; wantsAdvice: boolean };
}

export interface Request extends Command {
  module: WebAssembly.Module;
  /** The address of a blob, which the page revokes to ask for a stop. */
  lifeline: string;
  /** It stops by itself after so many. */
  seconds: number;
}

export interface Streams {
  code: number;
  out: string;
  err: string;
  /** How many seconds it had run, if it was stopped. */
  stoppedAfter?: number;
}

/** Why a command gave no result. */
export type Failure = "stopped" | "stack" | "crash" | "unloaded";

export type Reply = Streams | { failure: Failure };

/** Lines and columns count characters from 1. */
export interface Range {
  file: string;
  from: [line: number, column: number];
  to: [line: number, column: number];
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  help: string | null;
  range: Range | null;
  fix: { range: Range | null; text: string } | null;
}

export interface Option {
  flag: string;
  isSwitch: boolean;
  values: string[];
}

export interface Problem {
  kind: Kind;
  strategies: { name: string; options: string[] }[];
  heuristics: string[];
}

export interface Outline {
  params: { name: string; default: string | null }[];
  /** There is none while the file has errors. */
  problem: Problem | null;
  diagnostics: Diagnostic[];
  options: Option[];
}

export interface Position {
  drawing: string;
  /** A puzzle has none. */
  player: Player | null;
  moves: { name: string; drawing: string }[];
  ending: string | null;
  advice: { choice: number | null; reason: string } | null;
}
