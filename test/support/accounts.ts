// Accounts, made through the services and without a server.
import { firstOwnerLink } from "~/services/accounts/links";
import { listMembers } from "~/services/accounts/members";
import { join } from "~/services/join";
import { testProject } from "./project";
import { as } from "./seed";

export const secretOf = ({ path }) => path.replace("/join/", "");

export const accept = ({ store }, link, email, name?) =>
  join(store, secretOf(link), { email, password: "long enough password" }, name);

export const rolesIn = async (scope) =>
  Object.fromEntries((await listMembers(scope)).map(({ name, role }) => [name, role]));

/** The scope of Reviewer A, the first owner. */
export async function ownedProject() {
  const scope = await testProject();
  await accept(scope, await firstOwnerLink(scope.store), "a@example.com", "Reviewer A");
  return as(scope, "Reviewer A");
}
