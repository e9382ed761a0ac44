import { BpmnError } from '../../../sdk/index.js';
import { deploy } from '../../../store/deployments/deploy.js';
import { answerRequests } from '../../../store/requests.js';
import type { Policy } from '../../../store/store.js';
import type { World } from '../world.js';
import { errorCode } from './data.js';
import type { Repertoire } from './models.js';

/** One seed's settings. The random models call `fault()` in their expressions, which throws while a spell lasts. */
export function policyOf({ store: { policy }, dice, weather }: World): Policy {
  let spell = { until: 0, error: new Error() };
  function fault(): boolean {
    if (Date.now() >= spell.until && weather.strikes('spell of failing expressions')) {
      spell = {
        until: Date.now() + 100,
        error: dice.oneIn(2) ? new Error('It failed.') : new BpmnError(errorCode(dice)),
      };
    }
    if (weather.isStormy && Date.now() < spell.until) throw spell.error;
    return false;
  }
  return {
    ...policy,
    limits: { ...policy.limits, stepsPerTransaction: 300 },
    attempts: dice.pick([1, 3]),
    firstRetryDelayMs: dice.pick([10, 1000]),
    workerLeaseMs: dice.pick([1000, 10_000]),
    userLeaseMs: dice.pick([5000, 15 * 60_000]),
    batchPageSize: dice.pick([1, 50]),
    functions: new Map([['fault', fault]]),
  };
}

/** Returns the task types that need a handler. */
export async function deployAll(world: World, policy: Policy, { models }: Repertoire): Promise<string[]> {
  const store = { ...world.store, policy };
  const files = models.map((model) => ({ name: `${model.id}.bpmn`, bytes: Buffer.from(model.xml()) }));
  for (const { name, bytes } of files) world.tell(`${name}\n${bytes}`);
  const [answer] = await answerRequests(store, [await deploy(store, files, 'modeller')]);
  if (answer && 'refusal' in answer) throw answer.refusal;
  const rows = await store.db.query<{ type: string }>(
    'select distinct jsonb_array_elements_text(task_types) as type from caseline.case_types order by 1',
  );
  return rows.map(({ type }) => type);
}
