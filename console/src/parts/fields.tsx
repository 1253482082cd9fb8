import type { JSX, VNode } from "preact";
import { useId } from "preact/hooks";

type InputProps = Omit<JSX.InputHTMLAttributes<HTMLInputElement>, "label">;

export function Input({
  label,
  suggestions,
  ...input
}: InputProps & { label: string; suggestions?: [value: string, name?: string][] }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        list={suggestions && `${id}s`}
        autocomplete="off"
        spellcheck={false}
        {...input}
      />
      {suggestions && (
        <datalist id={`${id}s`}>
          {suggestions.map(([value, name]) => (
            <option value={value} label={name} />
          ))}
        </datalist>
      )}
    </div>
  );
}

export function Select(props: {
  label: string;
  /** A value, or a value and its words. */
  choices: (string | [string, string])[];
  name?: string;
  value?: string;
  defaultValue?: string;
  onPick?: (value: string) => void;
}): VNode {
  const { label, choices, name, value, defaultValue, onPick } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        name={name}
        value={value}
        onChange={(event) => onPick?.(event.currentTarget.value)}
      >
        {choices.map((choice) => {
          const [each, text] = typeof choice === "string" ? [choice, choice] : choice;
          return (
            <option value={each} selected={value === undefined ? each === defaultValue : undefined}>
              {text}
            </option>
          );
        })}
      </select>
    </div>
  );
}

export function Checkbox({ label, ...input }: InputProps & { label: string }): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" {...input} /> {label}
    </label>
  );
}

/** Keeps a form from navigating, and gives a way to read what is in it. */
export function submitted(
  event: JSX.TargetedSubmitEvent<HTMLFormElement>,
): (name: string) => string {
  event.preventDefault();
  const data = new FormData(event.currentTarget);
  return (name) => {
    const value = data.get(name);
    return typeof value === "string" ? value : "";
  };
}
