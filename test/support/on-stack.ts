import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { Namespace } from './namespace.js';
import { relay } from './relay.js';
import { stackSettings } from './stack.js';
import { openSwitchboard } from './switchboard.js';

export const testProject = fileURLToPath(new URL('project', import.meta.url));

/** A group soon gives up on a killed member, and a lease soon ends. */
const impatient = {
  CASELINE_KAFKA_SESSION_TIMEOUT_MS: '3000',
  CASELINE_WORKER_LEASE_MS: '2000',
  CASELINE_TASK_RETRY_DELAY_MS: '10',
  CASELINE_PARTITIONS: '4',
};

async function openNamespace(env: object, project: string) {
  const board = await openSwitchboard();
  const ns = new Namespace(
    { ...stackSettings, ...impatient, CASELINE_RELAY: relay, SWITCHBOARD_URL: board.url, ...env },
    project,
  );
  return { ns: Object.assign(ns, { board }), close: () => ns.remove().finally(board.close) };
}

/** A namespace that is not set up yet, and is removed when the test ends. */
export async function bareNamespace(env = {}, project = testProject) {
  const { ns, close } = await openNamespace(env, project);
  onTestFinished(close);
  return ns;
}

export const freshNamespace = async (env = {}, project = testProject) => (await bareNamespace(env, project)).setUp();

/**
 * One namespace and one process for all the tests of a `describeOnStack`, which is far cheaper than one for each.
 * Call it in the suite, and take `{ ns, api, board }` from it in a test. Tests keep apart by using case types of their own.
 */
export function sharedNamespace(env = {}, project = testProject, roles?: string) {
  const shared = { ns: undefined, api: undefined, board: undefined };
  let close: (() => Promise<void>) | undefined;
  beforeAll(async () => {
    ({ ns: shared.ns, close } = await openNamespace(env, project));
    shared.board = shared.ns.board;
    await shared.ns.setUp();
    shared.api = (await shared.ns.serve(roles)).api;
  });
  beforeEach(() => shared.ns.board.reset());
  afterAll(() => close?.());
  return shared;
}

/** Adds a process to a shared namespace until the test ends. It leaves its groups in order, so nobody waits for it. */
export async function serveForTest(ns: Namespace, roles: string, env = {}, args: string[] = []) {
  const cli = ns.launch(roles, env, args);
  onTestFinished(async () => void (await cli.stop()));
  return ns.whenReady(cli);
}

/** Attributes that give a service task one of the project's handlers. */
export const counting = { 'camunda:topic': 'count' };
export const asking = { 'camunda:topic': 'ask' };

/** For a test that needs a command, and gets it from a task's result. */
export const resultsAsCommands = { CASELINE_WORKER_SHORTCUT_MS: '0' };
