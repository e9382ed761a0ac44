// What a test in test/stack/ uses to reach the shared stack.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, inject } from 'vitest';
import type { ServerName } from '../../cli/stack/index.js';
import type { StackRequest } from './shared-stack.js';

const controlUrl = inject('stackControlUrl');

/** The `CASELINE_*` variables of the shared stack; undefined when its tests are skipped. */
export const stackSettings = controlUrl ? await ask({ action: 'settings' }) : undefined;

export const describeOnStack: typeof describe.skip = stackSettings ? describe : describe.skip;

/** Ends a server with SIGKILL. Start it again before the test ends: the next test needs it. */
export async function killServer(server: ServerName): Promise<void> {
  await ask({ action: 'kill', server });
}

/** Starts a server again on the same ports, unless it runs, and resolves when it is ready. */
export async function startServer(server: ServerName): Promise<void> {
  await ask({ action: 'start', server });
}

// Not fetch, which gives up after five minutes: the first answer may have to wait for the download.
async function ask(question: StackRequest): Promise<Record<string, string>> {
  if (!controlUrl) throw new Error('There is no stack. Put this test in test/stack/, inside describeOnStack.');
  const sent = request(controlUrl, { method: 'POST', agent: false }).end(JSON.stringify(question));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(body);
  return JSON.parse(body);
}
