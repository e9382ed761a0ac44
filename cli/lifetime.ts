import { once } from 'node:events';

export interface Lifetime {
  /** Aborted by the first SIGINT or SIGTERM. */
  signal: AbortSignal;
  untilStopped(): Promise<void>;
  /** Clean-ups run in reverse order, however the command ends. */
  defer(cleanUp: () => Promise<void>): void;
}

/** npm passes on a Ctrl-C that the terminal has also sent, so two signals this close together are one. */
const sameKeyPressMs = 500;

/** Runs a command that holds resources. The first signal asks it to stop; a second ends the process at once. */
export async function withLifetime(command: (lifetime: Lifetime) => Promise<void>): Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const cleanUps: (() => Promise<void>)[] = [];
  let askedAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      askedAt ??= Date.now();
      if (Date.now() - askedAt > sameKeyPressMs) process.exit(130);
      stopping.abort(new Error('Interrupted.'));
    });
  }

  async function untilStopped(): Promise<void> {
    if (!signal.aborted) await once(signal, 'abort');
  }
  try {
    await command({ signal, untilStopped, defer: (cleanUp) => cleanUps.unshift(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
