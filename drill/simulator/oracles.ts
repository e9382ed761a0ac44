import { fromRecord } from '../../store/commands.js';
import type { Acknowledged } from '../../store/verify/verdict.js';
import { clerk } from './cast/errands.js';
import type { Handlers } from './cast/handlers.js';
import { type Broker, partitions } from './kafka/broker.js';
import type { World } from './world.js';

// What the checker cannot know from the database alone. None of it depends on the model.

/** The incidents that the simulator's own mischief explains. Any other is a fault in Caseline. */
const explained = new Set([
  'CALLBACK_FAILED',
  'CANCELLED_TASK_SUCCEEDED',
  'CONDITION_FAILED',
  'ENDLESS_LOOP',
  'ERROR_NOT_CAUGHT',
  'EXPRESSION_FAILED',
  'HANDLER_FAILED',
  'HANDLER_TIMED_OUT',
  'RESULTS_OUTDATED',
  'WORKER_LOST',
]);

export async function unexplainedFailures({ store: { db } }: World): Promise<string[]> {
  const incidents = await db.query<{ caseId: string; code: string; failure: string }>(
    `select case_id as "caseId", failure ->> 'code' as code, failure::text from caseline.incidents order by id`,
  );
  const refused = await db.query<{ caseId: string }>(
    `select case_id as "caseId" from caseline.history where steps @> '[{"code": "COMMAND_FAILED"}]' order by 1`,
  );
  const letters = await db.query<{ topic: string; cause: string }>(
    'select topic, cause from caseline.dead_letters order by position',
  );
  return [
    ...incidents
      .filter(({ code }) => !explained.has(code))
      .map(({ caseId, failure }) => `Case ${caseId} has an unexplained incident: ${failure}`),
    ...refused.map(({ caseId }) => `A command failed in case ${caseId}.`),
    ...letters.map(({ topic, cause }) => `A record of ${topic} is a dead letter: ${cause}`),
  ];
}

/** Every start was repeated until it had its answer, so a case that nobody was told of is a second one. */
export async function surplusCases({ store: { db } }: World, journal: Acknowledged[]): Promise<string[]> {
  const started = await db.query<{ caseId: string }>(
    `select case_id as "caseId" from caseline.history where sequence = 1 and steps @> $1::jsonb order by 1`,
    [JSON.stringify([{ type: 'CaseStarted', actor: clerk }])],
  );
  const known = new Set(journal.flatMap((line) => (line.kind === 'start' ? line.caseId : [])));
  return started.filter(({ caseId }) => !known.has(caseId)).map(({ caseId }) => `Nobody was told of case ${caseId}.`);
}

/**
 * A callback's write is there once if its call's result was accepted, and else not at all. Each result has logged the
 * number of its call: an accepted one shows in the command that carries it or, if its task is inline, in the history.
 */
export async function miscountedCalls(world: World, broker: Broker, handlers: Handlers): Promise<string[]> {
  const { db } = world.store;
  const numbersIn = async (sql: string): Promise<number[]> =>
    (await db.query<{ call: number }>(sql)).map(({ call }) => call);
  const written = await numbersIn('select call from public.callbacks');
  const applied = await numbersIn(
    `select (step ->> 'text')::int as call from caseline.history, jsonb_array_elements(steps) as step where step ->> 'text' ~ '^[0-9]+$'`,
  );
  const accepted = new Set([...applied, ...(await callsInCommands(world, broker))]);
  world.tally.add('work', 'callbacks committed', written.length);

  const findings: string[] = [];
  for (const call of handlers.withCallbacks) {
    const [times, due] = [written.filter((each) => each === call).length, accepted.has(call) ? 1 : 0];
    if (times !== due)
      findings.push(`The callback of call ${call} was committed ${times} times, and its result accepted ${due}.`);
  }
  const twice = applied.filter((call, index) => applied.indexOf(call) !== index);
  return [...findings, ...twice.map((call) => `The result of call ${call} was applied twice.`)];
}

async function callsInCommands({ store: { topology, codec } }: World, broker: Broker): Promise<number[]> {
  const logs = Object.values(topology.commands.lanes).flatMap(({ name }) =>
    partitions.map((each) => broker.logOf(name, each)),
  );
  const calls: number[] = [];
  for (const { value } of logs.flat()) {
    const decoded = await codec.decode('command', value);
    const read = 'record' in decoded ? fromRecord(decoded.record) : decoded;
    if ('fault' in read || read.record.action.type !== 'CompleteTask') continue;
    calls.push(...(read.record.action.log ?? []).map(({ text }) => Number(text)));
  }
  return calls;
}
