// A name or an error without what differs from trial to trial. It becomes a title, which is shared and outlasts a purge.
import type { Call } from "../evidence/calls/call-log";
import type { History } from "../evidence/claims/history";
import type { Mask } from "../masking/mask";
import { oneLine } from "../text";

const ERROR_LENGTH = 70;
const QUOTED = /(?<!\w)(['"`])[^'"`]*\1|[[{].*[\]}]/g;
/** An email address, a URL, or a path, which may hold a space. "And/or" is none. */
const ADDRESS =
  /[^\s,;:(]*(?:@|:\/\/|[\\/][^\s/]+[\\/.]\w)(?:[^\s,;)]| (?=\w+[\\/]))*(?<![.:])|(?<!\S)~?\/\w+/g;
const CAPITALISED = /(?<= )\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)*/gu;
/** A 403 and a 500 have different causes. It is a group, so that `split` keeps it. */
const HTTP_STATUS = /(?<=^|HTTP |(?:status|code|error):? )([45]\d\d)(?![\w%-]|[.,]\d)/i;

/** The first sentence of a call's error, or else of the trial's, without what was sent, quoted, named or numbered. */
export function gistOfError(history: History, maskPrivate: Mask, call?: Call): string {
  const message = maskPrivate(oneLine((call ? call.refusal : history.trial.stopReason) ?? "", 300));
  const [sentence = ""] = Object.values(call?.arguments ?? {})
    .filter((value): value is string => typeof value === "string" && value.length > 2)
    .reduce((text, value) => text.replaceAll(` ${value}`, " …"), message)
    .replace(/<\/?\w+>|^(?:error|exception):/gi, "")
    .replace(/ \(.*\)/, "")
    .replace(QUOTED, "…")
    .replace(ADDRESS, "…")
    .trim()
    .split(/\.(?: |$)/);
  const bare = sentence
    .replaceAll("•••", "…")
    .replace(CAPITALISED, (words) => (isName(words, history) ? "…" : words))
    .split(HTTP_STATUS)
    .map((part, at) => (at % 2 === 1 ? part : withoutIds(part)))
    .join("")
    .replace(/…(?:[ ,]*…| m?s\b)+/g, "…");
  return /[\p{L}\d]/u.test(bare) && !/^error$/i.test(bare) ? oneLine(bare, ERROR_LENGTH) : "";
}

/** Capitalised words that the user or another call gave. One word may be so only because it opened a sentence. */
function isName(words: string, { trial, calls }: History): boolean {
  const named = new RegExp(`${words.includes(" ") ? "" : "[a-z,] "}${words}(?![a-z])`);
  return (
    trial.steps.some((step) => step.kind === "user" && named.test(step.text)) ||
    calls.some(({ refusal, text }) => refusal === undefined && text.includes(`"${words}"`))
  );
}

/** An id holds a digit or an @. A name that only ends in one digit, such as address2, is none. */
export function withoutIds(text: string): string {
  return text.replace(/[#$€£]?[\w@-]+(?:[.,:][\d]+|(?<=@[\w.-]+)\.\w+)*/g, (word) =>
    /[\d@]/.test(word) && !/^[a-z_]{3,}\d$/i.test(word) ? "…" : word,
  );
}
