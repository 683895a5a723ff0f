import { scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import type { ReactNode } from "react";
import { percent } from "~/domain/format";

export interface ChartPoint {
  x: number;
  y: number;
  /** With `high`, the interval that is drawn as a band. */
  low?: number;
  high?: number;
}

export interface Series {
  name: string;
  points: ChartPoint[];
  /** Dashed and grey: something to compare with, not a measurement. */
  reference?: boolean;
}

interface LineChartProps {
  /** What the chart shows, for someone who cannot see it. Put its figures in a table or sentence beside it. */
  description: string;
  series: Series[];
  /** The x values are whole numbers. */
  xLabel: string;
  formatX?: (x: number) => string;
  /** 0 to 1 unless given. */
  yDomain?: [number, number];
  formatY?: (y: number) => string;
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 240, 44, 16, 10, 38];
const MOST_MARKED_POINTS = 30;
const COLOURS = ["text-accent", "text-warn", "text-pass", "text-fail"];
// Each series has its own mark, so that colour is never the only signal.
const MARKS = [
  "M-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0",
  "M-3,-3h6v6h-6z",
  "M0,-4.5l4,7.5h-8z",
  "M0,-4l4,4l-4,4l-4,-4z",
];

export function LineChart(props: LineChartProps): ReactNode {
  const { description, series, xLabel, formatX = String, yDomain = [0, 1], formatY = percent } = props;
  const xs = series.flatMap(({ points }) => [points[0]?.x, points.at(-1)?.x]).filter((x) => x !== undefined);
  if (xs.length === 0) return null;
  const x = scaleLinear([Math.min(...xs), Math.max(...xs)], [LEFT + 8, WIDTH - RIGHT]);
  const y = scaleLinear(yDomain, [HEIGHT - BOTTOM, TOP]);
  const atX = (point: ChartPoint): number => x(point.x);
  const curve = line<ChartPoint>(atX, (point) => y(point.y));
  const band = area<ChartPoint>(
    atX,
    (point) => y(point.low ?? point.y),
    (point) => y(point.high ?? point.y),
  );
  const wholeY = yDomain[1] > 1;
  return (
    <figure className="min-w-0">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={description} className="w-full max-w-xl">
        <g className="fill-muted text-[11px] max-sm:text-[15px]" textAnchor="middle">
          {y
            .ticks(4)
            .filter((tick) => !wholeY || Number.isInteger(tick))
            .map((tick) => (
              <g key={tick} transform={`translate(0 ${y(tick)})`}>
                <line x1={LEFT} x2={WIDTH - RIGHT} className="stroke-line" />
                <text x={LEFT - 6} dy="0.32em" textAnchor="end">
                  {formatY(tick)}
                </text>
              </g>
            ))}
          {x
            .ticks(8)
            .filter(Number.isInteger)
            .map((tick) => (
              <text key={tick} x={x(tick)} y={HEIGHT - BOTTOM + 16}>
                {formatX(tick)}
              </text>
            ))}
          <text x={(LEFT + WIDTH - RIGHT) / 2} y={HEIGHT - 4}>
            {xLabel}
          </text>
        </g>
        {series.map((one, index) => (
          <g key={one.name} className={colourOf(one, index)}>
            <path d={band(one.points) ?? ""} fill="currentColor" opacity={0.13} />
            <Stroke path={curve(one.points) ?? ""} reference={one.reference} />
            {!one.reference &&
              one.points.length <= MOST_MARKED_POINTS &&
              one.points.map((point) => (
                <Mark key={point.x} index={index} x={x(point.x)} y={y(point.y)}>
                  <title>{`${one.name}, ${formatX(point.x)}: ${formatY(point.y)}`}</title>
                </Mark>
              ))}
          </g>
        ))}
      </svg>
      <figcaption className="mt-2 flex flex-wrap gap-x-4 text-xs text-muted">
        {series.map((one, index) => (
          <span key={one.name} className="inline-flex items-center gap-1.5">
            <svg aria-hidden width={24} height={12} className={colourOf(one, index)}>
              <Stroke path="M0,6h24" reference={one.reference} />
              {!one.reference && <Mark index={index} x={12} y={6} />}
            </svg>
            {one.name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

function colourOf({ reference }: Series, index: number): string | undefined {
  return reference ? "text-muted" : COLOURS[index % COLOURS.length];
}

function Stroke({ path, reference }: { path: string; reference?: boolean }): ReactNode {
  return (
    <path
      d={path}
      fill="none"
      stroke="currentColor"
      strokeWidth={reference ? 1.25 : 2}
      strokeDasharray={reference ? "4 3" : undefined}
    />
  );
}

function Mark({
  index,
  x,
  y,
  children,
}: {
  index: number;
  x: number;
  y: number;
  children?: ReactNode;
}): ReactNode {
  return (
    <path d={MARKS[index % MARKS.length]} transform={`translate(${x} ${y})`} fill="currentColor">
      {children}
    </path>
  );
}
