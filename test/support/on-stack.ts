import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { Namespace } from './namespace.js';
import { stackSettings } from './stack.js';
import { openSwitchboard } from './switchboard.js';

const testProject = fileURLToPath(new URL('project', import.meta.url));

/** A group soon gives up on a killed member, and a lease soon ends. */
const impatient = {
  CASELINE_KAFKA_SESSION_TIMEOUT_MS: '3000',
  CASELINE_WORKER_LEASE_MS: '2000',
  CASELINE_TASK_RETRY_DELAY_MS: '10',
  CASELINE_PARTITIONS: '4',
};

async function openNamespace(env: object, project: string) {
  const board = await openSwitchboard();
  const ns = new Namespace({ ...stackSettings, ...impatient, SWITCHBOARD_URL: board.url, ...env }, project);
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
 * Call it in the suite, and take `{ ns, api }` from it in a test. Tests keep apart by using case types of their own.
 */
export function sharedNamespace(env = {}, project = testProject, roles?: string) {
  const shared = { ns: undefined, api: undefined };
  let close: (() => Promise<void>) | undefined;
  beforeAll(async () => {
    ({ ns: shared.ns, close } = await openNamespace(env, project));
    await shared.ns.setUp();
    shared.api = (await shared.ns.serve(roles)).api;
  });
  beforeEach(() => shared.ns.board.reset());
  afterAll(() => close?.());
  return shared;
}

/** Attributes that give a service task one of the project's handlers. */
export const counting = { 'camunda:topic': 'count' };
export const asking = { 'camunda:topic': 'ask' };
