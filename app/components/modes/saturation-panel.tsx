import type { ReactNode } from "react";
import { count, percent, plural } from "~/domain/format";
import { WHY_NOT_PASSES } from "~/domain/modes/saturation-words";
import type { ModeReport } from "~/services/reports/mode-report";
import { Bar } from "../charts/bar";
import { type ChartPoint, LineChart } from "../charts/line-chart";
import { FoldedPanel } from "../ui/details";

export function SaturationPanel({ report }: { report: ModeReport }): ReactNode {
  const { read, streak, chanceNew, chanceNewHigh, chao, targets, conditions, modes, merges, ruleOfThumb } =
    report;
  if (chanceNew === null) return null;
  const likely = Math.round(chao ?? modes);
  return (
    <FoldedPanel
      title="When to stop reading"
      hint={`${Object.values(conditions).filter(Boolean).length} of the 3 conditions met`}
    >
      <div className="grid gap-6 md:grid-cols-2">
        <ul className="flex flex-col gap-3">
          <Condition name="Trials read" met={conditions.read} progress={read / targets.read}>
            {count(read)} (aim: {targets.read})
          </Condition>
          <Condition
            name="Failures since the last new mode"
            met={conditions.streak}
            progress={streak / targets.streak}
          >
            {count(streak)} (aim: {targets.streak})
          </Condition>
          <Condition
            name="Chance that the next failure is new"
            met={conditions.chanceNew}
            progress={targets.chanceNew / chanceNew}
          >
            about {percent(chanceNew, 1)} (aim: {percent(targets.chanceNew)} or less)
          </Condition>
          <li className="text-[13px] text-muted">
            That chance is an estimate, and could be as high as {percent(chanceNewHigh ?? 1)}. People found{" "}
            {plural(modes, "mode")}
            {likely > modes && `, and there are probably at least ${likely}`}.
            {merges > 0 &&
              ` Replayed after ${plural(merges, "merge")}, which can make it look finished sooner.`}{" "}
            Reading only what a grader failed says nothing about the failures that it missed.
          </li>
          <li className="text-[13px] text-muted">
            The common rule of thumb, 100 trials read and the last 20 with nothing new, is{" "}
            <strong className="font-semibold text-ink">{ruleOfThumb.met ? "met" : "not met"}</strong>:{" "}
            {count(report.read)} were read, and the last {count(ruleOfThumb.streak)}, passes included, brought
            nothing new. {WHY_NOT_PASSES}
          </li>
        </ul>
        <LineChart
          description={`The discovery curve: ${plural(modes, "mode")}, the last found at tagged failure ${report.lastNewAt}.`}
          series={[{ name: "Modes found", points: discoverySteps(report) }]}
          xLabel="Tagged failures, in the order of reading"
          yDomain={[0, modes + 1]}
          formatY={count}
        />
      </div>
    </FoldedPanel>
  );
}

/** Level until the failure that brings a new mode. */
function discoverySteps({ curve }: ModeReport): ChartPoint[] {
  const modesAt = new Map<number, number>();
  curve.forEach(({ failures, modes }, index) => {
    const before = curve[index - 1];
    if (before && before.modes < modes) modesAt.set(failures - 1, before.modes);
    modesAt.set(failures, modes);
  });
  return [...modesAt].map(([x, y]) => ({ x, y }));
}

function Condition({
  name,
  met,
  progress,
  children,
}: {
  name: string;
  met: boolean;
  progress: number;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex flex-col gap-1">
      <div className="flex flex-wrap justify-between gap-x-3">
        <span className="font-medium">{name}</span>
        <span className={met ? "text-pass" : "text-muted"}>
          {met && "✓ Met: "}
          {children}
        </span>
      </div>
      <Bar parts={[{ value: Math.min(1, progress), tone: met ? "pass" : "accent" }]} of={1} />
    </li>
  );
}
