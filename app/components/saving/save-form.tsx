import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useRevalidator } from "react-router";
import { changedFields, type Version } from "~/domain/saving";
import { FormIsBusy } from "../ui/field";
import { BothVersions } from "./both-versions";
import { type FieldValues, fill, isDrafted, valuesIn, valuesOf } from "./form-fields";
import { useDraft } from "./use-draft";
import { SaveFailure, type Saving, useSave } from "./use-save";

interface FormDraft {
  /** Only the fields that were touched. */
  typed: FieldValues;
  /** What was stored when the typing began. */
  seen?: Version;
}

/** What a conflict calls each field of `stored`, and how it words a value that was not typed. */
export type FieldNames = Record<string, string | [name: string, words: (value: string) => string]>;

interface SaveFormProps<Result>
  extends Omit<ComponentProps<"form">, "action" | "children" | "onSubmit" | "ref"> {
  /** The page's own, if absent. */
  action?: string;
  /** Names what is typed here, uniquely in the project, such as `card 12`. False if nothing is typed or chosen. */
  draft: string | false;
  /** For a form that edits something: what is stored, by field. It is posted as `seen`, for `refuseStale`. */
  stored?: Version;
  describe?: FieldNames;
  /** Turns the fields into the JSON that the action takes. Undefined posts nothing. */
  toBody?: (fields: FormData) => object | undefined;
  onSaved?: (result: Result) => void;
  /** The fields stay filled after a save, to be sent again. */
  staysFilled?: boolean;
  children: ReactNode | ((saving: Saving<Result>) => ReactNode);
}

/** Every form that posts. It keeps what is typed until the server has it, and shows a failure or a conflict in place. */
export function SaveForm<Result = unknown>({
  action,
  draft: name,
  stored,
  describe = {},
  toBody,
  onSaved,
  staysFilled,
  children,
  ...attributes
}: SaveFormProps<Result>): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const saver = useSave<Result>(action);
  const { revalidate } = useRevalidator();
  const [draft, setDraft] = useDraft<FormDraft>(name);
  const [restored, setRestored] = useState(false);
  /** Ahead of `draft` while a save or a restore is under way. */
  const latest = useRef<FormDraft>(undefined);
  const filling = useRef(false);
  /** By field, what it showed before the draft was put in. */
  const untouched = useRef<FieldValues>({});

  function put(values: FieldValues): boolean {
    filling.current = true;
    const changed = form.current !== null && fill(form.current, values);
    filling.current = false;
    return changed;
  }

  function change(next: FormDraft | undefined): void {
    latest.current = next;
    setDraft(next);
    if (!next) setRestored(false);
  }

  const restore = useEffectEvent(() => {
    const element = form.current;
    if (!element || !draft) return;
    for (const field of Object.keys(draft.typed)) untouched.current[field] ??= valuesOf(element, field);
    // The save got through, though its answer did not.
    if (
      stored &&
      Object.entries(draft.typed).every(([field, values]) => values.join().trim() === stored[field])
    )
      change(undefined);
    else if (put(draft.typed)) setRestored(true);
  });
  useEffect(() => {
    if (draft === latest.current && !(draft && restored)) return;
    latest.current = draft;
    // Outside React's own work, so that each field's handler sees what the one before it did.
    queueMicrotask(restore);
  }, [draft, restored]);

  // Or a field that React controls would go on showing the old version, and be saved as an edit of the new one.
  const follow = useEffectEvent(() => {
    if (!latest.current) put(valuesIn(stored));
  });
  const storedText = JSON.stringify(stored);
  useEffect(() => queueMicrotask(follow), [storedText]);

  /** A text field that is back at its default holds no draft. */
  function untouchedText(name: string): string | undefined {
    const field = form.current?.elements.namedItem(name);
    return field instanceof HTMLInputElement && field.type === "text" && field.defaultValue === ""
      ? ""
      : undefined;
  }

  function remember(field: unknown): void {
    if (filling.current || !form.current || !isDrafted(field)) return;
    const { typed, seen = stored } = latest.current ?? {};
    const all = { ...typed, [field.name]: valuesOf(form.current, field.name) };
    const edited = Object.entries(all).filter(
      ([each, values]) => values.join() !== (seen?.[each] ?? untouchedText(each)),
    );
    change(edited.length > 0 ? { typed: Object.fromEntries(edited), seen } : undefined);
  }

  async function submit(submitter: HTMLElement | null, seen = latest.current?.seen ?? stored): Promise<void> {
    const element = form.current;
    if (!element) return;
    const fields = new FormData(element, submitter);
    if (seen) fields.set("seen", JSON.stringify(seen));
    const body = toBody ? toBody(fields) : fields;
    if (!body) return;
    const sent = latest.current;
    let result: Result | undefined;
    const saved = await saver.save(body, (answer) => {
      result = answer;
      // Words typed while it was on its way are still a draft, of the version just saved.
      change(latest.current && latest.current !== sent ? { typed: latest.current.typed } : undefined);
    });
    if (!saved) return;
    if (!latest.current && name !== false && !staysFilled) element.reset();
    onSaved?.(result as Result);
  }

  function discard(to: FieldValues): void {
    form.current?.reset();
    put(to);
    change(undefined);
    saver.forgetFailure();
  }

  const theirs = saver.failure?.theirs ?? stored;
  const seen = draft?.seen ?? stored;
  const mine = (field: string): string => draft?.typed[field]?.join() ?? seen?.[field] ?? "";
  const differing = theirs ? Object.keys(theirs).filter((field) => theirs[field] !== mine(field)) : [];
  const conflict =
    theirs && seen && changedFields(seen, theirs).length > 0 && differing.length > 0 && !saver.busy;
  const theirValues = valuesIn(theirs);

  return (
    <form
      {...attributes}
      ref={form}
      method="post"
      // What the browser itself remembers of a form, it would offer to whoever comes next.
      autoComplete={name === false ? undefined : "off"}
      action={action}
      onChange={({ target }) => remember(target)}
      onSubmit={(event) => {
        event.preventDefault();
        // A dialog's form is inside, to React, whatever form opened it.
        event.stopPropagation();
        void submit(event.nativeEvent.submitter);
      }}
    >
      <FormIsBusy value={saver.busy}>
        {typeof children === "function" ? children(saver) : children}
      </FormIsBusy>
      {conflict ? (
        <div role="alert" className="col-span-full w-full rounded-lg bg-warn-soft px-3.5 py-2.5 text-ink">
          <BothVersions
            differences={differing.map((field) => {
              const described = describe[field] ?? field;
              const [label, words] = typeof described === "string" ? [described, String] : described;
              const saved = theirs[field] ?? "";
              // Yours is what "Save mine" would store.
              return { name: label, theirs: words(saved), mine: words(draft?.typed[field]?.join() ?? saved) };
            })}
            onKeepMine={() => {
              // Only what was typed here replaces theirs.
              put({ ...theirValues, ...draft?.typed });
              change(draft && { ...draft, seen: theirs });
              void submit(form.current?.querySelector("[type=submit]") ?? null, theirs);
            }}
            onTakeTheirs={() => {
              discard(theirValues);
              void revalidate();
            }}
          />
        </div>
      ) : (
        <SaveFailure failure={saver.failure} />
      )}
      {restored && !conflict && (
        <p className="col-span-full w-full text-xs text-muted">
          This is your draft, which is not saved yet.{" "}
          <button
            type="button"
            className="link"
            onClick={() => discard({ ...untouched.current, ...theirValues })}
          >
            Discard the draft
          </button>
        </p>
      )}
    </form>
  );
}
