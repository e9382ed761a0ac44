import type { Variables } from '../engine/json.js';
import type { ExternalTaskConfig } from '../store/external/external.types.js';
import type { OutboundBinding } from '../streams/outbound/binding.types.js';
import type { Task, TaskHandler, TaskResult } from '../streams/worker/handler.types.js';
import type { Outgoing } from './outgoing.types.js';
import type { IfRegistered, Registered, RegisteredTasks } from './register.js';
import type { ServiceCall } from './services/service-call.types.js';

export interface TaskConfig<Dossier = Variables, Result = TaskResult<Dossier>> {
  handler: TaskHandler<Dossier, Result>;
  /** Where these tasks go unless the model names a pool. By default `backend`. */
  pool?: string;
  /** How many of these one worker process runs at once. By default as many as it has room for. */
  concurrency?: number;
  /** After this long the handler's signal is aborted and the attempt has failed, unless the model sets a limit. */
  timeoutMs?: number;
}

type TaskType = keyof RegisteredTasks;
type InputOf<Type extends TaskType> = RegisteredTasks[Type]['input'];
type OutputOf<Type extends TaskType> = Outgoing<RegisteredTasks[Type]['output']>;

/** What the handler of a task type is given. With `ResultOf`, it types a handler that is written outside the config. */
export type TaskOf<Type extends TaskType> = Task<InputOf<Type>>;

// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement has this type.
export type ResultOf<Type extends TaskType> = OutputOf<Type> | undefined | void;

type Entry<Input, Output = Input, Result = TaskResult<Output>, Code extends string = string> =
  TaskHandler<Input, Result> | TaskConfig<Input, Result> | ServiceCall<Input, Output, Code>;

/** The task types that no model spells out. Their pattern may cover known ones too, whose entries `object` lets pass. */
type Unnamed<Value> = {
  [Type in (Registered<'computedTasks', never> | Registered<'formerTasks', never>) & string]?: Value | object;
};

export type Tasks<Dossier> = IfRegistered<
  {
    [Type in TaskType]?: Entry<InputOf<Type>, OutputOf<Type>, ResultOf<Type>, RegisteredTasks[Type]['errors']>;
  } & Unnamed<Entry<Variables>>,
  Record<string, Entry<Dossier>>
>;

export type ExternalTasks = IfRegistered<
  { [Type in TaskType]?: ExternalTaskConfig } & Unnamed<ExternalTaskConfig>,
  Record<string, ExternalTaskConfig>
>;

export type OutboundBindings<Dossier> = IfRegistered<
  { [Type in TaskType]?: OutboundBinding<InputOf<Type>, OutputOf<Type>> } & Unnamed<OutboundBinding>,
  Record<string, OutboundBinding<Dossier>>
>;
