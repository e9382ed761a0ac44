import type { Accepted, Finding } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { Refusal } from '../refusal.js';
import { checkSize } from '../storable.js';

export class Obstructed extends Refusal {
  constructor(
    code: 'MIGRATION_REFUSED' | 'MOVE_REFUSED',
    readonly obstacles: Finding[],
  ) {
    const [{ message, fix }] = obstacles as [Finding];
    const more = obstacles.length > 1 ? ` (and ${obstacles.length - 1} more)` : '';
    super(code, message + more, `${fix} Nothing was changed.`, { obstacles: obstacles.map((each) => ({ ...each })) });
  }
}

/** What only the store knows against these steps. A result that was accepted is a promise, so it is never dropped in passing. */
export function obstaclesInStore(file: CaseFile, ...steps: Accepted[]): Finding[] {
  const dossier = steps.at(-1)?.state.dossier;
  if (dossier && dossier !== file.row.dossier) checkSize(dossier, 'The dossier', file.policy.limits);
  return steps
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === 'Withdrawn' && file.taskAt(event.tokenId)) || [])
    .filter(({ status }) => status === 'completing')
    .map(({ elementId }) => ({
      code: 'RESULT_ON_ITS_WAY',
      elementId,
      message: `Task "${elementId}" was handed in, and this would drop its result.`,
      fix: 'Try again once it is applied. If it is parked or kept in an incident, discard it first.',
    }));
}
