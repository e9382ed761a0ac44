import { expect, test } from 'vitest';
import { extensions, model } from './model-builder.js';
import { CONTEXT, HOUR, start } from './test-case.js';

const DOSSIER = { owner: 'ann', team: ['bo', 'cy'], desks: 'north, south', level: 2, nobody: null };

const specOf = async (attributes: Record<string, string>, content?: string) =>
  (await start(model().userTask('review', attributes, content), DOSSIER)).tasks[0]?.spec;

const role = (name: string, text: string) =>
  `<${name}><resourceAssignmentExpression><formalExpression>${text}</formalExpression></resourceAssignmentExpression></${name}>`;

test("a task takes its people and dates in Camunda 7's spelling", async () => {
  const spec = await specOf({
    'camunda:assignee': '${owner}',
    'camunda:candidateUsers': 'al, ${team},bo',
    'camunda:candidateGroups': "${desks},level-${level},${level > 1 ? 'x,y' : ''}",
    'camunda:priority': '${level * 10}',
    'camunda:dueDate': 'P1D',
    'camunda:followUpDate': '2026-02-01',
  });

  expect(spec).toStrictEqual({
    kind: 'user',
    assignee: 'ann',
    candidateUsers: ['al', 'bo', 'cy'],
    candidateGroups: ['north', 'south', 'level-2', 'x', 'y'],
    priority: 20,
    dueAt: CONTEXT.now + 24 * HOUR,
    followUpAt: Date.parse('2026-02-01T00:00Z'),
  });
});

test("a task takes them in Camunda 8's spelling", async () => {
  const settings = `<zeebe:userTask/><zeebe:priorityDefinition priority="75"/>
    <zeebe:assignmentDefinition assignee="= owner" candidateUsers="= append(team, owner)" candidateGroups="a,b"/>
    <zeebe:taskSchedule dueDate='= now() + duration("PT2H")' followUpDate="2026-02-01T10:00+01:00[Europe/Berlin]"/>`;

  expect(await specOf({}, extensions(settings))).toStrictEqual({
    kind: 'user',
    assignee: 'ann',
    candidateUsers: ['bo', 'cy', 'ann'],
    candidateGroups: ['a', 'b'],
    priority: 75,
    dueAt: CONTEXT.now + 2 * HOUR,
    followUpAt: Date.parse('2026-02-01T09:00Z'),
  });
});

test("a task takes its people from BPMN's own roles", async () => {
  const roles =
    role('humanPerformer', '${owner}') +
    role('potentialOwner', 'user(${team}), group(sales)') +
    role('potentialOwner', 'audit');

  expect(await specOf({}, roles)).toStrictEqual({
    kind: 'user',
    assignee: 'ann',
    candidateUsers: ['bo', 'cy'],
    candidateGroups: ['sales', 'audit'],
  });
});

const SETTINGS = [
  'camunda:assignee',
  'camunda:candidateUsers',
  'camunda:priority',
  'camunda:dueDate',
  'caseline:expiry',
];

test.each(SETTINGS)('%s is left out when it is null', async (name) => {
  expect(await specOf({ [name]: '${nobody}' })).toStrictEqual({ kind: 'user' });
});

test.each(SETTINGS)('%s of the wrong type fails the stretch', async (name) => {
  const claim = await start(model().userTask('review', { [name]: '${odd}' }), { odd: [1] });

  expect(claim.events).toMatchObject([{ type: 'Failed', elementId: 'review', failure: { code: 'EXPRESSION_FAILED' } }]);
  expect(claim.failures[0]?.failure.message).toContain(`The ${name.split(':')[1]} of "review" failed: it gave a list`);
});

const expiring = () => model().userTask('review', { 'caseline:expiry': 'PT1H' }).userTask('next');

test('an expired task leaves by its ordinary flows, past a catch-all, without completing', async () => {
  // Given
  const claim = await start(expiring().boundary('any', 'review', { error: null }));
  const tokenId = claim.tokenAt('review');
  expect(claim.tasks[0]?.spec).toMatchObject({ expiresAt: CONTEXT.now + HOUR });
  expect(claim.subscriptions).toMatchObject([{ elementId: 'review', attachedTo: tokenId }]);
  // When
  claim.advance(HOUR);
  // Then
  expect(claim.eventsOf('TaskExpired')).toMatchObject([{ tokenId }]);
  expect(claim.passed).toEqual(['start']);
  expect(claim.open).toEqual(['next']);
});

test('a boundary for caseline:expired takes over', async () => {
  const claim = await start(expiring().boundary('gone', 'review', { error: 'caseline:expired' }).userTask('chase'));

  claim.advance(HOUR);

  expect(claim.eventsOf('ElementCancelled')).toMatchObject([{ elementId: 'review' }]);
  expect(claim.open).toEqual(['chase']);
});
