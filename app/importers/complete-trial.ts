import { hash } from "node:crypto";
import { shellCommandOf } from "~/domain/evidence/code/calls/actions";
import { outputOf } from "~/domain/evidence/code/calls/output";
import type { ImportedTrial } from "~/domain/import";
import { instructionOf, type ToolStep } from "~/domain/trial";
import type { FoundTrial } from "./importer";
import { maskCredentials, withoutCredentials } from "./readers/credentials";
import { asObject, decoded, present } from "./readers/fields";

const NAME_WORDS = 6;

/** Fills in what a format left out, and drops credentials. Every trial passes through here. */
export function completeTrial(found: FoundTrial, file: string): ImportedTrial {
  const { steps, stopReason } = found;
  for (const step of steps) if (step.kind === "tool" && saysItFailed(step)) step.error = true;
  const card = present(found.card ?? {});
  return {
    kind: "trial",
    file: found.file ?? file,
    where: found.where ?? "",
    run: found.run,
    ...present({ number: found.number, review: found.review }),
    verdicts: found.verdicts ?? [],
    trial: {
      task: found.task ?? taskNameFrom(instructionOf({ card, steps })),
      card,
      steps,
      state: present(found.state ?? {}),
      status: found.status ?? "finished",
      ...present({ stopReason: stopReason && maskCredentials(stopReason) }),
      ...(found.gaps?.length && { gaps: [...new Set(found.gaps)] }),
      ...present({ purged: found.purged }),
      cost: present(found.cost ?? {}),
      config: withoutCredentials(found.config ?? {}),
      metadata: withoutCredentials(found.metadata ?? {}),
    },
  };
}

/** Any format may hold a command's return code, or MCP's `isError`, inside the text of a result. */
function saysItFailed(step: ToolStep): boolean {
  const { result = "" } = step;
  if (result.includes('"isError"') && asObject(decoded(result)).isError === true) return true;
  return shellCommandOf(step) !== undefined && Boolean(outputOf(step, decoded(result)).code);
}

/** Its first words and a hash of the whole, so that trials of one instruction meet under one name. */
function taskNameFrom(instruction: string): string {
  const text = instruction.trim().replace(/\s+/g, " ");
  const words = text
    .slice(0, 200)
    .toLowerCase()
    .match(/[\p{L}\p{N}]{1,20}/gu) ?? ["task"];
  return [...words.slice(0, NAME_WORDS), hash("sha256", text).slice(0, 8)].join("-");
}
