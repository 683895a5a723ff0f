import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { TokenSettings } from "~/components/accounts/token-settings";
import { projectAction, projectLoader } from "~/server/handlers";
import { originToShare } from "~/server/own-address";
import { createToken, listTokens, revokeToken } from "~/services/accounts/tokens";

export const loader = projectLoader(async ({ scope, app, url }) => ({
  tokens: await listTokens(scope),
  origin: originToShare(app, url),
}));

const schema = z.discriminatedUnion("intent", [
  z.object({ intent: z.literal("create"), name: z.string(), access: z.enum(["read", "write"]) }),
  z.object({ intent: z.literal("revoke"), id: z.coerce.number().int() }),
]);

// A token can do no more than its maker, so a viewer may have one too.
export const action = projectAction("viewer", schema, async ({ scope, input }) => {
  if (input.intent === "create")
    return { token: await createToken(scope, input.name, input.access === "read") };
  await revokeToken(scope, input.id);
  return {};
});

export default function Tokens(): ReactNode {
  return <TokenSettings {...useLoaderData<typeof loader>()} />;
}
