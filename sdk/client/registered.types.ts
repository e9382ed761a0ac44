import type { Outgoing } from '../outgoing.types.js';
import type { CaseTypes, DossierOf, ErrorCode, IfRegistered, Opening, Payloads } from '../register.js';
import type { Case, Operations } from './operations.generated.js';

// The operations as a project with generated types has them: its case types, messages and signals, each with its data.

type Replace<Base, Fields> = Fields extends unknown ? Omit<Base, keyof Fields> & Fields : never;

type CaseOf<Type extends keyof CaseTypes> = Replace<
  Case,
  { [Each in Type]: { type: Each; dossier: DossierOf<Each> } }[Type]
>;

/** A case's `type` tells which dossier it has. */
type Answer<Reply> = Reply extends Case ? CaseOf<keyof CaseTypes> : Reply;

/** The case that was started, which is of the type that was asked for. */
export type Started<Type> = IfRegistered<CaseOf<Type & keyof CaseTypes>, Case>;

type Named<Table> = { [Name in keyof Table]: { name: Name; payload?: Outgoing<Table[Name]> } }[keyof Table];

/** A task's id does not tell which element it is at, so its data may be that of any. */
type TaskData = {
  [Type in keyof CaseTypes]: CaseTypes[Type]['tasks'][keyof CaseTypes[Type]['tasks']] extends { output: infer Output }
    ? Outgoing<Output>
    : never;
}[keyof CaseTypes];

interface Inputs {
  startCase: Opening;
  sendMessage: Named<Payloads<'messages'>>;
  sendSignal: Named<Payloads<'signals'>>;
  completeTask: { dossier?: TaskData };
  throwTaskError: { code: ErrorCode; dossier?: TaskData };
  listCases: { type?: keyof CaseTypes };
}

export type ProjectOperations = IfRegistered<
  {
    [Name in keyof Operations]: {
      [Part in keyof Operations[Name]]: Part extends 'input'
        ? Name extends keyof Inputs
          ? Replace<Operations[Name][Part], Inputs[Name]>
          : Operations[Name][Part]
        : Answer<Operations[Name][Part]>;
    };
  },
  Operations
>;
