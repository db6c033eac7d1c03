import { useRef } from "preact/hooks";
import { Icon } from "../../viewer/common/Icon";
import { IconButton } from "../../viewer/common/IconButton";
import { useLabels } from "../words";
import type { Work } from "../work/work";

interface Props {
  work: Work;
  onAdd(files: File[]): void;
  onChange(fields: Partial<Work>): void;
  /** Only a problem that the reader has edited can be deleted. */
  onDelete?(): void;
}

/** The names of the problem and of its data files. */
export function FileBar({ work, onAdd, onChange, onDelete }: Props) {
  const labels = useLabels();
  const chooser = useRef<HTMLInputElement>(null);
  const remove = (name: string) =>
    onChange({ files: Object.fromEntries(Object.entries(work.files).filter(([other]) => other !== name)) });
  const take = (input: HTMLInputElement) => {
    onAdd([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <div class="files">
      <h2>{work.name}</h2>
      {Object.keys(work.files).map((name) => (
        <span class="chip">
          {name}
          <IconButton icon="close" label={labels.removeFile(name)} onClick={() => remove(name)} />
        </span>
      ))}
      <button type="button" class="quiet" title={labels.addFileHint} onClick={() => chooser.current?.click()}>
        <Icon name="file" />
        {labels.addFile}
      </button>
      {onDelete && <IconButton icon="bin" label={labels.deleteProblem} onClick={onDelete} />}
      <input type="file" multiple hidden ref={chooser} onChange={(event) => take(event.currentTarget)} />
    </div>
  );
}
