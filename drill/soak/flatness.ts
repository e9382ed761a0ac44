export interface Size {
  rows: number;
  /** With its indexes and partitions, and the room that vacuum has yet to free. */
  bytes: number;
}

export interface Sample {
  seconds: number;
  cases: number;
  heapBytes: number;
  residentBytes: number;
  /** The WAL that the slot has not confirmed. */
  slotLagBytes: number;
  /** The WAL that the slot keeps. */
  slotKeptBytes: number;
  tables: Record<string, Size>;
}

export interface Measure {
  name: string;
  unit: 'rows' | 'bytes';
  of(sample: Sample): number;
  /** It may rise by this share, and by this much for chance. Steady growth from nothing is a share of 0.5. */
  share: number;
  noise: number;
}

export interface Trend extends Pick<Measure, 'name' | 'unit'> {
  /** The peaks of the run's middle third and of its last. The first third fills the tables. */
  before: number;
  after: number;
  allowed: number;
}

export const MiB = 2 ** 20;

const bytesIn = ({ tables }: Sample): number => Object.values(tables).reduce((sum, { bytes }) => sum + bytes, 0);

const ofWhole: Measure[] = [
  { name: 'heap', unit: 'bytes', of: ({ heapBytes }) => heapBytes, share: 0.05, noise: 0 },
  { name: 'resident memory', unit: 'bytes', of: ({ residentBytes }) => residentBytes, share: 0.15, noise: 0 },
  { name: 'slot lag', unit: 'bytes', of: ({ slotLagBytes }) => slotLagBytes, share: 0.2, noise: 16 * MiB },
  { name: 'WAL kept', unit: 'bytes', of: ({ slotKeptBytes }) => slotKeptBytes, share: 0.2, noise: 32 * MiB },
  // A slow leak hides in each table's allowance, but not in this one.
  { name: 'all tables', unit: 'bytes', of: bytesIn, share: 0.05, noise: MiB },
];

const ofTable = (name: string): Measure[] => [
  { name, unit: 'rows', of: ({ tables }) => tables[name]?.rows ?? 0, share: 0.2, noise: 50 },
  { name, unit: 'bytes', of: ({ tables }) => tables[name]?.bytes ?? 0, share: 0.2, noise: MiB },
];

/** Of the process, the slot, and every table that the namespace has. Peaks, since most of them rise and fall in turn. */
export function trendsOf(samples: Sample[]): Trend[] {
  const last = samples.at(-1);
  const third = (index: number) =>
    samples.filter(({ seconds }) => Math.ceil((3 * seconds) / (last?.seconds ?? 0)) === index);
  const [middle, end] = [third(2), third(3)];
  if (!last || middle.length < 2 || end.length < 2) throw new Error('There are too few samples to judge by.');
  return [...ofWhole, ...Object.keys(last.tables).flatMap(ofTable)].map(({ name, unit, of, share, noise }) => {
    const [before, after] = [Math.max(...middle.map(of)), Math.max(...end.map(of))];
    return { name, unit, before, after, allowed: before * (1 + share) + noise };
  });
}

export const hasGrown = ({ after, allowed }: Trend): boolean => after > allowed;
