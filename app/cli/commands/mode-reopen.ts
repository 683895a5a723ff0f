import { reopenMode } from "~/services/modes/fixes";
import type { CommandSpec } from "../command";

export default {
  usage: "mode reopen <name>",
  summary: "take back the mark that a failure mode is fixed",
  example: 'readback mode reopen "Wrong amount"',
  async run({ args: [name = ""], scope, say }) {
    say(await reopenMode(await scope(), name));
  },
} satisfies CommandSpec;
