import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { DatabaseUnavailable } from '../store/database/errors.js';

/** A part of a process that runs until it is told to stop. */
export interface Service {
  /** Why it cannot do its work just now, if it cannot. */
  notReady(): string | undefined;
  /** Finishes or hands back what it has in hand. */
  stop(): Promise<void>;
}

export interface Loop {
  log: Logger;
  signal: AbortSignal;
}

/** Stops any number of loops. Each listens while it waits, and Node would take more than ten for a leak. */
export function loopStopper(): AbortController {
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  return stopper;
}

/** The service that consists of these loops. It is as ready as what they read, and closes that once they have ended. */
export function startLoops(
  log: Logger,
  start: (loop: Loop) => Promise<void>[],
  input: { notReady?: Service['notReady']; close?(): Promise<void> } = {},
): Service {
  const stopping = loopStopper();
  const running = Promise.all(start({ log, signal: stopping.signal }));
  return {
    notReady: () => input.notReady?.(),
    async stop() {
      stopping.abort();
      await running;
      await input.close?.();
    },
  };
}

/** Ends early, without an error, when the signal is aborted. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  setTimeout(ms, undefined, { signal }).catch(() => {});

/** Tries `work` until it succeeds, for as long as its errors are outages. Throws the last one if the signal aborts. */
export async function waitOutOutages<Result>(
  { log, signal }: Loop,
  work: () => Promise<Result>,
  isOutage: (error: unknown) => boolean = (error) => error instanceof DatabaseUnavailable,
): Promise<Result> {
  for (let delayMs = 100; ; delayMs = Math.min(delayMs * 2, 3000)) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || signal.aborted) throw error;
      log.warn(`Waiting: ${(error as Error).message}`);
      await pause(delayMs, signal);
      if (signal.aborted) throw error;
    }
  }
}

/** Runs `round` again and again, with a pause whenever it finds no more to do. A failed round is logged and repeated. */
export async function repeat(
  { log, signal }: Loop,
  pauseMs: number,
  round: () => Promise<'more' | 'done'>,
): Promise<void> {
  while (!signal.aborted) {
    try {
      if ((await round()) === 'done') await pause(pauseMs, signal);
    } catch (error) {
      if (error instanceof DatabaseUnavailable) log.warn(`Waiting: ${error.message}`);
      else log.error({ err: error }, 'A background round failed, and will be repeated.');
      await pause(1000, signal);
    }
  }
}

/** Rests after the work, so that it has the database for only this share of the time. */
export async function usingShare<Result>(
  share: number,
  { signal }: Loop,
  work: () => Promise<Result>,
): Promise<Result> {
  const startedAt = performance.now();
  const result = await work();
  await pause((performance.now() - startedAt) * (1 / share - 1), signal);
  return result;
}
