import { clsx } from "clsx";
import { partition } from "es-toolkit";
import { type KeyboardEvent, type ReactNode, type Ref, useId, useState } from "react";
import { matchNames, plainlyMeans } from "~/domain/modes/match-names";
import { nameKey } from "~/domain/names";
import type { ModeChoice } from "~/services/modes/mode-pages";
import { useDraft } from "../saving/use-draft";

const MATCHES_OFFERED = 6;

interface Option {
  name: string;
  label: string;
  hint: string;
}

interface ModeFieldProps {
  ref?: Ref<HTMLInputElement>;
  /** The name of its draft. */
  draft: string;
  choices: ModeChoice[];
  placeholder: string;
  /** The typed name stays until this says that it was taken. */
  onPick: (name: string) => Promise<boolean> | true;
  /** A key pressed while nothing is typed. */
  onEmptyKey?: (event: KeyboardEvent<HTMLInputElement>) => void;
}

/** Type to find a mode or to name a new one. Similar names are offered, so that none is made twice, but Enter never takes one unasked. */
export function ModeField({
  ref,
  draft,
  choices,
  placeholder,
  onPick,
  onEmptyKey,
}: ModeFieldProps): ReactNode {
  const listId = useId();
  const [typed = "", setTyped] = useDraft<string>(draft);
  const [active, setActive] = useState(0);
  const name = typed.trim();
  const matches = name ? matchNames(name, choices).slice(0, MATCHES_OFFERED) : [];
  const exists = matches.some((mode) =>
    [mode.name, ...mode.aliases].some((known) => nameKey(known) === nameKey(name)),
  );
  const [meant, similar] = partition(matches, (mode) => plainlyMeans(name, mode));
  const offer = (mode: ModeChoice): Option => ({ name: mode.name, label: mode.name, hint: mode.definition });
  const options = [
    ...meant.map(offer),
    ...(name && !exists ? [{ name, label: `Create “${name}”`, hint: "" }] : []),
    ...similar.map(offer),
  ];

  function type(text: string): void {
    setTyped(text || undefined);
    setActive(0);
  }

  function pick(index: number): void {
    const picked = options[index] && onPick(options[index].name);
    if (picked === true) type("");
    else void picked?.then((taken) => taken && type(""));
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (options.length === 0) return onEmptyKey?.(event);
    // The list opens upwards with the best match nearest the field, so either arrow leaves it for the next.
    if (event.key === "ArrowUp") setActive((active + 1) % options.length);
    else if (event.key === "ArrowDown") setActive((active + options.length - 1) % options.length);
    else if (event.key === "Enter") pick(active);
    else if (event.key === "Escape") type("");
    else return;
    event.preventDefault();
  }

  return (
    <div className="relative w-64 max-w-full max-sm:flex-1 max-sm:basis-40">
      <input
        ref={ref}
        role="combobox"
        aria-label="Failure mode"
        aria-expanded={options.length > 0}
        aria-controls={listId}
        aria-activedescendant={options.length > 0 ? `${listId}-${active}` : undefined}
        autoComplete="off"
        dir="auto"
        maxLength={200}
        className="input w-full"
        placeholder={placeholder}
        value={typed}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div
        id={listId}
        role="listbox"
        aria-label="Failure modes"
        hidden={options.length === 0}
        className="panel absolute bottom-full z-20 mb-1 flex w-96 max-w-[80vw] flex-col-reverse overflow-hidden shadow-lg"
      >
        {options.map(({ label, hint }, index) => (
          <div
            key={label}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            className={clsx(
              "cursor-pointer border-l-2 px-3 py-1.5",
              index === active ? "border-accent bg-accent-soft" : "border-transparent",
            )}
            // On mouse down, so that the field keeps the focus.
            onMouseDown={(event) => {
              event.preventDefault();
              pick(index);
            }}
          >
            <bdi className="wrap-anywhere">{label}</bdi>
            {hint && <p className="truncate text-xs text-muted">{hint}</p>}
          </div>
        ))}
      </div>
    </div>
  );
}
