import { createContext } from "react-router";
import type { Role } from "~/domain/role";
import type { SignIn } from "~/services/accounts/sign-in";
import type { Person, Project } from "~/services/scope";
import type { Store } from "~/services/store";
import type { Upkeep } from "./upkeep";

/** Who is asking, and what they may do. */
export interface Access {
  mode: "local" | "team";
  /** Only in team mode. */
  signIn?: SignIn;
  identify(request: Request): Promise<Person | null>;
  roleIn(project: Project, person: Person): Promise<Role | null>;
  /** The way to the page that asks, and from there back to `next`. */
  askWhoIsThere(next: string): Response;
}

export interface App {
  store: Store;
  access: Access;
  upkeep: Upkeep;
  /** Where other people reach it. */
  url: string;
  /** The project that `/` opens. */
  firstProject: string;
}

export const appContext = createContext<App>();

/** The visitor's network address, as far as trusted proxies tell it. */
export const addressContext = createContext<string>();
