// What a test in test/stack/ uses to reach the shared stack.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, inject } from 'vitest';
import type { ServerName } from '../../cli/stack/index.js';
import type { StackRequest } from './shared-stack.js';

const controlUrl = inject('stackControlUrl');

/** The `CASELINE_*` variables of the shared stack; null when its tests are skipped. */
export const stackSettings = await ask({ action: 'settings' });

export const describeOnStack: typeof describe.skip = stackSettings ? describe : describe.skip;

/** Ends a server with SIGKILL. Start it again before the test ends: the next test needs it. */
export async function killServer(server: ServerName): Promise<void> {
  if (!/\/faults[^/]*$/.test(expect.getState().testPath ?? '')) {
    throw new Error('Other files run beside this one. Move the test to a file named test/stack/faults*.test.ts.');
  }
  await ask({ action: 'kill', server });
}

/** Starts a server again on the same ports, unless it runs, and resolves when it is ready. */
export async function startServer(server: ServerName): Promise<void> {
  await ask({ action: 'start', server });
}

// Not fetch, which gives up after five minutes: the first answer may have to wait for the download.
async function ask(question: StackRequest): Promise<Record<string, string> | null> {
  const sent = request(controlUrl, { method: 'POST', agent: false }).end(JSON.stringify(question));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(body);
  return JSON.parse(body);
}
