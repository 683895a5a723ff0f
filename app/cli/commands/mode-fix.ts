import { Option } from "commander";
import { markFixed } from "~/services/modes/fixes";
import type { CommandSpec } from "../command";

export default {
  usage: "mode fix <name>",
  summary: "mark a failure mode as fixed, to be told if it returns in a later run",
  example: 'readback mode fix "Wrong amount" --link https://example.com/agent/pull/41',
  options: [
    new Option("--link <link>", "where the fix is: an http(s) address, or words such as a ticket's number"),
  ],
  async run({ args: [name = ""], options, scope, say }) {
    say(await markFixed(await scope(), name, options.link));
  },
} satisfies CommandSpec<{ link?: string }>;
