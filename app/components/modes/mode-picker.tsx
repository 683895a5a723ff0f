import { clsx } from "clsx";
import { type KeyboardEvent, type ReactNode, type RefObject } from "react";
import type { ModeChoice } from "~/services/modes/mode-pages";
import type { LabelParts } from "../review/use-own-label";
import { useKey } from "../ui/use-key";
import { ModeField } from "./mode-field";

const NUMBER_KEYS = 9;

interface ModePickerProps {
  field: RefObject<HTMLInputElement | null>;
  trialId: number;
  choices: ModeChoice[];
  /** Those that stand for a pattern which the trial is in. */
  suggested: string[];
  /** Modes given on this visit, which the server may not have known when the page loaded. */
  usedNames: string[];
  draft: LabelParts;
  /** The transcript's current step, which can be pinned as the first failing one. */
  currentStep: number | null;
  onChange: (changes: Partial<LabelParts>) => void;
  /** Enter with nothing typed: save and move on. */
  onDone: () => void;
}

/** Tags a failure without the mouse. */
export function ModePicker({
  field,
  trialId,
  choices,
  suggested,
  usedNames,
  draft,
  currentStep,
  onChange,
  onDone,
}: ModePickerProps): ReactNode {
  const known = new Set(choices.map(({ name }) => name));
  const added = [...new Set([...usedNames, ...draft.modes])].filter((name) => !known.has(name));
  const all = [...choices, ...added.map((name) => ({ name, definition: "", aliases: [] }))];
  // Numbers stay put during a visit, so that fingers can learn them. A mode made meanwhile takes the last.
  const numbered = [
    ...choices.slice(0, Math.max(0, NUMBER_KEYS - added.length)).map(({ name }) => name),
    ...added,
  ].slice(0, NUMBER_KEYS);

  function toggle(name: string): void {
    onChange({
      modes: draft.modes.includes(name)
        ? draft.modes.filter((mode) => mode !== name)
        : [...draft.modes, name],
    });
  }

  function onEmptyKey(event: KeyboardEvent<HTMLInputElement>): void {
    const name = /^[1-9]$/.test(event.key) ? numbered[Number(event.key) - 1] : undefined;
    if (event.repeat || event.key === "Enter") event.preventDefault();
    if (event.repeat) return;
    if (event.key === "Enter") onDone();
    else if (event.key === "Escape") event.currentTarget.blur();
    else if (event.key === "Backspace") onChange({ modes: draft.modes.slice(0, -1) });
    else if (name) {
      event.preventDefault();
      toggle(name);
    }
  }

  const pinning = currentStep !== null && currentStep !== draft.step;
  const pin = (): void => onChange({ step: pinning ? currentStep : null });
  useKey("s", pin);
  useKey("m", () => field.current?.focus());

  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <ModeField
        ref={field}
        draft={`trial ${trialId} mode`}
        choices={all}
        placeholder={all.length > 0 ? "Find or create a mode" : "Name a failure mode (optional)"}
        onPick={(name) => {
          onChange({ modes: [...new Set([...draft.modes, name])] });
          return true;
        }}
        onEmptyKey={onEmptyKey}
      />
      <div className="contents max-md:order-last max-md:flex max-md:max-h-17 max-md:w-full max-md:flex-wrap max-md:gap-1.5 max-md:overflow-y-auto empty:hidden!">
        {[...new Set([...suggested, ...numbered, ...draft.modes])].map((name) => (
          <ModeToggle
            key={name}
            name={name}
            number={numbered.indexOf(name) + 1}
            chosen={draft.modes.includes(name)}
            suggested={suggested.includes(name)}
            onToggle={() => toggle(name)}
          />
        ))}
      </div>
      <span className="ml-auto flex items-center gap-2 text-xs text-muted">
        {draft.step !== null && <span className="text-ink">First failing step: {draft.step}</span>}
        {(pinning || draft.step !== null) && (
          <button type="button" className="chip min-h-6 hover:text-ink" onClick={pin}>
            {pinning ? `Pin step ${currentStep}` : "Unpin"}{" "}
            <kbd aria-hidden className="max-sm:hidden">
              s
            </kbd>
          </button>
        )}
      </span>
    </div>
  );
}

function ModeToggle({
  name,
  number,
  chosen,
  suggested,
  onToggle,
}: {
  name: string;
  number: number;
  chosen: boolean;
  suggested: boolean;
  onToggle: () => void;
}): ReactNode {
  useKey(String(number), onToggle, { enabled: number > 0 });
  return (
    <button
      type="button"
      aria-pressed={chosen}
      className={clsx(
        "chip min-h-7 max-w-64 pl-1.5",
        chosen && "border-accent bg-accent-soft font-medium text-ink",
        suggested && !chosen && "border-dashed border-accent text-ink",
      )}
      onClick={onToggle}
    >
      {number > 0 && (
        <kbd aria-hidden className="max-sm:hidden">
          {number}
        </kbd>
      )}
      {suggested && !chosen && <span className="text-accent">Suggested:</span>}
      <bdi className="truncate">{name}</bdi>
      {chosen && <span aria-hidden>✓</span>}
    </button>
  );
}
