// The global setup: one real stack for all the tests in test/stack/, which reach it through ./stack.ts.
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import type { TestProject } from 'vitest/node';
import { missingPrerequisites, type ServerName, type Stack, startStack } from '../../cli/stack/index.js';

export type StackRequest = { action: 'settings' } | { action: 'kill' | 'start'; server: ServerName };

declare module 'vitest' {
  interface ProvidedContext {
    stackControlUrl: string;
  }
}

interface SharedStack {
  /** Gives the stack's settings, or null when its tests are skipped. */
  answer(request: StackRequest): Promise<Record<string, string | undefined> | null>;
  close(): Promise<void>;
}

export default async function setup(project: TestProject) {
  const envFile = process.env.BORROWED_STACK;
  const stack = envFile ? borrowedStack(envFile) : ownStack();

  const control = createServer(async (request, response) => {
    try {
      response.end(JSON.stringify(await stack.answer((await json(request)) as StackRequest)));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(control.listen(0, '127.0.0.1'), 'listening');
  project.provide('stackControlUrl', `http://127.0.0.1:${(control.address() as AddressInfo).port}`);

  return async () => {
    control.close();
    await stack.close();
  };
}

/** Says loudly what is skipped and why. In CI nothing may be skipped, so there it throws. */
export async function canRunStack(tests: string): Promise<boolean> {
  const missing = await missingPrerequisites();
  if (missing.length === 0) return true;
  const reasons = missing.map((message) => `  - ${message}`).join('\n');
  if (process.env.CI === 'true') throw new Error(`CI must run ${tests}, but cannot:\n${reasons}`);
  process.stderr.write(`\n*** SKIPPING ${tests} ***\n${reasons}\n\n`);
  return false;
}

/** Starts on first use: many runs need no stack, and the launcher's test starts its own. */
function ownStack(): SharedStack {
  const closing = new AbortController();
  let dataDir: string | undefined;
  let starting: Promise<Stack | undefined> | undefined;

  async function start(): Promise<Stack | undefined> {
    if (!(await canRunStack('the tests on the real stack'))) return undefined;
    dataDir = await mkdtemp(join(tmpdir(), 'caseline-stack-'));
    const stack = await startStack({ dataDir, onProgress: console.log, signal: closing.signal });
    void stack.failed.then((error) => console.error(error.message));
    return stack;
  }

  return {
    async answer(request) {
      starting ??= start();
      const stack = await starting;
      if (request.action !== 'settings') await stack?.servers[request.server][request.action]();
      return stack?.settings ?? null;
    },
    async close() {
      closing.abort();
      const stack = await starting?.catch(() => undefined); // The tests have reported a failure to start.
      await stack?.stop();
      if (dataDir) await rm(dataDir, { recursive: true, force: true });
    },
  };
}

function borrowedStack(envFile: string): SharedStack {
  return {
    async answer({ action }) {
      if (action !== 'settings') throw new Error(`Cannot ${action} a server of the stack in BORROWED_STACK.`);
      return { ...parseEnv(await readFile(envFile, 'utf8')) };
    },
    async close() {},
  };
}
