import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { PeopleSettings } from "~/components/accounts/people-settings";
import { Refusal } from "~/domain/refusal";
import { ROLES } from "~/domain/role";
import { projectAction, projectLoader } from "~/server/handlers";
import { originToShare } from "~/server/own-address";
import { invite } from "~/services/accounts/links";
import { addReviewer, changeRole, listMembers, removeMember } from "~/services/accounts/members";
import { roundProgress, stalledSentences } from "~/services/rounds/find-round";
import { mergePeople, removeReviewer, renamePerson } from "~/services/rounds/reviewers";

export const loader = projectLoader(async ({ scope }) => ({
  members: await listMembers(scope),
  stalled: stalledSentences(await roundProgress(scope)),
}));

const personId = z.coerce.number().int();
const schema = z.discriminatedUnion("intent", [
  z.object({ intent: z.literal("add"), name: z.string() }),
  z.object({ intent: z.literal("invite"), name: z.string(), role: z.enum(ROLES) }),
  z.object({ intent: z.literal("role"), personId, role: z.enum(ROLES) }),
  z.object({ intent: z.literal("remove"), personId }),
  z.object({ intent: z.literal("rename"), name: z.string(), to: z.string() }),
  z.object({ intent: z.literal("merge"), name: z.string(), to: z.string() }),
  z.object({ intent: z.literal("remove-reviewer"), name: z.string() }),
]);

export const action = projectAction("owner", schema, async ({ scope, input, url, app }) => {
  if (input.intent === "rename") return { done: await renamePerson(scope, input.name, input.to) };
  if (input.intent === "merge") return { done: await mergePeople(scope, input.name, input.to) };
  if (input.intent === "remove-reviewer") return { done: await removeReviewer(scope, input.name) };
  if (input.intent === "add") await addReviewer(scope, input.name);
  else if (app.access.mode === "local") throw new Refusal("Invitations and roles need a team server.");
  else if (input.intent === "role") await changeRole(scope, input.personId, input.role);
  else if (input.intent === "remove") await removeMember(scope, input.personId);
  else {
    const { name, path, expiresAt } = await invite(scope, input.name, input.role);
    return { invitation: { name, url: originToShare(app, url) + path, expiresAt } };
  }
  return {};
});

export default function People(): ReactNode {
  return <PeopleSettings {...useLoaderData<typeof loader>()} />;
}
