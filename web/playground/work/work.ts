// A problem with its settings: what is saved, and what a link carries.

import { fromBase64 } from "../../viewer/data";
import type { Outline } from "../engine/protocol";

export interface Work {
  /** Stays the same as the work is edited. */
  id: string;
  name: string;
  text: string;
  files: Record<string, Uint8Array>;
  params: Record<string, string>;
  /** By their flags, such as `--strategy`. */
  options: Record<string, string | boolean>;
  hidesFuture: boolean;
}

export function newWork(fields: Partial<Work>): Work {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const work = { name: "", text: "", files: {}, params: {}, options: {}, hidesFuture: false, ...fields, id };
  return { ...work, name: fileName(work.name), text: work.text.replace(/\r\n?/g, "\n") };
}

/** The name is an argument of the command, which must not take it for an option. */
function fileName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{M}\p{N}_. -]/gu, "").replace(/^[-. ]+/, "");
  return /^.{1,80}\.(space|pddl)$/i.test(plain) ? plain.replace(/\w+$/, (end) => end.toLowerCase()) : "problem.space";
}

/** Without the params and the choices that the text no longer offers, and that no control shows. */
export function pruned(work: Work, outline?: Outline): Work {
  if (!outline) return work;
  const { params, problem } = outline;
  const offers: Record<string, string[] | undefined> = {
    "--strategy": problem?.strategies.map(({ name }) => name),
    "--heuristic": problem?.heuristics,
  };
  const isOffered = ([flag, value]: [string, unknown]) => offers[flag]?.includes(String(value)) ?? true;
  return {
    ...work,
    params: Object.fromEntries(Object.entries(work.params).filter(([name]) => params.some((it) => it.name === name))),
    options: Object.fromEntries(Object.entries(work.options).filter(isOffered)),
  };
}

export const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

const mapValues = <A, B>(record: Record<string, A>, change: (value: A) => B) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));

export const encoded = ({ id: _, ...work }: Work) =>
  JSON.stringify({ ...work, files: mapValues(work.files, toBase64) });

/** The text may come from anyone, so each field is made to be of its type. It throws if there is no problem in it. */
export function decoded(json: string): Work {
  const { name, text, files, params, options, hidesFuture } = JSON.parse(json);
  if (typeof text !== "string") throw new TypeError("There is no text.");
  return newWork({
    name: String(name),
    text,
    files: mapValues({ ...files }, (bytes) => fromBase64(String(bytes))),
    params: mapValues({ ...params }, String),
    options: mapValues({ ...options }, (value) => (typeof value === "boolean" ? value : String(value))),
    hidesFuture: hidesFuture === true,
  });
}
