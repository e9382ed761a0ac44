import { vi } from 'vitest';
import { startTelemetry } from '../../cli/telemetry/start.js';
import { keptLog } from '../support/kept-log.js';

/** Starts the export in the test's own process, as `serve` does with these variables. */
export async function exportWith(env: Record<string, string>) {
  const { log, lines } = keptLog();
  const cleanUps = [];
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  await startTelemetry(log, { defer: (cleanUp) => cleanUps.push(cleanUp) });
  vi.unstubAllEnvs();
  return { lines, stop: async () => cleanUps.pop()?.() };
}
