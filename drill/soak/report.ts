import { MiB, type Sample, type Trend } from './flatness.js';

export const inMiB = (bytes: number): string => (bytes / MiB).toFixed(1);

const rowsOf = (table: string) => (sample: Sample) => sample.tables[table]?.rows ?? 0;
const total = ({ tables }: Sample, unit: Trend['unit']) =>
  Object.values(tables).reduce((sum, size) => sum + size[unit], 0);

const columns: Record<string, (sample: Sample) => string | number> = {
  Minute: ({ seconds }) => (seconds / 60).toFixed(1),
  'Cases run': ({ cases }) => cases,
  'Heap MiB': ({ heapBytes }) => inMiB(heapBytes),
  'RSS MiB': ({ residentBytes }) => inMiB(residentBytes),
  Outbox: rowsOf('outbox'),
  Inbox: rowsOf('inbox'),
  History: rowsOf('history'),
  'All rows': (sample) => total(sample, 'rows'),
  'Tables MiB': (sample) => inMiB(total(sample, 'bytes')),
  'Slot lag MiB': ({ slotLagBytes }) => inMiB(slotLagBytes),
  'WAL kept MiB': ({ slotKeptBytes }) => inMiB(slotKeptBytes),
};

export const heading = Object.keys(columns).join('  ');

export const lineOf = (sample: Sample): string =>
  Object.entries(columns)
    .map(([title, of]) => `${of(sample)}`.padStart(title.length))
    .join('  ');

export function describeGrowth({ name, unit, before, after, allowed }: Trend): string {
  const figure = (value: number) => (unit === 'rows' ? `${Math.floor(value)} rows` : `${inMiB(value)} MiB`);
  return `${name} grew from ${figure(before)} to ${figure(after)}. Up to ${figure(allowed)} counts as flat.`;
}
