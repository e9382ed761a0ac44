import {
  type Batch,
  type BatchForecast,
  type Case,
  CaselineError,
  type Deployment,
  type Finding,
  type Forecast,
  type Obstacle,
} from '../sdk/client/index.js';
import { Refusal } from '../store/refusal.js';
import { apiUrl } from './client.js';
import { printable } from './terminal.js';

export const describeFinding = ({ file, elementId, message, fix }: Finding): string =>
  printable(`${file}${elementId ? `#${elementId}` : ''}: ${message} ${fix}`);

export function describeDeployment({ caseTypes, decisions, warnings }: Deployment): string {
  return [
    ...warnings.map((warning) => `Warning: ${describeFinding(warning)}`),
    ...caseTypes.map(
      ({ type, version, changed }) => `${changed ? 'Deployed' : 'Unchanged:'} ${type}, version ${version}`,
    ),
    ...decisions.map(
      ({ id, version, changed }) => `${changed ? 'Deployed' : 'Unchanged:'} decision ${id}, version ${version}`,
    ),
  ].join('\n');
}

const describeObstacle = ({ message, fix }: Obstacle): string => printable(`${message} ${fix}`);

export function describeForecast({ obstacles, status, version, waits }: Forecast): string {
  if (obstacles.length > 0) return ['It would be refused.', ...obstacles.map(describeObstacle)].join('\n');
  const lines = waits.map(
    ({ change, kind, elementId, dueAt }) =>
      `${change.padEnd(6)} ${kind.padEnd(9)} ${elementId}${dueAt ? `, due ${dueAt}` : ''}`,
  );
  return [`The case would be ${status}, on version ${version}.`, ...lines.map(printable)].join('\n');
}

export function describeBatchForecast({ count, tried, migratable, obstacles = [] }: BatchForecast): string {
  if (tried === undefined) return `The batch would have ${count} items.`;
  return [
    `${migratable} of ${tried} cases would be migrated.${count > tried ? ` ${count - tried} more were not tried.` : ''}`,
    ...obstacles.map((obstacle) => `${obstacle.cases}, such as ${obstacle.caseId}: ${describeObstacle(obstacle)}`),
  ].join('\n');
}

export function describeError(error: Error): string {
  if (!(error instanceof Refusal || error instanceof CaselineError)) return error.message;
  if (error.code === 'UNREACHABLE') return `${error.message} Start it, or set CASELINE_URL.`;
  if (error.code === 'UNEXPECTED_ANSWER') return `${error.message} Check CASELINE_URL.`;
  // The token may be right, and meant for another Caseline.
  if (error.code === 'NOT_SIGNED_IN') return `${apiUrl()}: ${error.message}\n${error.fix}`;
  const obstacles = error.details.obstacles as Obstacle[] | undefined;
  if (obstacles) return [...obstacles.map(describeObstacle), 'Nothing was changed.'].join('\n');
  const findings = error.details.errors as Finding[] | undefined;
  return [...(findings?.map(describeFinding) ?? [error.message]), error.fix].join('\n');
}

export function describeCase({
  id,
  type,
  version,
  status,
  archivedAt,
  erasedAt,
  pausedBy,
  typePausedBy,
  lock,
  tasks,
  subscriptions,
  incidents,
  parked,
}: Case): string {
  const by = (holder: string | null) => (holder ? ` by ${holder}` : '');
  return [
    `Case ${id} (${type}, version ${version}) is ${status}${pausedBy ? `, and paused by ${pausedBy}` : ''}.`,
    ...(erasedAt ? [`Erased    at ${erasedAt}`] : archivedAt ? [`Archived  at ${archivedAt}`] : []),
    ...(typePausedBy
      ? [`Paused    with its whole type by ${typePausedBy}. "caseline case-type resume" ends that.`]
      : []),
    ...(lock ? [`Lock      held for ${lock.elementId}${by(lock.holder)} since ${lock.since}`] : []),
    ...tasks.map((task) => `Task      ${task.id} ${task.elementId} is ${task.status}${by(task.holder)}`),
    ...subscriptions.map(
      (each) => `Waits     ${each.elementId} for ${each.kind === 'timer' ? each.dueAt : `"${each.name}"`}`,
    ),
    ...incidents.flatMap((incident) => [
      `Incident  ${incident.id} at ${incident.elementId ?? 'the case'}: ${incident.message}`,
      `          ${incident.fix}${incident.commandId ? ` It keeps command ${incident.commandId}.` : ''}`,
    ]),
    ...parked.map((each) => `Parked    ${each.id} ${each.type}${by(each.actor)} since ${each.since}: ${each.reason}`),
  ]
    .map(printable)
    .join('\n');
}

const barWidth = 30;

export function describeBatch({ status, total, counts: { applied, refused, failed } }: Batch): string {
  const ended = applied + refused + failed;
  const bar = '#'.repeat(total === 0 ? barWidth : Math.floor((barWidth * ended) / total)).padEnd(barWidth, '-');
  return `[${bar}] ${ended}/${total} ${status}, ${refused} refused, ${failed} failed`;
}
