// Where a mode's fix is: words, such as a ticket's number, or an http(s) address. Nothing else ever becomes a link.
import { Refusal } from "../refusal";

export const MAX_FIX_LINK_LENGTH = 500;
const ADDRESS = /^(?:[a-z][\w+.-]*:\/\/|(?:javascript|vbscript|data|mailto):\S)/i;

export function isWebAddress(link: string): boolean {
  return /^https?:\/\/\S+$/i.test(link) && URL.canParse(link);
}

export function cleanFixLink(typed: string): string {
  const link = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (link.length > MAX_FIX_LINK_LENGTH)
    throw new Refusal(`The link to a fix can be at most ${MAX_FIX_LINK_LENGTH} characters long.`);
  if (ADDRESS.test(link) && !isWebAddress(link))
    throw new Refusal(
      "The link to a fix must be one http or https address, or plain words such as a ticket’s number.",
    );
  return link;
}
