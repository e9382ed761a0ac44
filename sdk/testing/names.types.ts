import type { Variables } from '../../engine/json.js';
import type { Outgoing } from '../outgoing.types.js';
import type { CaseTypes, Ending, IfRegistered, Names, Payloads } from '../register.js';

// What a test may name and give. Without generated types, that is anything.

export type Fields<Dossier> = IfRegistered<Outgoing<Partial<Dossier>>, Partial<Dossier> | Variables>;

export type AnyNames<Dossier> = Names<Fields<Dossier>>;

export type TaskId<Types extends Names> = keyof Types['tasks'] & string;

type Sent<Table> = IfRegistered<{ [Name in keyof Table]: Outgoing<Table[Name]> }, Table>;

export type Messages<Dossier> = Sent<Payloads<'messages', Fields<Dossier>>>;

export type Signals<Dossier> = Sent<Payloads<'signals', Fields<Dossier>>>;

type IdsIn<Tasks> = Tasks extends unknown ? keyof Tasks & string : never;

type EndingAt<Tasks, Id extends string> =
  Tasks extends Record<Id, infer Found extends Ending>
    ? { output: Outgoing<Found['output']>; errors: Found['errors'] }
    : never;

interface Merged<Processes extends Names> {
  elements: Processes['elements'];
  tasks: { [Id in IdsIn<Processes['tasks']>]: EndingAt<Processes['tasks'], Id> };
}

/** A called process runs inside the case, so its elements are the case's too. */
export type NamesIn<Type extends keyof CaseTypes> = Merged<CaseTypes[Type | CaseTypes[Type]['calls']]>;
