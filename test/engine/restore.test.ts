import { expect, test } from 'vitest';
import { type ModelBuilder, model } from './model-builder.js';
import { TestCase } from './test-case.js';

type Random = (below: number) => number;

function seeded(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Nested blocks with one way in and one way out, so every case can end. Conditions fail while `n` is a word. */
function randomModel(random: Random): ModelBuilder {
  const builder = model();
  let count = 0;

  function addBlock(depth: number): void {
    const id = `e${count++}`;
    const shape = depth === 0 ? random(2) : 2 + random(4);
    if (shape === 0) builder.task(id);
    else if (shape === 1) builder.userTask(id);
    else if (shape === 2) addSequence(depth - 1);
    else if (shape === 3) addLoop(id, depth - 1);
    else addBranches(id, shape === 4 ? 'parallelGateway' : 'exclusiveGateway', depth - 1);
  }

  function addSequence(depth: number): void {
    addBlock(depth);
    addBlock(depth);
  }

  function addLoop(id: string, depth: number): void {
    builder.serviceTask(id);
    addBlock(depth);
    builder
      .userTask(`${id}-check`, { default: `${id}-exit` })
      .when('${n == 0}')
      .to(id);
    builder.from(`${id}-check`).via(`${id}-exit`);
  }

  function addBranches(id: string, gateway: string, depth: number): void {
    builder.element(gateway, id).raw(`<${gateway} id="${id}-join"/>`);
    for (const condition of ['= n < 2', '${n >= 2}']) {
      builder.from(id).when(condition);
      addBlock(depth);
      builder.to(`${id}-join`);
    }
  }

  addBlock(4);
  return builder.end();
}

/** Stores and loads as jsonb does, keys in another order, and freezes the result so that any mutation throws. */
function restore<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_key, part) => {
    if (typeof part !== 'object' || part === null) return part;
    return Object.freeze(Array.isArray(part) ? part : Object.fromEntries(Object.entries(part).reverse()));
  });
}

function walk(subject: TestCase, random: Random, beforeStep: () => void): void {
  for (let retried = 0; subject.state.status === 'active'; ) {
    const failure = subject.failures[retried];
    if (failure) subject.editDossier({ n: 1 });
    beforeStep();
    if (failure) {
      subject.send({ type: 'Continue', tokenId: failure.tokenId });
      retried++;
    } else {
      const { open } = subject;
      subject.complete(open[random(open.length)] ?? 'any task', { n: random(8) === 0 ? 'word' : random(5) });
    }
  }
}

test.each(Array.from({ length: 100 }, (_, index) => index * 7919))(
  'seed %i: a case restored before every step runs like one kept in memory',
  async (seed) => {
    // Given
    const built = await randomModel(seeded(seed)).build();
    const kept = new TestCase(built, { n: 1 });
    const restored = new TestCase(built, { n: 1 });
    // When
    walk(kept, seeded(seed + 1), () => expect(restore(kept.state)).toStrictEqual(kept.state));
    walk(restored, seeded(seed + 1), () => {
      restored.state = restore(restored.state);
    });
    // Then
    expect(restored.events).toEqual(kept.events);
    expect(restored.state).toEqual(kept.state);
    expect(restored.state.process.tokens).toEqual([]);
  },
);
