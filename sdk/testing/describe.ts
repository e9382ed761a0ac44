import { type KeptOpenBy, planOf, subscriptionsOf } from '../../engine/index.js';
import { didYouMean } from '../nearest-name.js';
import type { OpenTask } from './open-task.js';
import type { Simulation } from './simulation.js';
import type { Incident } from './test-case.types.js';

const STEPS_SHOWN = 12;
const INCIDENTS_SHOWN = 5;
const UNMET_SHOWN = 12;
const TEXT_LENGTH = 600;
const MARGIN = 11;

interface Standing {
  incidents: Incident[];
  passed: string[];
  dossier: unknown;
}

/** Where the case stands, for the message of a test that fails. */
export function describe(simulation: Simulation, { incidents, passed, dossier }: Standing): string {
  const { state, context, world, tasks, buffered, thrown } = simulation;
  const troubles = tally(incidents.map(({ elementId, message, fix }) => `${elementId}: ${message}\n${fix}`));
  const rows = [
    ['Open', tally([...tasks.values()].map(describeTask)).join(', ')],
    ['Waiting', tally(waitsOf(simulation)).join(', ')],
    ...tally(unmetIn(simulation))
      .slice(0, UNMET_SHOWN)
      .map((text) => ['Plan', text]),
    ['Buffered', tally(buffered.map(({ name }) => `message "${name}"`)).join(', ')],
    ...troubles.slice(0, INCIDENTS_SHOWN).map((text) => ['Incident', text]),
    ...thrown.describe().map((text) => ['Threw', text]),
    ['Passed', [...(passed.length > STEPS_SHOWN ? ['…'] : []), ...passed.slice(-STEPS_SHOWN)].join(' → ')],
    ['Dossier', JSON.stringify(dossier)],
  ];
  return [
    `Case "${world.model.id}" is ${state.status} at ${time(context.now)}.`,
    ...rows.flatMap(([label, text]) => (text ? `  ${label}`.padEnd(MARGIN) + indent(text) : [])),
  ].join('\n');
}

export const clip = (text: string): string => (text.length > TEXT_LENGTH ? `${text.slice(0, TEXT_LENGTH)}…` : text);

function describeTask({ elementId, taskType, hasHandler, retryAt, simulation }: OpenTask): string {
  if (taskType === undefined) return `${elementId} (user task)`;
  if (retryAt !== undefined) return `${elementId} (task "${taskType}", next attempt at ${time(retryAt)})`;
  if (hasHandler) return `${elementId} (task "${taskType}")`;
  const { tasks, models } = simulation.world;
  const unused = [...tasks.keys()].filter((type) => ![...models.values()].some(({ needs }) => needs.tasks.has(type)));
  const hint = didYouMean(taskType, unused);
  return `${elementId} (task "${taskType}", no handler${hint && `.${hint}`})`;
}

function waitsOf({ state }: Simulation): string[] {
  const subscriptions = subscriptionsOf(state).map(
    ({ elementId, trigger }) =>
      `${elementId} (${trigger.kind} ${trigger.kind === 'timer' ? time(trigger.dueAt) : `"${trigger.name}"`})`,
  );
  const watches = new Set(state.process.tokens.map(({ progress }) => progress?.watchId));
  const others = state.process.tokens.flatMap(({ id, elementKey, phase, expected }) => {
    if (phase === 'join') return `${elementKey} (other tokens)`;
    return phase === 'subscribed' && !expected?.trigger && !watches.has(id) ? `${elementKey} (its condition)` : [];
  });
  return [...subscriptions, ...others];
}

/** The conditions that tasks and phases wait for, and what keeps each phase open. */
function unmetIn({ world, state, context }: Simulation): string[] {
  const { phases, tasks } = planOf(world.model, state, context);
  const word = (reason: KeptOpenBy) =>
    'source' in reason
      ? `${reason.kind} ${reason.source}`
      : 'elementId' in reason
        ? `${reason.kind} ${reason.elementId}`
        : reason.kind;
  return [
    ...[...phases, ...tasks].flatMap(({ elementId, unmet }) =>
      unmet.flatMap((reason) => ('source' in reason ? `${elementId} waits for its ${word(reason)}` : [])),
    ),
    ...phases.flatMap(({ elementId, keptOpenBy }) =>
      keptOpenBy.length > 0 ? `${elementId} is kept open by ${keptOpenBy.map(word).join(', ')}` : [],
    ),
  ];
}

/** The instances of a multi-instance would fill the screen. */
function tally(texts: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].map(([text, count]) => (count > 1 ? `${count} × ${text}` : text));
}

const time = (instant: number): string => new Date(instant).toJSON() ?? 'never';

const indent = (text: string): string =>
  text
    .split('\n', 20)
    .map(clip)
    .join(`\n${' '.repeat(MARGIN)}`);
