import { expect, test } from 'vitest';
import { extensions, inputOutput, model } from './model-builder.js';
import { start } from './test-case.js';

test('a result replaces the variables that it names, and null is a value', async () => {
  const claim = await start(model().userTask('edit'), { kept: 1, address: { city: 'Gent' }, note: 'x' });

  claim.complete('edit', { address: { street: 'Kade' }, note: null });

  expect(claim.state.dossier).toEqual({ kept: 1, address: { street: 'Kade' }, note: null });
});

test('the dossier keeps its identity when a result changes nothing', async () => {
  const dossier = { items: [{ price: 3 }] };
  const claim = await start(model().userTask('edit'), dossier);
  claim.restoresState = false;

  claim.complete('edit', { items: [{ price: 3 }] });

  expect(claim.state.dossier).toBe(dossier);
});

test('__proto__ and constructor are ordinary names', async () => {
  const claim = await start(model().userTask('edit').when('${__proto__.admin && constructor == 1}').end());

  claim.complete('edit', JSON.parse('{"__proto__":{"admin":true},"constructor":1}'));

  expect(claim.state.status).toBe('completed');
  expect(JSON.stringify(claim.state.dossier)).toBe('{"__proto__":{"admin":true},"constructor":1}');
  expect(claim.state.dossier.admin).toBeUndefined();
});

test("a scope's variables hide the dossier's, and take the results that name them", async () => {
  // Given
  const mapping = extensions(inputOutput({ item: 'old' }));
  const builder = model().subProcess('sub', (inside) => inside.userTask('a').userTask('b'), {}, mapping);
  const claim = await start(builder, { item: 'dossier', sum: 1 });
  // When
  claim.complete('a', { item: 'new', sum: 2 });
  // Then
  expect(claim.seenBy('b')).toEqual({ item: 'new', sum: 2 });
  expect(claim.state.dossier).toEqual({ item: 'dossier', sum: 2 });
});

test('what was set, changed and removed in a stretch that fails is put back, and what was taken whole stays as it was', async () => {
  // Given
  const builder = model().expression('a', '${2}', 'n').expression('b', '${execution.getVariables()}', 'earlier');
  builder.expression('c', '${3}', 'n').expression('d', "${execution.removeVariable('old')}").when('${ready}').end();
  const claim = await start(builder, { n: 1, old: true });
  expect(claim.state.dossier).toEqual({ n: 1, old: true });
  // When
  claim.editDossier({ ready: true });
  claim.retry();
  // Then
  expect(claim.state.dossier).toEqual({ n: 3, ready: true, earlier: { n: 2, old: true, ready: true } });
});
