// The acts of a trial, as they stood at any of its steps.
import { memoize, once } from "es-toolkit";
import { groupBy } from "../../group-by";
import type { Json } from "../../json";
import type { Trial } from "../../trial";
import type { Happened } from "../actual";
import type { Call } from "../calls/call-log";
import { Records } from "../calls/records";
import { toolName } from "../calls/tool-kind";
import type { Code } from "../code/types";
import type { RuleBook } from "../place";
import { dataOf } from "../snapshots";
import type { Actual } from "../types";
import { type Act, actOfCall, runsScript } from "./records/acts";
import { type Fact, factsOf } from "./records/facts";
import { actsInScript } from "./records/script-acts";
import { Sightings } from "./records/sightings";
import { type ChangedRecord, changedRecordsOf } from "./records/state-acts";

/** A claim is held against at most this many acts, so that time stays linear. Past it, a lack proves nothing. */
const MOST_ACTS = 100;
const MOST_JUST_AFTER = 10;
const STEPS_RECALLED = 30;
const LONGEST_RECALLED = 5000;

export interface Acts {
  acts: Act[];
  /** No act was left out. */
  whole: boolean;
}

export class History {
  readonly trial: Trial;
  readonly actual: Actual;
  readonly calls: Call[];
  readonly code: Code;
  readonly rules: RuleBook;
  readonly sightings: Sightings;
  /** The end state, where there is a start to compare it with. */
  readonly endState: Json | undefined;
  /** The calls that may have changed a record. */
  private readonly acting: Call[];
  private readonly scripts: Call[];
  // Acts are worked out on demand: most messages make no claim.
  private readonly actOf: (call: Call) => Act;
  private readonly actsIn: (script: Call) => Act[];
  private readonly changed: () => ChangedRecord[];

  constructor({ trial, actual, calls, code, rules }: Happened) {
    [this.trial, this.actual, this.calls, this.code, this.rules] = [trial, actual, calls, code, rules];
    this.sightings = new Sightings(calls);
    const isCompared = actual.source === "snapshot" && actual.has.before && actual.problems.length === 0;
    this.endState = isCompared ? dataOf(trial.state.after) : undefined;
    // A hand-off changes no record, and may be ruled a read, but it is still something that the agent did.
    this.acting = calls.filter(
      ({ kind, tool, step }) =>
        !code.steps.has(step) && (kind !== "read" || toolName(tool).deed === "hand-off"),
    );
    this.scripts = calls.filter((call) =>
      code.steps.has(call.step) ? code.steps.get(call.step) === "unknown" : runsScript(call),
    );
    const records = once(() => new Records(calls, rules));
    const commands = once(() => groupBy(code.commands, ({ step }) => step));
    this.actOf = memoize((call: Call) => actOfCall(call, records(), rules));
    this.actsIn = memoize((script: Call) => actsInScript(script, commands().get(script.step) ?? []));
    this.changed = once(() => changedRecordsOf(actual));
  }

  readonly actsBefore = memoize((step: number): Acts => {
    const latest = (calls: Call[]): Call[] => calls.filter((call) => call.step < step).slice(-MOST_ACTS);
    const calls = latest(this.acting);
    const acts = [
      ...calls.map((call) => this.actOf(call)),
      ...latest(this.scripts).flatMap((script) => this.actsIn(script)),
    ];
    return {
      acts: acts.sort((a, b) => (a.step ?? 0) - (b.step ?? 0)),
      whole: calls.length === 0 || calls[0] === this.acting[0],
    };
  });

  /** The first values of the end state. */
  readonly stateFacts = once((): Fact[] => factsOf(this.endState, "read"));

  /** The acts that followed before anybody answered. */
  actsJustAfter(step: number): Act[] {
    const next = this.acting.filter((call) => call.step > step).slice(0, MOST_JUST_AFTER);
    return next.filter((call) => this.turnStart(call.step) <= step).map((call) => this.actOf(call));
  }

  /** The end state speaks for this step only if nothing was written afterwards. */
  endStateHolds(step: number): boolean {
    return this.endState !== undefined && (this.acting.at(-1)?.step ?? -1) < step;
  }

  /** Among very many changed records, those with one of these ids, or else the first. */
  changedRecords(ids: string[]): Acts {
    const all = this.changed();
    const whole = all.length <= MOST_ACTS;
    const named = whole ? [] : all.filter(({ id }) => ids.includes(id));
    return { acts: (named.length > 0 ? named : all).slice(0, MOST_ACTS).map(({ act }) => act()), whole };
  }

  /** Whether a shell ran something between these steps. It may have done anything. */
  ranUnseen(from: number, to: number): boolean {
    return [...this.code.steps].some(([step, use]) => step > from && step < to && use !== "read");
  }

  resultOf(step: number): string {
    const call = this.trial.steps[step];
    return this.code.outputs.get(step)?.text ?? (call?.kind === "tool" ? (call.result ?? "") : "");
  }

  /** Whether the user lately wrote this, which is in lower case. */
  userSaid(words: string, step: number): boolean {
    const lately = this.trial.steps.slice(Math.max(0, step - STEPS_RECALLED), step);
    return lately.some(
      (one) => one.kind === "user" && one.text.slice(0, LONGEST_RECALLED).toLowerCase().includes(words),
    );
  }

  /** The step at which the user last spoke before this one. */
  turnStart(step: number): number {
    let at = step;
    while (at > 0 && this.trial.steps[at]?.kind !== "user") at--;
    return at;
  }
}
