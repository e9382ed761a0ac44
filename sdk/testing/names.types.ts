import type { Variables } from '../../engine/json.js';
import type { CaseTypes, CaseTypeTypes, IfRegistered, Payloads, TaskTypes } from '../register.js';

// What a test may name and give. Without generated types, that is anything.

export type Fields<Dossier> = Partial<Dossier> | IfRegistered<never, Variables>;

export type AnyNames<Dossier> = CaseTypeTypes<Dossier, Fields<Dossier>>;

export type TaskId<Types extends CaseTypeTypes> = keyof Types['tasks'] & string;

export type Messages<Dossier> = Payloads<'messages', Fields<Dossier>>;

export type Signals<Dossier> = Payloads<'signals', Fields<Dossier>>;

type TasksOfAny = CaseTypes[keyof CaseTypes]['tasks'];
type IdsIn<Tasks> = Tasks extends unknown ? keyof Tasks & string : never;
type TaskAt<Tasks, Id extends string> = Tasks extends Record<Id, infer Task extends TaskTypes> ? Task : never;

/** For a case whose type follows from its start event. */
export interface NamesOfAll {
  dossier: unknown;
  elements: CaseTypes[keyof CaseTypes]['elements'];
  tasks: { [Id in IdsIn<TasksOfAny>]: TaskAt<TasksOfAny, Id> };
}
