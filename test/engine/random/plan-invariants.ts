import assert from 'node:assert/strict';
import { step } from '../../../engine/index.js';
import type { TestCase } from '../test-case.js';

/** Unless a review is due, every phase has done all that the dossier asks of it, and the plan can say why the rest waits. */
export function checkPhases({ model, state, context, plan }: TestCase): void {
  const { tokens } = state.process;
  const visits = new Set(plan.tasks.flatMap((task) => task.visits));
  for (const { id, phase, elementKey, scopeId, modelKey, index } of tokens) {
    if (phase === 'task') assert(visits.has(id), `The plan leaves out the open task "${elementKey}".`);
    const element = (modelKey ? context.catalog.get(modelKey) : model).elements.get(elementKey);
    if (!element?.asItem || index !== undefined || (phase !== 'task' && phase !== 'children')) continue;
    const twins = tokens.filter((other) => other.scopeId === scopeId && other.elementKey === elementKey);
    assert.equal(twins.length, 1, `"${elementKey}" is open more than once.`);
  }
  if (tokens.some(({ phase }) => phase === 'reviewing')) return;

  for (const { elementId, status, unmet } of [...plan.phases, ...plan.tasks]) {
    assert(status !== 'waiting' || unmet.length > 0, `"${elementId}" waits for nothing.`);
  }
  const watched = tokens.filter(({ progress }) => tokens.some(({ id }) => id === progress?.watchId));
  for (const { elementId, visit, keptOpenBy } of plan.phases) {
    if (watched.some(({ id }) => id === visit)) assert(keptOpenBy.length > 0, `Nothing keeps "${elementId}" open.`);
  }
  const task = tokens.find(({ phase }) => phase === 'task');
  const again = task && step(model, state, { type: 'ReleaseTask', tokenId: task.id }, context);
  if (again?.kind === 'accepted') assert.deepEqual(again.events, [], 'A review was missed.');
}

/** A milestone of the case's own process is reached once at most, and the plan remembers that. */
export function checkEndedPlan({ events, plan }: TestCase): void {
  const reached = events.flatMap((event) =>
    event.type === 'MilestoneReached' && !event.modelKey ? event.elementId : [],
  );
  const remembered = plan.milestones.filter(({ status }) => status === 'reached').map(({ elementId }) => elementId);
  assert.deepEqual(remembered.sort(), reached.sort());
  for (const { status } of [...plan.phases, ...plan.tasks]) assert.match(status, /^(done|skipped)$/);
}
