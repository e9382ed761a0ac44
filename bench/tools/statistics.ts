/** By nearest rank. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)] ?? Number.NaN;
}

const figure = (value: number): string => (value < 10 ? value.toFixed(1) : Math.round(value).toLocaleString('en'));

export function medianAndRange(values: number[]): string {
  return `${figure(percentile(values, 0.5))} (${figure(Math.min(...values))}–${figure(Math.max(...values))})`;
}
