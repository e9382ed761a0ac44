/** What one run has measured, by the name under which it is printed. */
export type Figures = Record<string, number>;

/** By nearest rank. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)] ?? Number.NaN;
}

export const figure = (value: number): string =>
  value < 10 ? value.toFixed(2) : Math.round(value).toLocaleString('en');

export function medianAndRange(values: number[]): string {
  return `${figure(percentile(values, 0.5))} (${figure(Math.min(...values))}–${figure(Math.max(...values))})`;
}

export const titled = (title: string, figures: Figures): Figures =>
  Object.fromEntries(Object.entries(figures).map(([measure, value]) => [`${title}, ${measure}`, value]));

export function printRun(title: string, figures: Figures): void {
  console.log(`${title}: ${Object.values(figures).map(figure).join(' | ')}`);
}

export function printRuns(title: string, runs: Figures[]): void {
  console.log(`\n${title}: median (range) of ${runs.length} runs`);
  for (const measure of Object.keys(runs[0] ?? {})) {
    console.log(`  ${measure.padEnd(60)} ${medianAndRange(runs.map((run) => run[measure] as number))}`);
  }
}
