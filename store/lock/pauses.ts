import type { Queries } from '../database/database.js';
import { newId } from '../ids.js';
import { caseTypeNotFound, Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import { everything, typeInSight } from '../rights/sight.js';
import type { PauseView } from '../shapes/pauses.js';

/** Holds up every case of a type, or every automatic task of a type. A single case has `pausedBy` instead. */
export type Pause = PauseView;
export type PauseTarget = Pick<Pause, 'scope' | 'name'>;

/** The reply to a pause or a resume. */
export type PauseState = PauseTarget & { paused: boolean; changed: boolean };

export function pausesInForce(db: Queries, sight = everything): Promise<Pause[]> {
  const parameters: unknown[] = [];
  return db.query<Pause>(
    `select id, scope, name, paused_by as "pausedBy", paused_at as "pausedAt"
     from caseline.pauses
     where resumed_at is null and (scope = 'task-type' or ${typeInSight(sight, 'name', parameters)}) order by id`,
    parameters,
  );
}

export function pauseType(actor: string, { scope, name }: PauseTarget): Request<PauseState> {
  return {
    async perform({ tx }) {
      // A misspelt name would leave an operator believing that the work has stopped.
      const mentions = scope === 'case-type' ? 'type = $1' : 'task_types ? $1';
      const [known] = await tx.query(`select from caseline.case_types where ${mentions} limit 1`, [name]);
      if (!known) throw scope === 'case-type' ? caseTypeNotFound(name) : taskTypeNotFound(name);
      const added = await tx.query(
        `insert into caseline.pauses (id, scope, name, paused_by, paused_at) values ($1, $2, $3, $4, now())
         on conflict do nothing returning id`,
        [newId(), scope, name, actor],
      );
      return { scope, name, paused: true, changed: added.length > 0 };
    },
  };
}

/** The row stays, and the scheduler wakes what names it: also a command that was being parked at this very moment. */
export function resumeType(actor: string, { scope, name }: PauseTarget): Request<PauseState> {
  return {
    async perform({ tx }) {
      const ended = await tx.query(
        `update caseline.pauses set resumed_by = $3, resumed_at = now()
         where scope = $1 and name = $2 and resumed_at is null returning id`,
        [scope, name, actor],
      );
      return { scope, name, paused: false, changed: ended.length > 0 };
    },
  };
}

const taskTypeNotFound = (name: string): Refusal =>
  new Refusal(
    'TASK_TYPE_NOT_FOUND',
    `No deployed model has a task of type "${name}".`,
    'GET /v1/tasks shows the type of each task.',
  );
