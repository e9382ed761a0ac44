// SEEDS=5000 npx vitest run test/engine/random/migration   runs it for longer. FIRST_SEED repeats a failure.
import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import { idsIn } from '../../../engine/migration/renaming.js';
import { starvedJoins } from '../../../engine/migration/starved-joins.js';
import { Run } from '../../../engine/run/run.js';
import { readModel } from '../model-builder.js';
import type { TestCase } from '../test-case.js';
import { Dice } from './dice.js';
import { randomModels } from './random-model.js';
import { wander } from './walk.js';

const first = Number(process.env.FIRST_SEED ?? 0);
const seeds = Array.from({ length: Number(process.env.SEEDS ?? 40) }, (_, index) => first + index);

const MARK = '_renamed';

/** The same process with other ids for all its elements and flows. */
async function renamedCopy(xml: string) {
  const original = await readModel(xml);
  const ids = [...idsIn(original)].filter((id) => id !== original.id && xml.includes(` id="${id}"`));
  const references = / (id|sourceRef|targetRef|attachedToRef|default)="([^"]+)"/g;
  const model = await readModel(
    xml.replace(references, (whole, name, id) => (ids.includes(id) ? ` ${name}="${id}${MARK}"` : whole)),
  );
  return { model, there: ids.map((id) => [id, id + MARK]), back: ids.map((id) => [id + MARK, id]) };
}

/** What happened, without what a migration may change: ids, the keys of models, and the numbers that reviews use up. */
function storyOf({ events, state }: TestCase) {
  const numbers = new Map<number, number>();
  const story = JSON.stringify([events, state.status, state.dossier], (key, value) => {
    if (key === 'modelKey') return value?.split(' ')[0];
    if (key !== 'visit' && key !== 'tokenId') return value;
    return numbers.get(value) ?? numbers.set(value, numbers.size).get(value);
  });
  return JSON.parse(story.replaceAll(MARK, ''));
}

test.for(seeds)(
  'seed %i: migrating to an equal or a renamed model at any wait changes nothing',
  async (seed, { skip }) => {
    // Given
    const sources = randomModels(new Dice(seed)).map((builder) => builder.xml());
    const [models, equals] = [await Promise.all(sources.map(readModel)), await Promise.all(sources.map(readModel))];
    const renamed = await Promise.all(sources.map(renamedCopy));
    const current = [...models];
    const dice = new Dice(seed + 1);

    // When
    const migrated = wander(models, seed, true, (subject) => {
      for (const [index, { model, there, back }] of renamed.entries()) {
        const target = dice.pick([models[index], equals[index], model].filter((each) => each !== current[index]));
        const mapping = Object.fromEntries(target === model ? there : current[index] === model ? back : []);
        const obstacles = subject.migrate(target, { mapping });
        if (obstacles.join() === 'called: PROCESS_NOT_RUNNING') continue;
        assert.deepEqual(obstacles, []);
        current[index] = target;
      }
    });

    // Then
    const left = wander(models, seed, false);
    // Like any command, a migration starts the count of steps anew, so an endless loop is stopped elsewhere.
    skip(left.failures.some(({ failure }) => failure.code === 'ENDLESS_LOOP'));
    assert.deepEqual(storyOf(migrated), storyOf(left));
  },
);

/** A token too many on one branch shows only once the others are used up. */
function cancelIfStarved(subject: TestCase): boolean {
  const isStarved = starvedJoins(new Run(subject.model, subject.state, subject.context)).length > 0;
  if (isStarved) subject.send({ type: 'Cancel' });
  return isStarved;
}

test.each(seeds)('seed %i: after any migrations that are accepted, nothing waits for nothing', async (seed) => {
  // Given versions that are drawn alike at first, and differ from some throw of the dice on
  const dice = new Dice(seed + 1);
  const versions = await Promise.all(
    [Number.POSITIVE_INFINITY, ...Array.from({ length: 4 }, () => dice.below(150))].map((alike) => {
      const [same, other] = [new Dice(seed), new Dice(seed + alike)];
      let throws = 0;
      const below = (limit: number) => (throws++ < alike ? same : other).below(limit);
      return Promise.all(randomModels(Object.assign(new Dice(0), { below })).map((builder) => builder.build()));
    }),
  );
  let tries = 0;

  // When: the walk checks every token after each of them.
  const migrated = wander(versions[0], seed, true, (subject) => {
    if (!cancelIfStarved(subject) && tries++ < 30) subject.migrate(dice.pick(versions.flat()));
  });

  // Then
  expect([migrated.state.process.tokens, migrated.waits]).toEqual([[], []]);
});

test.each(seeds)('seed %i: after any moves that are accepted, nothing waits for nothing', async (seed) => {
  // Given
  const models = await Promise.all(randomModels(new Dice(seed)).map((builder) => builder.build()));
  const dice = new Dice(seed + 1);
  let tries = 0;

  // When: the walk checks every token after each of them.
  const moved = wander(models, seed, true, (subject) => {
    if (cancelIfStarved(subject) || tries++ > 30 || dice.oneIn(2)) return;
    const token = dice.pick(subject.state.process.tokens);
    const model = models[token.modelKey ? 1 : 0];
    const before = subject.state;
    const obstacles = subject.move({
      process: model.id,
      cancel: dice.oneIn(5) ? [] : [token.elementKey.split(' ')[0]],
      start: dice.oneIn(5) ? [] : [dice.pick([...idsIn(model)])],
    });
    if (obstacles.length > 0) assert.equal(subject.state, before);
    else cancelIfStarved(subject);
  });

  // Then
  expect([moved.state.process.tokens, moved.waits]).toEqual([[], []]);
});
