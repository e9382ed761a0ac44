import { subscriptionsOf } from '../../engine/index.js';
import type { OpenTask } from './open-task.js';
import type { Incident, Simulation } from './simulation.js';

const STEPS_SHOWN = 12;
const LINE_LENGTH = 1000;

/** Where the case stands, for the message of a test that fails. */
export function describe(simulation: Simulation, incidents: Incident[], dossier: unknown): string {
  const { state, context, world, events, tasks, buffered } = simulation;
  const passed = events.flatMap((event) => (event.type === 'ElementCompleted' ? event.elementId : []));
  const subscriptions = subscriptionsOf(state).map(
    ({ elementId, trigger }) =>
      `${elementId} (${trigger.kind} ${trigger.kind === 'timer' ? time(trigger.dueAt) : `"${trigger.name}"`})`,
  );
  const others = state.process.tokens.flatMap(({ elementKey, phase, expected }) => {
    if (phase === 'join') return `${elementKey} (other tokens)`;
    return phase === 'subscribed' && !expected?.trigger ? `${elementKey} (its condition)` : [];
  });
  const rows = [
    ['Open', [...tasks.values()].map(describeTask).join(', ')],
    ['Waiting', [...subscriptions, ...others].join(', ')],
    ['Buffered', buffered.map(({ name }) => `message "${name}"`).join(', ')],
    ...incidents.map(({ elementId, message }) => ['Incident', `${elementId}: ${message}`]),
    ['Passed', [...(passed.length > STEPS_SHOWN ? ['…'] : []), ...passed.slice(-STEPS_SHOWN)].join(' → ')],
    ['Dossier', JSON.stringify(dossier)],
  ];
  return [
    `Case "${world.model.id}" is ${state.status} at ${time(context.now)}.`,
    ...rows.flatMap(([label = '', text]) => (text ? `  ${label.padEnd(9)}${clip(text)}` : [])),
  ].join('\n');
}

const describeTask = ({ elementId, taskType }: OpenTask): string =>
  `${elementId} (${taskType ? `task "${taskType}"` : 'user task'})`;

const time = (instant: number): string => new Date(instant).toISOString();

const clip = (text: string): string => (text.length > LINE_LENGTH ? `${text.slice(0, LINE_LENGTH)}…` : text);
