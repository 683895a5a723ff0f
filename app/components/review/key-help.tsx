import { Fragment, type ReactNode } from "react";

const SHORTCUTS: [keys: string[], action: string][] = [
  [["p"], "Pass, and go to the next trial"],
  [["f"], "Fail. It is saved at once; add a note, Tab to the failure modes, and Enter moves on"],
  [["1", "9"], "On a failure: add or remove a recent mode"],
  [["m"], "On a failure: find or create a mode"],
  [["s"], "On a failure: pin this step as the first that went wrong"],
  [["u"], "Can’t tell, and go to the next trial"],
  [["z"], "Undo the last verdict, note, mode or mark"],
  [["[", "]"], "Previous and next trial"],
  [["j", "k"], "Next and previous step"],
  [["J", "K"], "Next and previous write, test run, error or note"],
  [["o"], "Open or fold this step"],
  [["t"], "Give the conversation the whole screen, and back"],
  [["d"], "Show files side by side, and back"],
  [["n"], "Note on this step, or on the selected text"],
  [["x"], "Mark the selected words of the agent’s as a false claim, or pick them by keyboard"],
  [["c", "C"], "Next and previous claim"],
  [["r"], "Reject our mark on this claim, or take that back"],
  [["/"], "Find in the conversation"],
  [["g"], "Reveal the grader and other labels, after yours"],
  [["Esc"], "Leave a text field, so that these keys work again"],
];

export function KeyHelp(): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
      {SHORTCUTS.map(([keys, action]) => (
        <Fragment key={action}>
          <dt className="flex items-start gap-1">
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{action}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
