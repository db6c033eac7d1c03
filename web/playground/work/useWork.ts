import { useEffect, useState } from "preact/hooks";
import type { Language } from "../../viewer/words";
import type { Notice } from "../words";
import { example } from "./examples";
import { LARGEST_FILE_MIB, withFiles } from "./files";
import { hasWork, workIn } from "./link";
import { drafts, loadLast, save } from "./storage";
import type { Work } from "./work";

export const firstExample = (language: Language) =>
  example(language === "vi" ? "paths/ban_do.space" : "paths/romania.space");

/** The work in hand. Every change is saved at once. */
export function useWork(language: Language, notify: (notice: Notice) => void) {
  const [work, setWork] = useState<Work>();

  const keep = (next: Work, isEdited: boolean) => {
    const kept = save(next, isEdited || drafts().some((draft) => draft.id === next.id));
    if (kept === "nothing" && isEdited) notify("notSaved");
    setWork(next);
    return kept;
  };
  const open = (next: Work) => void keep(next, false);

  const followLink = async () => {
    const linked = hasWork(location.hash) ? await workIn(location.hash) : null;
    if (linked === undefined) notify("badLink");
    // A reload must bring back the edits, and not the link's text again.
    history.replaceState(null, "", location.pathname + location.search);
    return linked;
  };
  useEffect(() => {
    followLink().then((linked) => open(linked ?? loadLast() ?? firstExample(language)));
    window.onhashchange = () => followLink().then((linked) => linked && open(linked));
  }, []);

  const addFiles = async (files: File[]) => {
    if (!work) return;
    if (files.some((file) => file.size > LARGEST_FILE_MIB << 20)) return notify("fileTooLarge");
    const next = await withFiles(work, files).catch(() => notify("fileUnreadable"));
    if (next && keep(next, true) === "text") notify("filesNotSaved");
  };
  /** Trying another strategy on an example does not make it the reader's own problem; changing its text does. */
  const change = (fields: Partial<Work>) => void (work && keep({ ...work, ...fields }, "text" in fields));
  return { work, open, change, addFiles };
}
