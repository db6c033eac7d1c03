import { PROBLEM_FLAGS, RUN_FLAGS, strategyFlags } from "../engine/commands";
import type { Outline } from "../engine/protocol";
import { useLabels } from "../words";
import { pruned, type Work } from "../work/work";
import { Control, Field, PROMINENT, TextInput } from "./fields";

interface Props {
  work: Work;
  outline?: Outline;
  onChange(fields: Partial<Work>): void;
}

/** The controls for what the command line would say. The library says which there are. */
export function Settings({ work, outline, onChange }: Props) {
  const labels = useLabels();
  const { options } = pruned(work, outline);
  const own = strategyFlags({ ...work, options }, outline?.problem);
  const described = (flag: string) => outline?.options.find((option) => option.flag === flag);
  const control = (
    flag: string,
    values = described(flag)?.values ?? [],
    unset = labels.byDefault,
    isDisabled = false,
  ) => (
    <Control
      option={{ flag, values, isSwitch: described(flag)?.isSwitch ?? false }}
      value={isDisabled ? "" : options[flag]}
      unset={unset}
      isDisabled={isDisabled}
      onChange={(value) => onChange({ options: { ...options, [flag]: value } })}
    />
  );
  const chosen = String(options["--strategy"] || "auto");
  const strategies = outline?.problem?.strategies.map(({ name }) => name) ?? [chosen];
  const heuristics = outline?.problem?.heuristics ?? ["none"];
  const isInformed = own.includes("--heuristic");
  const usualHeuristic = isInformed
    ? (heuristics.find((name) => !["derived", "none"].includes(name)) ?? labels.byDefault)
    : "—";
  const others = [...PROBLEM_FLAGS, ...RUN_FLAGS];
  const settings = own.filter((flag) => !PROMINENT.includes(flag));
  const given = [...settings, ...others].filter((flag) => options[flag]).length;
  return (
    <div class="settings">
      <div class="fields prominent">
        {control(
          "--strategy",
          strategies.filter((name) => name !== "auto"),
          "auto",
        )}
        {control(
          "--heuristic",
          heuristics.filter((name) => name !== usualHeuristic),
          usualHeuristic,
          !isInformed,
        )}
        {control("--convention", undefined, labels.none)}
      </div>
      {outline && outline.params.length > 0 && (
        <div class="fields params">
          {outline.params.map(({ name, default: value }) => (
            <Field label={<code>{name}</code>}>
              <TextInput
                name={name}
                value={work.params[name]}
                placeholder={value ?? ""}
                list="param-files"
                onChange={(text) => onChange({ params: { ...work.params, [name]: text } })}
              />
            </Field>
          ))}
          <datalist id="param-files">
            {Object.keys(work.files).map((name) => (
              <option value={`@${name}`} />
            ))}
          </datalist>
        </div>
      )}
      <details>
        <summary>
          {labels.moreOptions} {given > 0 && <span class="chip">{given}</span>}
        </summary>
        <div class="fields">{[...settings, ...others].map((flag) => control(flag))}</div>
      </details>
    </div>
  );
}
