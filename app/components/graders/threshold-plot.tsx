import type { ReactNode } from "react";
import { percent } from "~/domain/format";
import { type Cutoff, RATE_NAMES } from "~/domain/grader";
import type { ThresholdPoint } from "~/services/graders/mistakes";
import { LineChart } from "../charts/line-chart";
import { FoldedPanel } from "../ui/details";

export function ThresholdPlot({ points, cutoff }: { points: ThresholdPoint[]; cutoff?: Cutoff }): ReactNode {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) return null;
  // The chart's ticks are whole numbers, so scores are stretched by a power of ten.
  const scale = 10 ** Math.ceil(Math.log10(10 / (last.threshold - first.threshold)));
  const best = points.reduce((a, b) => (b.tpr + b.tnr > a.tpr + a.tnr ? b : a));
  const series = (["tnr", "tpr"] as const).map((rate) => ({
    name: RATE_NAMES[rate],
    points: points.map((point) => ({ x: point.threshold * scale, y: point[rate] })),
  }));
  const inRange = cutoff && cutoff.threshold >= first.threshold && cutoff.threshold <= last.threshold;
  const current = inRange
    ? [
        {
          name: "Threshold in use",
          reference: true,
          points: [0, 1].map((y) => ({ x: cutoff.threshold * scale, y })),
        },
      ]
    : [];
  return (
    <FoldedPanel title="Choosing a threshold" hint="which scores should pass">
      <LineChart
        description="Failures caught and passes recognised, at each threshold"
        series={[...series, ...current]}
        xLabel={`Threshold (${cutoff?.direction ?? "higher"} scores pass)`}
        formatX={(x) => String(Number((x / scale).toPrecision(6)))}
      />
      <p className="text-[13px] text-muted">
        On the tasks kept for tuning, a threshold of {best.threshold} does best: it catches{" "}
        {percent(best.tnr)} of failures and recognises {percent(best.tpr)} of passes. It may do worse on other
        tasks, so confirm any change on the held-back ones.
      </p>
    </FoldedPanel>
  );
}
