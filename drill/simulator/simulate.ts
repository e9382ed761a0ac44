import { verify } from '../../store/verify/verify.js';
import { activeCases } from './cast/crowd.js';
import { dueErrands } from './cast/diligence.js';
import { batch } from './cast/errands.js';
import type { Machine } from './machine/machine.js';
import { miscountedCalls, surplusCases, unexplainedFailures } from './oracles.js';
import { digestOf, tallyHistory } from './records.js';
import { type Stage, setStage } from './stage.js';
import type { Tally } from './tally.js';
import { World } from './world.js';

export interface Outcome {
  /** Empty if the seed has passed. */
  findings: string[];
  digest: string;
  tally: Tally;
}

const [second, minute, hour] = [1000, 60_000, 3_600_000];
const stormTransactions = 60;
/** A model may make work without end, as one does that answers a signal with the same signal. */
const mostTransactionsToRest = 300;

export async function simulate(machine: Machine, seed: number, print?: (line: string) => void): Promise<Outcome> {
  const world = new World(machine, seed, print);
  const { findings, tally } = world;
  const noteEscaped = (error: unknown): void =>
    void findings.push(`A process would have died of ${(error as Error).stack}`);
  process.on('unhandledRejection', noteEscaped);
  const stage = await setStage(world);
  for (const phase of [storm, calm, finish]) if (findings.length === 0) await phase(stage);
  findings.push(...(await unexplainedFailures(world)));
  process.off('unhandledRejection', noteEscaped);
  await tallyHistory(world);
  return { findings, tally, digest: await digestOf(world) };
}

/** The crowd acts and faults strike. The checker is slow, so only some seeds call it after every commit. */
async function storm(stage: Stage): Promise<void> {
  const { world, cluster, crowd, handlers } = stage;
  const { dice, tally, weather, findings } = world;
  const eagerness = dice.pick([2, 4, 12]);
  const judgeEvery = dice.oneIn(10) ? 1 : stormTransactions / 2;
  weather.isStormy = true;
  for (let until = judgeEvery; until <= stormTransactions && findings.length === 0; until += judgeEvery) {
    while (tally.of('work', 'transactions') < until && findings.length === 0) {
      await stage.step([
        [eagerness, () => crowd.act()],
        [30, () => cluster.disturb()],
        [10, () => handlers.disturb()],
        [2, () => stage.wait(dice.pick([50, 50, 250, 250, 2 * second, 12 * second, 20 * minute, hour]))],
      ]);
    }
    await judge(stage, false);
  }
  weather.isStormy = false;
}

/** With no help from anybody, all must come to rest, and nothing be lost. */
async function calm(stage: Stage): Promise<void> {
  stage.world.tell('The faults stop.');
  stage.cluster.rebalance();
  await rest(stage);
  await judge(stage, true);
}

/** People and operators do their work. */
async function finish(stage: Stage): Promise<void> {
  const { world, clients, repertoire, broker, handlers } = stage;
  for (let round = 0; round < (repertoire.mustEnd ? 30 : 0); round++) {
    const errands = await dueErrands(world);
    if (errands.length === 0) break;
    for (const errand of errands) clients.send(errand);
    await rest(stage);
  }
  if (repertoire.mustEnd) {
    for (const id of await activeCases(world)) world.findings.push(`Case ${id} does not end.`);
    await judge(stage, true);
  }
  world.findings.push(
    ...(await surplusCases(world, clients.journal)),
    ...(await miscountedCalls(world, broker, handlers)),
  );
}

/** Rest is when a minute has passed, which is longer than any worker's lease or retry delay, and nothing has happened. */
async function rest(stage: Stage): Promise<void> {
  const { world, cluster, clients, repertoire } = stage;
  const transactions = (): number => world.tally.of('work', 'transactions');
  let limit = transactions() + mostTransactionsToRest;
  let mayCancel = !repertoire.mustEnd;
  for (let quietAt = -1, waits = 0; world.findings.length === 0; waits++) {
    while (transactions() < limit && (await stage.step()));
    if (transactions() >= limit && mayCancel) {
      world.tally.add('work', 'seeds with a runaway model');
      clients.send(batch('cancel-cases'));
      [limit, mayCancel] = [limit + 10 * mostTransactionsToRest, false];
    }
    if (transactions() >= limit || waits > mostTransactionsToRest)
      world.findings.push('The system does not come to rest.');
    else if (cluster.hasLag) await stage.wait(100);
    else if (quietAt === stage.broker.rowsCommitted) return;
    else {
      quietAt = stage.broker.rowsCommitted;
      await stage.wait(minute + second);
    }
  }
}

async function judge({ world, clients }: Stage, atRest: boolean): Promise<void> {
  const { checks } = await verify(world.store, { atRest, acknowledged: clients.journal });
  for (const { name, checked, examples } of checks) {
    world.tally.add('checks', name, checked);
    world.findings.push(
      ...examples.map(({ caseId, detail }) => `${name}: ${caseId ? `case ${caseId}: ` : ''}${detail}`),
    );
  }
}
