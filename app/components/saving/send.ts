import { SAVING_HEADER, type SaveAnswer } from "~/domain/saving";
import { fetchAnswer, RequestFailed, SIGNED_OUT } from "../ui/fetch-json";

/** Browsers allow 64 KB, and a character can take three bytes. */
const LONGEST_KEPT_ALIVE = 20_000;

/** Posts to a route's action in the name of `author`. Whatever goes wrong is thrown as a `RequestFailed`. */
export async function send<Result>(
  url: string,
  body: FormData | object,
  author: number | undefined,
  signal?: AbortSignal,
): Promise<SaveAnswer<Result>> {
  const isForm = body instanceof FormData;
  const sent = isForm ? body : JSON.stringify(body);
  const answer = await fetchAnswer<SaveAnswer<Result>>(url, {
    method: "POST",
    headers: {
      [SAVING_HEADER]: String(author ?? ""),
      ...(!isForm && { "Content-Type": "application/json" }),
    },
    body: sent,
    // So that a note gets through from a tab that is closing.
    keepalive: typeof sent === "string" && sent.length < LONGEST_KEPT_ALIVE,
    signal,
  });
  if (answer.next?.asksWho) throw new RequestFailed(SIGNED_OUT, 401);
  return answer;
}
