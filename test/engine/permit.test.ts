import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readModel } from './model-builder.js';
import { TestCase } from './test-case.js';

const model = await readModel(
  readFileSync(new URL('../../examples/permit/models/permit.bpmn', import.meta.url), 'utf8'),
);

function checkedPermit(zoningAllowed: boolean): TestCase {
  const permit = new TestCase(model, { applicant: 'Ada', address: '1 Canal Street', floorArea: 40 });
  permit.complete('register-application', { reference: 'BP-1' });
  permit.complete('calculate-fee', { fee: 200 });
  permit.complete('check-zoning', { zoningAllowed });
  return permit;
}

test('a permit that zoning forbids is refused without a review', () => {
  expect(checkedPermit(false).open).toEqual(['send-refusal']);
});

test.each([
  [{ approved: true }, 'issue-permit'],
  [{ approved: false }, 'send-refusal'],
  [{}, 'send-refusal'],
])('a review of %j leads to %s', (review, task) => {
  // Given
  const permit = checkedPermit(true);
  // When
  permit.complete('review', review);
  permit.complete(task);
  // Then
  expect(permit.state.status).toBe('completed');
});
