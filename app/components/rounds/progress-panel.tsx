import { type ReactNode, useId, useState } from "react";
import { count, plural } from "~/domain/format";
import { MAX_ROUND_SIZE } from "~/domain/rounds/design";
import type { RoundView } from "~/services/rounds/round-view";
import { Bar } from "../charts/bar";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { FoldedPanel } from "../ui/details";
import { Dialog } from "../ui/dialog";
import { Field, InputField, SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { PageLink } from "../ui/page-link";

const CHANGES = {
  reassign: {
    name: "Reassign",
    does: "Their unlabelled trials go to somebody else. The labels that they gave stay.",
  },
  "add-reviewer": {
    name: "Add a reviewer",
    does: "They label every trial of the round, blind, for a second opinion.",
  },
  extend: { name: "Add trials", does: "More trials are drawn in the same way, for the same reviewers." },
  close: {
    name: "Close the round",
    does: "Nobody will owe a label in it, and every label stays. It cannot be opened again.",
  },
  remove: {
    name: "Remove the round",
    does: "It has no labels, so nothing is lost. Its trials can be drawn again.",
  },
};

interface Change {
  intent: keyof typeof CHANGES;
  from?: string;
}

/** How far each reviewer has come, and what an owner can do about it. */
export function ProgressPanel({ round, names }: { round: RoundView; names: string[] }): ReactNode {
  const [change, setChange] = useState<Change>();
  const [done, setDone] = useState<string>();
  const { may, person } = useVisitor();
  const manages = may("owner") && round.state !== "closed";
  const unused = round.reviewers.every(({ labelled }) => labelled === 0);
  const othersToStart = round.reviewers.some(
    ({ id, labelled, total }) => id !== person.id && labelled === 0 && total > 0,
  );
  const button = (wanted: Change): ReactNode => (
    <button
      type="button"
      className="button button-small justify-self-start"
      onClick={() => setChange(wanted)}
    >
      {CHANGES[wanted.intent].name}
    </button>
  );
  const finish = (sentence?: string): void => {
    setChange(undefined);
    setDone(sentence);
  };
  return (
    <FoldedPanel
      title="Reviewers"
      hint={round.reviewers.map(({ name }) => name).join(", ")}
      open={round.state === "reading" || done !== undefined}
    >
      <ul className="flex flex-col gap-4 sm:gap-2">
        {round.reviewers.map(({ id, name, labelled, total, blind, exposed }) => (
          <li
            key={id}
            className="grid min-h-6 grid-cols-2 items-center gap-x-4 gap-y-1 sm:grid-cols-[10rem_minmax(0,1fr)_minmax(0,1fr)_6rem]"
          >
            <bdi className="truncate font-medium">{name}</bdi>
            <Bar parts={[{ value: labelled }]} of={total} />
            <span className="text-muted">
              {count(labelled)} of {plural(total, "trial")}
              {blind < labelled && `; ${count(labelled - blind)} not blind`}
              {exposed > 0 && (
                <span className="block text-warn">
                  Has seen the verdicts of {count(exposed)} still to label
                </span>
              )}
            </span>
            {manages && labelled < total && button({ intent: "reassign", from: name })}
          </li>
        ))}
      </ul>
      {manages && othersToStart && <HowToJoin />}
      {may("owner") && (
        <div className="flex flex-wrap gap-2 empty:hidden">
          {manages && button({ intent: "add-reviewer" })}
          {manages && round.canExtend && button({ intent: "extend" })}
          {manages && button({ intent: "close" })}
          {unused && button({ intent: "remove" })}
        </div>
      )}
      {done && <Notice tone="good">{done}</Notice>}
      {change && (
        <ChangeDialog
          roundId={round.id}
          change={change}
          names={names}
          onDone={finish}
          onClose={() => setChange(undefined)}
        />
      )}
    </FoldedPanel>
  );
}

function HowToJoin(): ReactNode {
  const local = useVisitor().mode === "local";
  return (
    <p className="text-[13px] text-muted">
      Reviewers find the round on their home page.{" "}
      {local
        ? "On this machine, they first choose their name at the top right. For other computers, see"
        : "Anyone who has not joined needs an invitation, from"}{" "}
      <PageLink to="/settings/people">People</PageLink>.
    </p>
  );
}

interface ChangeDialogProps {
  roundId: number;
  change: Change;
  names: string[];
  onDone: (sentence?: string) => void;
  onClose: () => void;
}

function ChangeDialog({
  roundId,
  change: { intent, from },
  names,
  onDone,
  onClose,
}: ChangeDialogProps): ReactNode {
  const list = useId();
  const { name, does } = CHANGES[intent];
  return (
    <Dialog open title={from ? `Reassign from ${from}` : name} description={does} onClose={onClose}>
      <SaveForm<{ done: string } | undefined>
        draft={`round ${roundId} ${intent} ${from ?? ""}`}
        onSaved={(result) => onDone(result?.done)}
        className="flex flex-col gap-3"
      >
        <input type="hidden" name="intent" value={intent} />
        {from && <input type="hidden" name="from" value={from} />}
        {(intent === "reassign" || intent === "add-reviewer") && (
          <Field label="Reviewer">
            <input className="input" name="to" list={list} required autoComplete="off" maxLength={200} />
            <datalist id={list}>
              {names
                .filter((other) => other !== from)
                .map((other) => (
                  <option key={other}>{other}</option>
                ))}
            </datalist>
          </Field>
        )}
        {intent === "extend" && (
          <InputField
            label="How many more"
            className="w-28"
            type="number"
            name="size"
            required
            min={1}
            max={MAX_ROUND_SIZE}
            defaultValue={6}
          />
        )}
        <SubmitButton className="self-start">{name}</SubmitButton>
      </SaveForm>
    </Dialog>
  );
}
