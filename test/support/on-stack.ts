import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { Namespace } from './namespace.js';
import { stackSettings } from './stack.js';
import { openSwitchboard } from './switchboard.js';

const project = fileURLToPath(new URL('project', import.meta.url));

/** A group soon gives up on a killed member, and a lease soon ends. */
const impatient = {
  CASELINE_KAFKA_SESSION_TIMEOUT_MS: '3000',
  CASELINE_WORKER_LEASE_MS: '2000',
  CASELINE_TASK_RETRY_DELAY_MS: '10',
  CASELINE_PARTITIONS: '4',
};

/** A namespace that is not set up yet, and is removed when the test ends. */
export async function bareNamespace(env = {}) {
  const board = await openSwitchboard();
  const ns = new Namespace({ ...stackSettings, ...impatient, SWITCHBOARD_URL: board.url, ...env }, project);
  onTestFinished(async () => {
    await ns.remove();
    board.close();
  });
  return Object.assign(ns, { board });
}

export const freshNamespace = async (env = {}) => (await bareNamespace(env)).setUp();

/** Attributes that give a service task one of the project's handlers. */
export const counting = { 'camunda:topic': 'count' };
export const asking = { 'camunda:topic': 'ask' };
