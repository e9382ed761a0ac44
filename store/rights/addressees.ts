import type { Named } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import type { Access } from './access.js';
import type { CaseRight } from './rights.types.js';
import { hasNoType, isEverything, typeInSight } from './sight.js';

// A message that names no case may find one much later. So rights go by the case types that listen for its name.

/** Looks at models alone, so its answer tells nothing about any case. */
export async function checkMayReach(db: Queries, access: Access, { kind, name }: Omit<Named, 'key'>): Promise<void> {
  const [toMessage, toStart] = [access.sight('message'), access.sight('start')];
  if (hasNoType(toMessage)) throw access.refusal('message');
  if (isEverything(toMessage) && isEverything(toStart)) return;
  const parameters = [kind, name];
  const [lacking] = await db.query<{ right: CaseRight }>(
    `select "right" from caseline.listeners, lateral (
       select case when not ${typeInSight(toMessage, 'listeners.type', parameters)} then 'message'
                   when starts and not ${typeInSight(toStart, 'listeners.type', parameters)} then 'start' end as "right"
     ) as lacking
     where kind = $1 and (name is null or name = $2) and "right" is not null order by 1 limit 1`,
    parameters,
  );
  if (lacking) throw access.refusal(lacking.right, `on every case type that listens for the ${kind} "${name}"`);
}

/** The rows of `caseline.messages` that have nothing to do with a case on which the caller lacks this right. */
export function messageInSight(access: Access, right: CaseRight, parameters: unknown[]): string {
  const sight = access.sight(right);
  if (isEverything(sight) || hasNoType(sight)) return `${isEverything(sight)}`;
  return `(not exists (select from caseline.cases where cases.id in (messages.case_id, messages.from_case_id)
                                                   and not ${typeInSight(sight, 'cases.type', parameters)})
    and (messages.case_id is not null or not exists (
      select from caseline.listeners where listeners.kind = messages.kind
        and (listeners.name is null or listeners.name = messages.name) and not ${typeInSight(sight, 'listeners.type', parameters)})))`;
}
