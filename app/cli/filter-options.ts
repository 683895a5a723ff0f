// The filters of a list of trials, as options. They come from the schema that the Trials page and the API use.
import { InvalidArgumentError, Option } from "commander";
import { pick } from "es-toolkit";
import {
  FILTER_NAMES,
  sinceTime,
  type TrialFilter,
  trialFilterSchema,
} from "~/domain/runs/trial-filter-schema";

export type FilterOptions = Omit<TrialFilter, "q"> & { search?: string };

const VALUE_NAMES: Partial<Record<keyof TrialFilter, string>> = {
  q: "words",
  since: "date",
  metadata: "key=value",
  warning: "kind",
  pattern: "id",
};

export function filterOptions(): Option[] {
  return FILTER_NAMES.map((name) => {
    const field = trialFilterSchema.shape[name].unwrap();
    const flag = `--${name === "q" ? "search" : name}`;
    if (field.safeParse("true").data === true) return new Option(flag, field.description);
    if ("enum" in field) return new Option(`${flag} <choice>`, field.description).choices(field.options);
    return new Option(`${flag} <${VALUE_NAMES[name] ?? "name"}>`, field.description).argParser((given) => {
      // An unset variable in a script leaves it empty, and would select every trial.
      if (given.trim() === "") throw new InvalidArgumentError("It is empty.");
      const { data, error } = field.safeParse(given);
      if (error) throw new InvalidArgumentError(error.issues[0]?.message ?? "");
      return data;
    });
  });
}

export function filterOf({ search, since, ...options }: FilterOptions): TrialFilter {
  return {
    ...pick(options as TrialFilter, FILTER_NAMES),
    q: search,
    // A day begins where the command is typed, wherever the server is.
    since: since && new Date(sinceTime(since)).toISOString(),
  };
}
