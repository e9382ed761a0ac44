import Type, { type Static, type TProperties } from 'typebox';
import { Compile } from 'typebox/compile';
import type { Variables } from '../engine/index.js';
import type { Decoded } from '../schemas/codec.js';
import type { CommandRecord, Lane } from '../schemas/records.generated.js';
import { idPattern } from './ids.js';
import { Caller } from './rights/callers.js';
import type { Spanned } from './telemetry/traceparent.js';

const Id = Type.String({ pattern: idPattern.source });
const Data = Type.Unsafe<Variables>(Type.Object({}));

/** The item of a batch that is to be told how the command ended. */
const item = Type.Optional(Type.Object({ batchId: Id, position: Type.Integer() }));

const edit = { variables: Data, removed: Type.Optional(Type.Array(Type.String())) };

const address = { kind: Type.Enum(['message', 'signal']), name: Type.String(), key: Type.String() };
const delivery = {
  name: Type.String(),
  key: Type.Optional(Type.String()),
  variables: Data,
  expiresAt: Type.Number(),
  /** The row that is to be told what became of it. A broadcast has one for all its cases, which is not. */
  messageId: Type.Optional(Id),
};

const action = <Name extends string, Fields extends TProperties>(type: Name, fields: Fields) =>
  Type.Object({ type: Type.Literal(type), ...fields });

/** What a command can ask. Commands lie on topics and in tables, so every shape here must stay readable. */
const Action = Type.Union([
  /** Applies a result that was accepted. */
  action('CompleteTask', {
    taskId: Id,
    attempt: Type.Integer(),
    variables: Data,
    localVariables: Type.Optional(Data),
    error: Type.Optional(Type.Object({ code: Type.String(), message: Type.Optional(Type.String()) })),
    log: Type.Optional(Type.Array(Type.Object({ text: Type.String(), isPublic: Type.Optional(Type.Literal(true)) }))),
    /** Its element, if that has a compensation handler. */
    compensable: Type.Optional(Type.Object({ elementId: Type.String(), modelKey: Type.Optional(Type.String()) })),
  }),
  action('Escalate', { taskId: Id, code: Type.String(), variables: Data }),
  /** Tells a user task's listeners of its assignee and its dates. */
  action('RunTaskListeners', { taskId: Id }),
  /** Takes a one-off task back. */
  action('WithdrawTask', { taskId: Id }),
  /** Whoever held this task has let go, so its phases may do what they have put off. */
  action('ReviewPhases', { taskId: Id }),
  /** Checks and completes a user task in one go, for a batch. */
  action('HandInTask', { taskId: Id, variables: Data, caller: Caller, item }),
  /** An automatic task's place among the parked commands. */
  action('ResumeTask', { taskId: Id }),
  action('Continue', { tokenId: Type.Integer() }),
  action('FireTimer', { tokenId: Type.Integer() }),
  action('DeliverMessage', delivery),
  action('DeliverSignal', delivery),
  /** Messages at these addresses have been routed to the case, or have yet to be. */
  action('CheckMail', { addresses: Type.Array(Type.Object(address)) }),
  /** A routed message's place among the parked commands. */
  action('TakeMessage', { messageId: Id, ...address }),

  // An operator's repairs
  action('RetryIncident', { incidentId: Id, correction: Type.Optional(Type.Object(edit)), item }),
  action('EditDossier', edit),
  action('SupplyResult', { taskId: Id, variables: Data }),
  action('DiscardCommand', { commandId: Id }),
  action('ReopenTask', { taskId: Id }),
  action('UnlockCase', {}),
  action('CancelCase', { item }),
  action('PauseCase', {}),
  action('ResumeCase', {}),
  action('MigrateCase', {
    process: Type.String(),
    version: Type.Integer(),
    mapping: Type.Optional(Type.Record(Type.String(), Type.String())),
    reset: Type.Optional(Type.Array(Type.String())),
    edit: Type.Optional(Type.Object(edit)),
    item,
  }),
  action('MoveTokens', {
    cancel: Type.Array(Type.String()),
    start: Type.Array(Type.String()),
    process: Type.Optional(Type.String()),
    within: Type.Optional(Type.Integer()),
    edit: Type.Optional(Type.Object(edit)),
  }),
]);
export type Action = Static<typeof Action>;
export type ActionOf<Name extends Action['type']> = Extract<Action, { type: Name }>;

/** Who caused a change, and in which lane its consequences travel. */
export interface Cause {
  actor: string;
  lane: Lane;
}

export interface Command extends Cause, Spanned {
  id: string;
  caseId: string;
  action: Action;
}

/** The actor of automatic tasks and of the system's own steps. It has no roles and cannot sign in. */
export const automaticUser = 'automatic-user';

export const bySystem = (lane: Lane = 'normal'): Cause => ({ actor: automaticUser, lane });

export function toRecord({ id, caseId, actor, lane, action: { type, ...rest } }: Command, now: Date): CommandRecord {
  return { id, caseId, type, arguments: JSON.stringify(rest), actor, lane, issuedAt: now.getTime() };
}

const actions = Compile(Action);

export function fromRecord({ id, caseId, type, actor, lane, ...record }: CommandRecord): Decoded<Command> {
  if (!idPattern.test(id) || !idPattern.test(caseId)) return { fault: 'The id or the case id is not a UUID.' };
  let asked: unknown;
  try {
    asked = { ...JSON.parse(record.arguments), type };
  } catch {
    return { fault: 'The arguments are not JSON.' };
  }
  if (!actions.Check(asked)) return { fault: `This release knows no command "${type}" with these arguments.` };
  return { record: { id, caseId, actor, lane, action: asked } };
}
