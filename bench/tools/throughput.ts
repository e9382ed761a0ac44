import { setTimeout } from 'node:timers/promises';
import type { Load, System } from '../systems/system.js';
import type { Figures } from './statistics.js';
import { memoryOf, watchCpu } from './usage.js';

const lookEveryMs = 100;

export async function peakOf(system: System, load: Load, warmUpMs: number, durationMs = 15_000): Promise<Figures> {
  await burst(system, load, warmUpMs);
  return burst(system, load, durationMs);
}

/**
 * Drives cases for this long, and times them from the first start to the last completion. They are counted in the
 * system's own store, which must show as many as were started.
 */
export async function burst(system: System, load: Load, durationMs: number): Promise<Figures> {
  const before = await system.finished();
  const cpuUsed = watchCpu(system.processes);
  const startedAt = performance.now();
  const started = await driveUntil(load, () => performance.now() > startedAt + durationMs);
  const seconds = (performance.now() - startedAt) / 1000;
  const cpu = Object.entries(cpuUsed());
  const memory = Object.entries(system.processes).map(([name, pid]) => [`MB: ${name}`, memoryOf(pid)]);
  const finished = (await system.finished()) - before;
  if (finished !== started) throw new Error(`${started} cases were started, but the store shows ${finished} finished.`);
  return {
    'cases a second': finished / seconds,
    'CPU ms a case': cpu.reduce((total, [, ms]) => total + ms, 0) / finished,
    ...Object.fromEntries(cpu.map(([name, ms]) => [`CPU ms a case: ${name}`, ms / finished])),
    ...Object.fromEntries(memory),
  };
}

/** Returns how many cases it has started, once all have ended. */
async function driveUntil({ callers, drive, underWay }: Load, isEnough: (begun: number) => boolean) {
  let [begun, driven, ended] = [0, 0, 0];
  let nextLook = Promise.resolve();

  async function call(): Promise<void> {
    while (!isEnough(begun)) {
      if (underWay && begun - ended >= underWay.most) await nextLook;
      else {
        begun++;
        await drive();
        driven++;
      }
    }
  }
  async function look(count: () => Promise<number>): Promise<void> {
    await setTimeout(lookEveryMs);
    const known = driven;
    ended = Math.max(ended, known - (await count()));
  }
  async function watch(): Promise<void> {
    while (underWay && (ended < begun || !isEnough(begun))) {
      nextLook = look(underWay.count);
      await nextLook;
    }
  }
  await Promise.all([watch(), ...Array.from({ length: callers }, call)]);
  return begun;
}
