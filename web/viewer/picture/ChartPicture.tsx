import { useSize } from "../common/hooks";
import type { Chart, Point } from "../replay/frame";
import { useWords } from "../words";
import { axisFor, linearAxis, tickLabel } from "./axis";
import type { Size } from "./geometry";

const MARGIN = { left: 78, right: 30, top: 18, bottom: 46 };

interface Props {
  chart: Chart;
  hidesFuture: boolean;
}

/** The values of a search over its steps: drawn up to the current one, and faintly after it. */
export function ChartPicture(props: Props) {
  const words = useWords();
  const [ref, size] = useSize<HTMLDivElement>();
  return (
    <div class="stage chart" ref={ref}>
      <svg role="img" aria-label={words.chart}>
        {size.width > 0 && <Plot {...props} {...size} />}
      </svg>
    </div>
  );
}

function Plot({ chart: { best, current, now }, hidesFuture, width, height }: Props & Size) {
  const words = useWords();
  const past = (points: Point[]) => points.filter((point) => point.time <= now.time);
  const shown = hidesFuture ? past([...best, ...current]) : [...best, ...current];
  const lastStep = Math.max(...shown.map((point) => point.step));
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const across = linearAxis(0, lastStep, Math.max(2, width / 130), 1);
  const up = axisFor(
    shown.map((point) => point.value),
    Math.max(2, height / 70),
  );
  const x = (step: number) => MARGIN.left + across.part(step) * (right - MARGIN.left);
  const y = (value: number) => bottom - up.part(value) * (bottom - MARGIN.top);
  const curve = (points: Point[]) =>
    points.map((point, at) => `${at ? "L" : "M"}${x(point.step)} ${y(point.value)}`).join("");
  const stairs = (points: Point[], end: number) =>
    points
      .map((point, at) => `${at ? "V" : `M${x(point.step)} `}${y(point.value)}H${x(points[at + 1]?.step ?? end)}`)
      .join("");
  return (
    <>
      {up.ticks.map((value) => (
        <g transform={`translate(0 ${y(value)})`}>
          <path class="grid" d={`M${MARGIN.left} 0H${right}`} />
          <text class="tick up" x={MARGIN.left - 8}>
            {tickLabel(value)}
          </text>
        </g>
      ))}
      {across.ticks.map((step) => (
        <text class="tick" x={x(step)} y={bottom + 14}>
          {tickLabel(step)}
        </text>
      ))}
      <text class="axis" x={(MARGIN.left + right) / 2} y={height - 12}>
        {words.facts.step}
      </text>
      <text class="axis" transform={`translate(14 ${(MARGIN.top + bottom) / 2}) rotate(-90)`}>
        {up.isLogarithmic ? words.logarithmicValue : words.facts.value}
      </text>
      {!hidesFuture && <path class="curve currentValue future" d={curve(current)} />}
      {!hidesFuture && <path class="curve bestValue future" d={stairs(best, lastStep)} />}
      <path class="curve currentValue" d={curve(past(current))} />
      <path class="curve bestValue" d={stairs(past(best), now.step)} />
      <path class="cursor" d={`M${x(now.step)} ${MARGIN.top}V${bottom}`} />
      <circle class="now" cx={x(now.step)} cy={y(now.value)} r={5.5} />
    </>
  );
}
