import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeVerdict } from '../../store/verify/describe.js';
import { TopicWriter } from '../../streams/kafka/topic-writer.js';
import { Client } from './client.js';
import { inflict, type Outcome } from './inflict.js';
import { judge } from './judge.js';
import { Load } from './load.js';
import { models } from './models.js';
import type { Options } from './options.js';
import { untilRecovered } from './recovery.js';
import { checkResumption, describeOutcome, tableOf, withChecks } from './report.js';
import { scheduleOf } from './schedule.js';
import { Users } from './users.js';
import { waitUntil } from './wait.js';
import { openWorld, type Run, type World } from './world.js';

/** Runs the schedule under load, prints what happens, and says whether every check has passed. */
export async function drill(options: Options, run: Run): Promise<boolean> {
  const { signal, defer, fail } = run;
  const startedAt = performance.now();
  const schedule = scheduleOf(options);
  const world = await openWorld(options, run);
  const apis = world.fleet.byRole.api.map(({ address }) => address);
  const client = new Client(apis, world.token, signal);
  const inbound = new TopicWriter(world.kafka, world.store.topology.inbound.name);
  const users = new Users(client, inbound, signal);
  defer(() =>
    writeFile(join(run.dataDir, 'journal.jsonl'), users.journal.map((line) => `${JSON.stringify(line)}\n`).join('')),
  );
  for (const model of Object.values(models)) await client.call('POST', '/v1/deployments', model.xml());

  const load = new Load(options);
  const loaded = load.run((number) => users.seeThrough(number), signal, fail);
  // The first passes warm every process up. The last shows what the measuring costs by itself.
  for (let pass = 0; pass < 3; pass++) await untilRecovered(world, users, new Date(), signal);
  const calmAt = performance.now();
  await untilRecovered(world, users, new Date(), signal);
  console.log(
    `\nWith no fault, the measure of recovery gives ${((performance.now() - calmAt) / 1000).toFixed(1)} s.\n`,
  );

  const outcomes: Outcome[] = [];
  for (const [index, planned] of schedule.entries()) {
    await load.untilBegun(planned.afterCases, signal);
    // Before the strike, so that a drill that hangs shows on what, and from when to read the logs.
    const clock = new Date().toISOString().slice(11, 19);
    process.stdout.write(
      `${clock} ${`${index + 1}`.padStart(3)} ${`${load.begun}`.padStart(7)} cases  ${planned.kind.padEnd(19)}`,
    );
    const outcome = await inflict(planned, world, users, signal);
    outcomes.push(outcome);
    console.log(describeOutcome(outcome));
  }
  load.end();
  await loaded;
  await untilAtRest(world, users, signal);
  await inbound.close();

  const verdict = withChecks(await judge(world, users, client), [checkResumption(outcomes, options.limitSeconds)]);
  const minutes = ((performance.now() - startedAt) / 60_000).toFixed(1);
  console.log(`\n${describeVerdict(verdict)}\n\n${tableOf(outcomes)}\n`);
  console.log(
    `${users.keys.length} cases and ${outcomes.length} faults in ${minutes} minutes. Clients repeated ${client.repeats} requests.`,
  );
  return verdict.ok;
}

/** If cases stay active, the checks say why. */
async function untilAtRest(world: World, users: Users, signal: AbortSignal): Promise<void> {
  const active = () => world.store.db.query(`select from caseline.cases where status = 'active' limit 1`);
  // Probes queue behind all else: the first ones behind the last inbound records, the second behind the last events.
  await untilRecovered(world, users, new Date(), signal);
  await waitUntil('every case to end', signal, async () => (await active()).length === 0).catch((error) => {
    signal.throwIfAborted();
    console.log(error.message);
  });
  await untilRecovered(world, users, new Date(), signal);
}
