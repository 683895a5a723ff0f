import { type ReactNode, startTransition, useRef, useState } from "react";
import { useFormAction, useNavigate, useRevalidator } from "react-router";
import { RequestFailed } from "../ui/fetch-json";
import { Notice } from "../ui/notice";
import { useAuthor } from "./kept";
import { send } from "./send";

export interface Saving<Result> {
  busy: boolean;
  /** What the action returned, once the last save has succeeded. */
  result: Result | undefined;
  failure: RequestFailed | undefined;
}

export interface Saver<Result> extends Saving<Result> {
  /**
   * Resolves to whether it was saved, once the page shows the outcome. `onStored` is called as soon as the server has
   * it, before the page reloads its data or moves on.
   */
  save: (body: FormData | object, onStored?: (result: Result) => void) => Promise<boolean>;
  forgetFailure: () => void;
}

/** Posts to `action`, or else to the page's own, and waits for the answer. A failure never leaves the page. */
export function useSave<Result = unknown>(action?: string): Saver<Result> {
  const ownAction = useFormAction();
  const author = useAuthor();
  const navigate = useNavigate();
  const { revalidate } = useRevalidator();
  const [state, setState] = useState<Partial<Saving<Result>>>({});
  const underWay = useRef(false);

  const save: Saver<Result>["save"] = async (body, onStored) => {
    // A second click would act twice.
    if (underWay.current) return false;
    underWay.current = true;
    setState({ busy: true });
    const from = location.pathname;
    try {
      const { result, next } = await send<Result>(action ?? ownAction, body, author);
      onStored?.(result);
      if (next?.wholePage) location.assign(next.to);
      // Somebody who has gone elsewhere meanwhile stays there.
      else if (next && location.pathname === from) await navigate(next.to, { replace: next.replace });
      else await revalidate();
      // As a transition, it is drawn together with the router's new data.
      startTransition(() => setState({ result }));
      return true;
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      // The page then shows what was saved meanwhile.
      if (error.theirs) await revalidate();
      startTransition(() => setState({ failure: error }));
      return false;
    } finally {
      underWay.current = false;
    }
  };
  const { busy = false, result, failure } = state;
  return { busy, result, failure, save, forgetFailure: () => setState({}) };
}

/** Why a save failed. It goes beside what was to be saved. */
export function SaveFailure({ failure }: Pick<Saving<unknown>, "failure">): ReactNode {
  return (
    failure && (
      <div className="col-span-full w-full text-left font-normal text-ink">
        <Notice tone="error" action={failure.status === 401 && <SignInAgain />}>
          {failure.isRefusal ? failure.message : `Not saved. ${failure.message}`}
        </Notice>
      </div>
    )
  );
}

/** Loading the page again leads through signing in, and back here. */
export function SignInAgain(): ReactNode {
  return (
    <button type="button" className="button" onClick={() => location.reload()}>
      Sign in again
    </button>
  );
}
