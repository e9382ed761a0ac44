// SEEDS=20000 npx vitest run test/engine/random   runs it for longer. FIRST_SEED repeats a failure.
import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import { Dice } from './dice.js';
import { randomModels } from './random-model.js';
import { walk } from './walk.js';

const first = Number(process.env.FIRST_SEED ?? 0);
const seeds = Array.from({ length: Number(process.env.SEEDS ?? 100) }, (_, index) => first + index);

test.each(seeds)(
  'seed %i: a case restored at every step ends as one kept in memory, and leaves nothing',
  async (seed) => {
    // Given
    const models = await Promise.all(randomModels(new Dice(seed)).map((builder) => builder.build()));
    // When
    const kept = walk(models, seed, false);
    const restored = walk(models, seed, true);
    // Then
    assert.deepEqual(restored.events, kept.events);
    assert.deepEqual(restored.state, kept.state);
    expect([restored.state.process.tokens, restored.waits, restored.subscriptions]).toEqual([[], [], []]);
  },
);
