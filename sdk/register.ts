import type { Variables } from '../engine/json.js';
import type { Outgoing } from './outgoing.types.js';

/**
 * `caseline types` adds what it finds in a project's models and contracts to this interface. While it is empty, every
 * name and every field is accepted. Add `formerTasks` yourself for task types that only older versions still use.
 */
// biome-ignore lint/suspicious/noEmptyInterface: the generated file merges into it.
export interface Register {}

/** One part of the register, or what stands in for it in a project without generated types. */
export type Registered<Part extends string, Otherwise> = Register extends Record<Part, infer Given> ? Given : Otherwise;

export type IfRegistered<Then, Otherwise> = Register extends { caseTypes: unknown } ? Then : Otherwise;

/** How a task can end: with data, or with one of the errors that are caught around it. */
export interface Ending<Output = unknown> {
  output: Output;
  errors: string;
}

/** The ids of some elements, and by those ids the tasks among them. */
export interface Names<Output = unknown> {
  elements: string;
  tasks: Record<string, Ending<Output>>;
}

/** `calls` are the ids of all the processes that a case can come to call. */
export type CaseTypes = Registered<'caseTypes', Record<string, Names & { dossier: Variables; calls: string }>>;

export type RegisteredTasks = Registered<'tasks', Record<string, Ending<Variables> & { input: Variables }>>;

/** The payload of each message or signal, by its name. */
export type Payloads<Kind extends 'messages' | 'signals', Otherwise = Variables> = Registered<
  Kind,
  Record<string, Otherwise>
>;

/** The dossier of a case type, or of any. */
export type DossierOf<Type extends keyof CaseTypes = keyof CaseTypes> = CaseTypes[Type]['dossier'];

/** The codes of the BPMN errors that the models catch. */
export type ErrorCode = Registered<'errors', string>;

/** What starts a case of one of the types. */
export type Opening = {
  [Type in keyof CaseTypes]: { type: Type } & Holding<Outgoing<DossierOf<Type>>>;
}[keyof CaseTypes];

type Holding<Dossier> = object extends Dossier ? { dossier?: Dossier } : { dossier: Dossier };
