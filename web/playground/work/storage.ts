// What the browser keeps. Each edited problem has its own entry, so opening another one loses nothing.

import { decoded, encoded, type Work } from "./work";

const PREFIX = "spacec:";
const DRAFT = `${PREFIX}draft:`;
/** Browsers keep about five million characters for a site. */
const LARGEST_FILES = 1 << 20;

export interface Draft {
  id: string;
  name: string;
  time: number;
}

/** Storage may be forbidden, or full. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const recall = (name: string) => attempt(() => localStorage.getItem(PREFIX + name)) ?? undefined;

/** Says whether it could. */
export const remember = (name: string, value: string) =>
  attempt(() => localStorage.setItem(PREFIX + name, value) ?? true) ?? false;

/** Says how much of the work could be kept. One that is not edited is kept only until another is opened. */
export function save(work: Work, isEdited: boolean): "all" | "text" | "nothing" {
  const entry = isEdited ? `work:${work.id}` : "opened";
  const size = Object.values(work.files).reduce((sum, bytes) => sum + bytes.length, 0);
  const isWhole = size <= LARGEST_FILES && remember(entry, encoded(work));
  if (!isWhole && !remember(entry, encoded({ ...work, files: {} }))) return "nothing";
  if (isEdited) remember(`draft:${work.id}`, JSON.stringify({ id: work.id, name: work.name, time: Date.now() }));
  remember("last", isEdited ? work.id : "");
  return isWhole ? "all" : "text";
}

/** The newest first. */
export function drafts(): Draft[] {
  const entries = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(DRAFT))) ?? [];
  const found = entries.flatMap((key) => attempt((): Draft => JSON.parse(localStorage[key])) ?? []);
  return found.sort((a, b) => b.time - a.time);
}

export const loadDraft = (id: string) => attempt((): Work => ({ ...decoded(recall(`work:${id}`) ?? ""), id }));

export function deleteDraft(id: string) {
  for (const entry of ["work", "draft"]) attempt(() => localStorage.removeItem(`${PREFIX}${entry}:${id}`));
}

export const loadLast = () => loadDraft(recall("last") ?? "") ?? attempt(() => decoded(recall("opened") ?? ""));
