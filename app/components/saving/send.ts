import { SAVING_HEADER, type SaveAnswer } from "~/domain/saving";
import { fetchAnswer, RequestFailed, SIGNED_OUT } from "../ui/fetch-json";

/** Posts to a route's action in the name of `author`. Whatever goes wrong is thrown as a `RequestFailed`. */
export async function send<Result>(
  url: string,
  body: FormData | object,
  author: number | undefined,
  signal?: AbortSignal,
): Promise<SaveAnswer<Result>> {
  const isForm = body instanceof FormData;
  const answer = await fetchAnswer<SaveAnswer<Result>>(url, {
    method: "POST",
    headers: {
      [SAVING_HEADER]: String(author ?? ""),
      ...(!isForm && { "Content-Type": "application/json" }),
    },
    body: isForm ? body : JSON.stringify(body),
    signal,
  });
  if (answer.next?.asksWho) throw new RequestFailed(SIGNED_OUT, 401);
  return answer;
}
