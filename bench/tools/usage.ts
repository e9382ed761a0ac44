// What processes use, as Linux counts it.
import { readdirSync, readFileSync } from 'node:fs';

const msPerTick = 10;

/** A process may end at any moment. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** From the third field on: the second is a name, which may hold anything. */
const statOf = (pid: number): number[] => (read(pid, 'stat').split(') ').at(-1) ?? '').split(' ').map(Number);

function familyOf(root: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(all.map((pid) => [pid, statOf(pid)[1]]));
  const family = [root];
  for (const member of family) family.push(...all.filter((pid) => parents.get(pid) === member));
  return family;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const megabytes = (text: string, field: string): number =>
  (Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0) * 1024) / 1e6;

/** With its children, both those that run and those that have ended. */
export const cpuMsOf = (pid: number): number =>
  msPerTick * sum(familyOf(pid).flatMap((member) => statOf(member).slice(11, 15)));

/** With its children. A page that they share, such as one of PostgreSQL's buffers, counts once. */
export const memoryOf = (pid: number): number =>
  sum(familyOf(pid).map((member) => megabytes(read(member, 'smaps_rollup'), 'Pss')));

/** The most that has ever been resident. */
export const peakMemoryOf = (pid: number): number => megabytes(read(pid, 'status'), 'VmHWM');

/** Returns a function that tells the CPU time which each process, and the load generator, has used since. */
export function watchCpu(processes: Record<string, number>): () => Record<string, number> {
  const look = (): [string, number][] => [
    ...Object.entries(processes).map(([name, pid]): [string, number] => [name, cpuMsOf(pid)]),
    ['load generator', sum(Object.values(process.cpuUsage())) / 1000],
  ];
  const before = Object.fromEntries(look());
  return () => Object.fromEntries(look().map(([name, ms]) => [name, ms - before[name]]));
}
