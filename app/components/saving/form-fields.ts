// Reads and sets the fields of a form as a person would, so that it makes no difference whether React controls them.
import type { Version } from "~/domain/saving";

type FormField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** By name. A group of checkboxes has as many values as are ticked. */
export type FieldValues = Record<string, string[]>;

const NEVER_DRAFTED = ["password", "hidden", "file", "submit"];

/** A secret that is not typed into a password field says so with `data-secret`. */
export function isDrafted(element: unknown): element is FormField {
  const isField = [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement].some(
    (kind) => element instanceof kind,
  );
  if (!isField) return false;
  const { name, type, dataset } = element as FormField;
  return name !== "" && !NEVER_DRAFTED.includes(type) && !("secret" in dataset);
}

export function valuesOf(form: HTMLFormElement, name: string): string[] {
  return new FormData(form).getAll(name).filter((value) => typeof value === "string");
}

export function valuesIn(version: Version = {}): FieldValues {
  return Object.fromEntries(Object.entries(version).map(([field, value]) => [field, [value]]));
}

/** Returns whether that changed anything. */
export function fill(form: HTMLFormElement, values: FieldValues): boolean {
  let changed = false;
  // The list is live, so it takes in a field that an earlier choice brings up.
  for (const field of form.elements) {
    if (!isDrafted(field)) continue;
    const wanted = values[field.name];
    if (wanted && fillField(field, wanted)) changed = true;
  }
  return changed;
}

function fillField(field: FormField, wanted: string[]): boolean {
  if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) {
    const differs = field.checked !== wanted.includes(field.value);
    if (differs && !(field.type === "radio" && field.checked)) field.click();
    return differs;
  }
  const [value = ""] = wanted;
  const offered =
    !(field instanceof HTMLSelectElement) || [...field.options].some((option) => option.value === value);
  if (field.value === value || !offered) return false;
  // React watches the element's own setter, and would take the event for one that changes nothing.
  Reflect.set(Object.getPrototypeOf(field) as object, "value", value, field);
  field.dispatchEvent(new Event(field instanceof HTMLSelectElement ? "change" : "input", { bubbles: true }));
  return true;
}
