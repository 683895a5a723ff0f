import { saveSummary } from "~/services/rounds/round-summary";
import type { CommandSpec } from "../command";

export default {
  usage: "round summary <name> <text>",
  summary: "set the words with which a round's report opens; an empty text clears them",
  example: 'readback round summary week-1 "Declined refunds are reported as paid. A fix is in review."',
  async run({ args: [name = "", text = ""], scope, say }) {
    say(await saveSummary(await scope(), name, text));
  },
} satisfies CommandSpec;
