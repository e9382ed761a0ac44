import { expect, test } from 'vitest';
import { ASYNC_AFTER, ASYNC_BEFORE, type ModelBuilder, model, NON_INTERRUPTING } from './model-builder.js';
import { HOUR, TestCase } from './test-case.js';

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
    const shape = depth === 0 ? random(2) : 2 + random(5);
    if (shape === 0) builder.task(id, [{}, ASYNC_BEFORE, ASYNC_AFTER][random(3)]);
    else if (shape === 1) builder.userTask(id);
    else if (shape === 2) addSequence(depth - 1);
    else if (shape === 3) addLoop(id, depth - 1);
    else if (shape === 6) addInterruptible(id, depth - 1);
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

  function addInterruptible(id: string, depth: number): void {
    builder.userTask(id, { 'caseline:expiry': 'PT3H' }).exclusive(`${id}-merge`);
    builder.boundary(`${id}-remind`, id, { cycle: 'R/PT50M' }, NON_INTERRUPTING);
    builder.boundary(`${id}-late`, id, { duration: `PT${1 + random(4)}H` }).inlineTask(`${id}-chase`);
    addBlock(depth);
    builder.to(`${id}-merge`);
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

function walk(subject: TestCase, random: Random): void {
  for (let retried = 0; subject.state.status === 'active'; ) {
    const failure = subject.failures[retried];
    if (failure) subject.editDossier({ n: 1 });
    if (failure) {
      subject.send({ type: 'Continue', tokenId: failure.tokenId });
      retried++;
    } else {
      const task = subject.tasks[random(subject.tasks.length)];
      if (!task) throw new Error('The case is active, but has no task and no failure.');
      const variables = { n: random(8) === 0 ? 'word' : random(5) };
      if ('inline' in task.spec) subject.send(subject.rehearse(task.elementId, () => ({ variables })));
      else if (random(3) === 0) subject.advance(HOUR);
      else subject.complete(task.elementId, variables);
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
    kept.restoresState = false;
    // When
    walk(kept, seeded(seed + 1));
    walk(restored, seeded(seed + 1));
    // Then
    expect(restored.events).toEqual(kept.events);
    expect(restored.state).toEqual(kept.state);
    expect(restored.state.process.tokens).toEqual([]);
  },
);
