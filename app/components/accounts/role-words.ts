import type { Role } from "~/domain/role";

export const ROLE_WORDS: Record<Role, { name: string; one: string; may: string }> = {
  viewer: { name: "Viewer", one: "a viewer", may: "Reads trials and reports." },
  reviewer: { name: "Reviewer", one: "a reviewer", may: "Also labels, tags and resolves." },
  owner: { name: "Owner", one: "an owner", may: "Also imports, and manages rounds, people and settings." },
};
