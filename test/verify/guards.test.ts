import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { guards, importWithout, noticedBy, sabotage } from '../../drill/sabotage.js';
import { advanceBroadcasts } from '../../store/messages/broadcasts.js';
import { verify } from '../../store/verify/verify.js';
import { model } from '../engine/model-builder.js';
import { ByHand } from './by-hand.js';
import { openSites, violationsIn } from './sites.js';

const sites = await openSites();
afterAll(() => sites.close().then(sites.remove));

const models = [
  model('tally')
    .exclusive('again')
    .catchEvent('tick', { signal: 'tick' })
    .expression('add', '${n + 1}', 'n')
    .to('again'),
  model('job').serviceTask('work').end(),
  model('pair')
    .parallel('fork')
    .serviceTask('left')
    .parallel('join')
    .end()
    .from('fork')
    .serviceTask('right')
    .to('join'),
];

/** In each, no other guard can stand in for the one named. They return what the case has made of it. */
const workloads = {
  // The case waits for the same signal again, so its state cannot tell a repeat from the next one.
  async inbox(world) {
    const id = await world.start('tally', { n: 0 });
    await world.send({ kind: 'signal', name: 'tick' });
    await advanceBroadcasts(world.store, 'tick');
    await world.settle();
    await world.apply(world.commands.slice(-1));
    return world.dossierOf(id);
  },

  // The late result comes while the task is started again, so its status cannot tell whose result it is.
  async attempts(world) {
    const id = await world.start('job');
    const [frozen] = await world.claim(id);
    await world.endLeases(id);
    const [successor] = await world.claim(id);
    await world.report(frozen, { by: 'frozen' });
    await world.report(successor, { by: 'successor' });
    await world.settle();
    return world.dossierOf(id);
  },

  // Each branch adds 1 to what it has read, and each result is that of its task's only attempt.
  async lock(world) {
    const id = await world.start('pair', { n: 0 });
    for (let claims = await world.claim(id); claims.length > 0; claims = await world.claim(id)) {
      const { n } = await world.dossierOf(id);
      for (const claim of claims) await world.report(claim, { n: n + 1 });
      await world.settle();
    }
    return world.dossierOf(id);
  },
};

const right = { inbox: { n: 1 }, attempts: { by: 'successor' }, lock: { n: 2 } };
const wrong = { inbox: { n: 2 }, attempts: { by: 'frozen' }, lock: { n: 1 } };

async function run(World, namespace: string) {
  const world = await World.open(await sites.setUp(namespace));
  await world.deploy(...models);
  const dossiers = {};
  for (const guard of guards) dossiers[guard] = await workloads[guard](world);
  await world.settle();
  return { dossiers, violations: violationsIn(await verify(world.store, { atRest: true })) };
}

test('with every guard in place, repeats and late results do no harm, and the checker finds none', async () => {
  expect(await run(ByHand, 'whole')).toEqual({ dossiers: right, violations: [] });
});

test.each([
  ['inbox', /Command \S+ ran in event 2 and again in 3/],
  ['attempts', /took the outcome of attempt 1 of task \S+, after attempt 1 had ended/],
  ['lock', /Tasks \S+ and \S+ both had the lock after event 1/],
])('without the guard "%s" a case goes wrong, and the checker says how', async (guard, how) => {
  const sabotaged = await importWithout(guard, fileURLToPath(new URL('by-hand.ts', import.meta.url)));

  const { dossiers, violations } = await run(sabotaged.ByHand, `without_${guard}`);

  expect(dossiers).toEqual({ ...right, [guard]: wrong[guard] });
  expect(violations).toEqual([expect.stringMatching(new RegExp(`^${noticedBy[guard]}: .*${how.source}`))]);
});

test('a sabotage that would miss its guard refuses to run', async () => {
  expect(() => sabotage('inbox', 'store/apply-commands.ts', '// Rewritten.')).toThrow('The guard "inbox" has moved');
  await expect(importWithout('lock', fileURLToPath(new URL('../../store/digest.ts', import.meta.url)))).rejects.toThrow(
    'does not load store/lock/holders.ts',
  );
});
