import { useContext } from "preact/hooks";
import { LanguageContext } from "../../viewer/words";
import { useLabels } from "../words";
import { EXAMPLES, example, folderOf, stemOf } from "../work/examples";
import { type Draft, loadDraft } from "../work/storage";
import { newWork, type Work } from "../work/work";

interface Props {
  work: Work;
  drafts: Draft[];
  onOpen(work: Work): void;
}

/** The reader's own problems, and the examples. */
export function ProblemMenu({ work, drafts, onOpen }: Props) {
  const labels = useLabels();
  const language = useContext(LanguageContext);
  const titles: Record<string, string> = labels.examples;
  const groups: Record<string, string> = labels.groups;
  // Those with a title come in the order of the titles, which begins with the simplest.
  const rank = (path: string) => Object.keys(titles).indexOf(stemOf(path)) >>> 0;
  const paths = EXAMPLES.toSorted((a, b) => rank(a) - rank(b));
  const isDraft = drafts.some(({ id }) => id === work.id);
  const shown = isDraft ? work.id : (paths.find((path) => EXAMPLE_FILES[path] === work.text) ?? "");
  const open = (value: string) => {
    const opened =
      value === "new" ? newWork({ text: labels.starter }) : paths.includes(value) ? example(value) : loadDraft(value);
    if (opened) onOpen(opened);
  };
  const when = (time: number) => new Date(time).toLocaleString(language, { dateStyle: "short", timeStyle: "short" });
  return (
    <select
      class="problems"
      aria-label={labels.problems}
      value={shown}
      onChange={(event) => open(event.currentTarget.value)}
    >
      {shown === "" && <option value="">{work.name}</option>}
      <option value="new">{labels.newProblem}</option>
      {drafts.length > 0 && (
        <optgroup label={labels.yourProblems}>
          {drafts.map(({ id, name, time }) => (
            <option value={id}>{`${name} · ${when(time)}`}</option>
          ))}
        </optgroup>
      )}
      {[...new Set(paths.map(folderOf))].map((folder) => (
        <optgroup label={groups[folder] ?? folder}>
          {paths
            .filter((path) => folderOf(path) === folder)
            .map((path) => (
              <option value={path}>{titles[stemOf(path)] ?? stemOf(path)}</option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
