import Type, { type Static } from 'typebox';
import { Compile } from 'typebox/compile';
import type { Variables } from '../engine/index.js';
import type { Decoded } from '../schemas/codec.js';
import type { CommandRecord, Lane } from '../schemas/records.generated.js';
import { idPattern } from './ids.js';

const Id = Type.String({ pattern: idPattern.source });
const Data = Type.Unsafe<Variables>(Type.Object({}));

/** What a command can ask. Commands lie on topics and in incidents, so every shape here must stay readable. */
const Action = Type.Union([
  Type.Object({ type: Type.Literal('CompleteTask'), taskId: Id, attempt: Type.Integer(), variables: Data }),
  Type.Object({ type: Type.Literal('Continue'), tokenId: Type.Integer() }),
  Type.Object({ type: Type.Literal('RetryIncident'), incidentId: Id }),
]);
export type Action = Static<typeof Action>;
export type ActionOf<Name extends Action['type']> = Extract<Action, { type: Name }>;

/** Who caused a change, and in which lane its consequences travel. */
export interface Cause {
  actor: string;
  lane: Lane;
}

export interface Command extends Cause {
  id: string;
  caseId: string;
  action: Action;
}

/** The actor of automatic tasks and of the system's own steps. It has no roles and cannot sign in. */
export const automaticUser = 'automatic-user';

export function toRecord({ id, caseId, actor, lane, action: { type, ...rest } }: Command, now: Date): CommandRecord {
  return { id, caseId, type, arguments: JSON.stringify(rest), actor, lane, issuedAt: now.getTime() };
}

const actions = Compile(Action);

export function fromRecord({ id, caseId, type, actor, lane, ...record }: CommandRecord): Decoded<Command> {
  if (!idPattern.test(id) || !idPattern.test(caseId)) return { fault: 'The id or the case id is not a UUID.' };
  let action: unknown;
  try {
    action = { ...JSON.parse(record.arguments), type };
  } catch {
    return { fault: 'The arguments are not JSON.' };
  }
  if (!actions.Check(action)) return { fault: `This release knows no command "${type}" with these arguments.` };
  return { record: { id, caseId, actor, lane, action } };
}
