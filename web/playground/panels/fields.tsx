import type { ComponentChildren } from "preact";
import type { Option } from "../engine/protocol";
import { useLabels } from "../words";

/** These are always in view, and always lists. */
export const PROMINENT = ["--strategy", "--heuristic", "--convention"];

interface ControlProps {
  option: Option;
  value?: string | boolean;
  /** What it is called to give no value. */
  unset: string;
  isDisabled: boolean;
  onChange(value: string | boolean): void;
}

export function Control({ option: { flag, isSwitch, values }, value, unset, isDisabled, onChange }: ControlProps) {
  const labels = useLabels();
  const label = labels.options[flag as keyof typeof labels.options] ?? flag;
  if (isSwitch) {
    return (
      <label class="switch" title={flag}>
        <input
          type="checkbox"
          name={flag}
          checked={value === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
        {label}
      </label>
    );
  }
  const text = typeof value === "string" ? value : "";
  return (
    <Field label={label} title={flag}>
      {values.length === 0 && !PROMINENT.includes(flag) ? (
        <TextInput name={flag} value={text} placeholder={unset} onChange={onChange} />
      ) : (
        <select
          name={flag}
          value={text}
          disabled={isDisabled}
          onChange={(event) => onChange(event.currentTarget.value)}
        >
          <option value="">{unset}</option>
          {values.map((value) => (
            <option value={value}>{value}</option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Field({
  label,
  title,
  children,
}: {
  label: ComponentChildren;
  title?: string;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: The children are the control.
    <label class="field" title={title}>
      <span>{label}</span>
      {children}
    </label>
  );
}

interface InputProps {
  name: string;
  value?: string;
  placeholder: string;
  list?: string;
  onChange(text: string): void;
}

export function TextInput({ value = "", onChange, ...attributes }: InputProps) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;
  return (
    <input
      type="text"
      value={value}
      {...plain}
      {...attributes}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
