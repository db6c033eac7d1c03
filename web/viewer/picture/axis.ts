export interface Axis {
  ticks: number[];
  isLogarithmic: boolean;
  /** How far along the axis a value lies, from 0 to 1. */
  part(value: number): number;
}

/** An axis with about this many ticks, at round numbers that are no closer than `finest`. */
export function linearAxis(low: number, high: number, count: number, finest = 0): Axis {
  const rough = Math.max(high > low ? high / count - low / count : 1, finest, Math.abs(high) * 1e-12);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const tick = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.floor(low / tick);
  const length = Math.max(Math.ceil(high / tick) - first, 1);
  const ticks = Array.from({ length: length + 1 }, (_, index) => (first + index) * tick);
  return { ticks, isLogarithmic: false, part: (value) => (value / tick - first) / length };
}

/** Values that fall through several powers of ten would lie flat along a linear axis. */
export function axisFor(values: number[], count: number): Axis {
  const low = Math.min(...values);
  const high = Math.max(...values);
  if (low <= 0 || high < 1000 * low) return linearAxis(low, high, count, values.every(Number.isInteger) ? 1 : 0);
  const powers = linearAxis(Math.log10(low), Math.log10(high), count, 1);
  const ticks = powers.ticks.map((power) => 10 ** power);
  return { ticks, isLogarithmic: true, part: (value) => powers.part(Math.log10(value)) };
}

export function tickLabel(value: number): string {
  const rounded = Number(value.toPrecision(10));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e7);
  return isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}
