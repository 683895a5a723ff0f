import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { Select, type SelectOption } from "./field";

interface ParamSelectProps {
  label: string;
  name: string;
  value: string | number;
  options: SelectOption[];
  /** Parameters that mean nothing once this one has changed. */
  clears?: string[];
}

/** A choice that lives in the address. */
export function ParamSelect({ label, name, value, options, clears = [] }: ParamSelectProps): ReactNode {
  const [params, setParams] = useSearchParams();
  const choose = (chosen: string): void => {
    const next = new URLSearchParams(params);
    for (const stale of [name, ...clears]) next.delete(stale);
    if (chosen !== "") next.set(name, chosen);
    setParams(next, { preventScrollReset: true });
  };
  return (
    <label className="flex min-w-0 items-center gap-2 text-muted">
      {label}
      <Select
        className="max-w-56 min-w-0 truncate text-ink"
        value={value}
        options={options}
        onChange={({ target }) => choose(target.value)}
      />
    </label>
  );
}
