import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { idAt, timeOfId } from '../../store/ids.js';
import { type Api, taskAt, waiting } from '../../test/support/api.js';
import { Namespace } from '../../test/support/namespace.js';
import { dossier, order, orderDossier, threeSteps } from '../models/index.js';
import { Http } from '../tools/http.js';
import type { Ground, System } from './system.js';

const project = fileURLToPath(new URL('../project', import.meta.url));

/** Settings from the caller's environment can be tried out. The stack's addresses always win. */
const tried = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('CASELINE_')));

export async function emptyNamespace({ stack, defer }: Ground, relay = tried.CASELINE_RELAY ?? 'debezium') {
  const ns = new Namespace({ ...tried, ...stack.settings, CASELINE_RELAY: relay }, project);
  defer(() => ns.remove());
  return ns.setUp();
}

export const clientOf = ({ url, token }: Api): Http => new Http(url, { authorization: `Bearer ${token}` });

/** One process with all roles. */
export async function caselineIn(ns: Namespace, { stack: { servers }, defer }: Ground, env = {}) {
  const { api, pid } = await ns.serve(undefined, env);
  await Promise.all([api.deploy(threeSteps), api.deploy(order)]);
  const http = clientOf(api);
  defer(() => http.close());
  const processes = {
    Caseline: pid,
    PostgreSQL: servers.postgres.pid,
    ...(ns.env.CASELINE_RELAY !== 'embedded' && { Kafka: servers.kafka.pid }),
    ...(ns.env.CASELINE_RELAY === 'debezium' && { Connect: servers.connect.pid }),
  };
  return { ...loadsOn(http, activeCounter(ns)), api, processes, finished: () => ns.completedCases() };
}

function loadsOn(http: Http, count: () => Promise<number>): Pick<System, 'steps' | 'orders' | 'runSteps'> {
  const start = JSON.stringify({ type: 'steps', dossier });
  const underWay = { most: 2000, count };

  async function runSteps(): Promise<void> {
    const { id, status } = await http.post('/v1/cases', start, waiting);
    if (status !== 'completed') throw new Error(`Case ${id} did not complete.`);
  }
  async function driveOrder(): Promise<void> {
    const businessKey = randomUUID();
    const priced = await http.post('/v1/cases', { type: 'order', businessKey, dossier: orderDossier }, waiting);
    await http.post(`/v1/tasks/${taskAt(priced, 'approve').id}/complete`, { dossier: { approved: true } });
    await http.post('/v1/messages', {
      name: 'paid',
      correlationKey: businessKey,

      payload: { paid: true },
    });
  }
  return {
    steps: { callers: 256, drive: () => http.post('/v1/cases', start), underWay },
    orders: { callers: 256, drive: driveOrder, underWay },
    runSteps,
  };
}

/** Reads only the cases of the last moments, so that counting costs as little among a million as among none. */
function activeCounter(ns: Namespace): () => Promise<number> {
  let from = idAt(new Date(), 0);
  return async () => {
    const [{ count, oldest }] = await ns.db.query(
      `select count(*)::int, min(id::text) as oldest from caseline.cases
       where id >= $1 and status = 'active' and type in ('steps', 'order')`,
      [from],
    );
    // A start that has yet to commit may have an earlier id.
    const earliest = (oldest ? timeOfId(oldest) : new Date()).getTime() - 500;
    from = idAt(new Date(earliest), 0);
    return count;
  };
}
