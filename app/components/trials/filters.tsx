import { type ComponentProps, type FormEvent, type ReactNode, useId, useRef, useState } from "react";
import { Link, useNavigate } from "react-router";
import { CHOICES, filterQuery, NO_FAMILY, type TrialFilter } from "~/domain/runs/trial-filter";
import type { FilterChoices } from "~/services/runs/trial-selection";
import { Select } from "../ui/field";
import { useKey } from "../ui/use-key";

type Options = { id: string | number; name: string }[];
type Name = keyof TrialFilter;

const alike = (names: string[]): Options => names.map((name) => ({ id: name, name }));
const named = (choices: Record<string, string>): Options =>
  Object.entries(choices).map(([id, name]) => ({ id, name }));

/** A filter that has options, or the hints for a field to type in. One with neither comes only by a link. */
interface Control {
  label: string;
  options?: Options;
  input?: ComponentProps<"input">;
}

function controlsOf(choices: FilterChoices): Partial<Record<Name, Control>> {
  const families = choices.families.length > 0 ? [...choices.families, NO_FAMILY] : [];
  return {
    show: { label: "Look for", options: named(CHOICES.show) },
    verdict: { label: "Verdict", options: named(CHOICES.verdict) },
    label: { label: "Final label", options: named(CHOICES.label) },
    mode: { label: "Failure mode", options: choices.modes },
    round: { label: "Round", options: choices.rounds },
    status: { label: "Status", options: named(CHOICES.status) },
    tool: { label: "Called tool", options: alike(choices.tools) },
    family: { label: "Family", options: alike(families) },
    suite: { label: "Suite", options: named(CHOICES.suite) },
    task: { label: "Task", input: { placeholder: "Its name" } },
    metadata: {
      label: "Metadata",
      input: { placeholder: "key=value", pattern: "[^=]+=.*", title: "key=value, such as region=eu" },
    },
    since: { label: "Since", input: { type: "date", max: "9999-12-31" } },
    split: { label: "Split" },
    warning: { label: "Warning" },
    pattern: { label: "Pattern" },
  };
}

export function Filters({
  filter,
  choices,
  pattern,
}: {
  filter: TrialFilter;
  choices: FilterChoices /** The title of the one in the filter. */;
  pattern?: string;
}): ReactNode {
  const navigate = useNavigate();
  const search = useRef<HTMLInputElement>(null);
  useKey("/", () => search.current?.focus());
  const [open, setOpen] = useState(false);
  const moreId = useId();
  const controls = Object.entries(controlsOf(choices)) as [Name, Control][];
  const shown = (name: Name): string =>
    String(filter[name] ?? "").slice(0, name === "since" ? 10 : undefined);

  function apply(form: HTMLFormElement | null): void {
    if (!form?.reportValidity()) return;
    const chosen: TrialFilter = Object.fromEntries(new FormData(form));
    const since = chosen.since === shown("since") ? filter.since : chosen.since && startOfDay(chosen.since);
    // A warning belongs to the run in which it was raised.
    const warning = chosen.run === filter.run ? filter.warning : undefined;
    void navigate(`?${filterQuery({ ...filter, ...chosen, since, warning })}`, { preventScrollReset: true });
  }
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    apply(event.currentTarget);
  }
  // The controls keep their focus and follow the address, as on going back.
  const follow = (name: Name) => (control: HTMLInputElement | HTMLSelectElement | null) => {
    if (!control || control.dataset.shown === shown(name)) return;
    if (control.dataset.shown !== undefined) control.value = shown(name);
    control.dataset.shown = shown(name);
  };
  const offered = (name: Name, options: Options = []): Options =>
    !shown(name) || options.some(({ id }) => String(id) === shown(name))
      ? options
      : [...options, ...alike([shown(name)])];
  const select = (
    name: Name,
    options: Options,
    more: ComponentProps<"select"> & { none: string },
  ): ReactNode => (
    <Select
      ref={follow(name)}
      name={name}
      defaultValue={shown(name)}
      options={offered(name, options)}
      onChange={({ target }) => apply(target.form)}
      {...more}
    />
  );
  const inUse = controls.filter(([name]) => shown(name) !== "");

  return (
    <form role="search" className="flex flex-col gap-2.5 border-b p-3.5" onSubmit={submit}>
      <div className="flex flex-wrap gap-2">
        <div className="flex grow basis-80 gap-2">
          <input
            ref={(input) => {
              search.current = input;
              follow("q")(input);
            }}
            type="search"
            name="q"
            aria-label="Search steps and notes"
            placeholder="Search steps and notes"
            defaultValue={filter.q}
            className="input w-0 flex-1"
          />
          <button type="submit" className="button">
            Search
          </button>
        </div>
        {select("run", choices.runs, {
          "aria-label": "Run",
          none: "All runs",
          className: "w-44 max-sm:w-0 max-sm:flex-1",
        })}
        {select("sort", named(CHOICES.sort), {
          "aria-label": "Order",
          none: filter.run ? "As imported" : "Newest first",
          className: "max-sm:w-0 max-sm:flex-1",
        })}
        <button
          type="button"
          className="button aria-expanded:bg-sunken"
          aria-expanded={open}
          aria-controls={moreId}
          onClick={() => setOpen(!open)}
        >
          Filters
        </button>
      </div>
      <div id={moreId} hidden={!open} className="grid grid-cols-2 gap-2 sm:grid-cols-3 lg:grid-cols-6">
        {controls.map(
          ([name, { label, options, input }]) =>
            (input ?? (options && offered(name, options).length > 0)) && (
              <label key={name} className="flex min-w-0 flex-col gap-0.5 text-xs text-muted">
                {label}
                {options ? (
                  select(name, options, { none: "Any", className: "text-sm text-ink" })
                ) : (
                  <input
                    ref={follow(name)}
                    name={name}
                    defaultValue={shown(name)}
                    className="input w-full text-sm text-ink"
                    onChange={({ target }) => isWholeDate(target) && apply(target.form)}
                    {...input}
                  />
                )}
              </label>
            ),
        )}
      </div>
      {inUse.length > 0 && (
        <ul aria-label="Filters in use" className="flex flex-wrap gap-1.5">
          {inUse.map(([name, { label, options }]) => (
            <li key={name} className="flex max-w-full">
              <Link
                className="chip min-h-6 max-w-full hover:bg-sunken"
                to={`?${filterQuery({ ...filter, [name]: undefined })}`}
                preventScrollReset
              >
                <span className="sr-only">Remove the filter </span>
                {label}:{" "}
                <bdi className="truncate text-ink">
                  {options?.find(({ id }) => String(id) === shown(name))?.name ??
                    ((name === "pattern" && pattern) || shown(name))}
                </bdi>
                <span aria-hidden>✕</span>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </form>
  );
}

/** A year that is still being typed is a date too, such as 0020. */
function isWholeDate({ type, value }: HTMLInputElement): boolean {
  return type === "date" && (value === "" || value >= "1970");
}

/** Midnight where the reader is, with its offset, so that the server and a copied link mean the same moment. */
function startOfDay(date: string): string {
  const behind = new Date(`${date}T00:00`).getTimezoneOffset();
  const offset = new Date(Math.abs(behind) * 60_000).toISOString().slice(11, 16);
  return `${date}T00:00:00${behind > 0 ? "-" : "+"}${offset}`;
}
