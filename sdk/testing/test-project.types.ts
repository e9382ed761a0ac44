import type { Json } from '../../engine/json.js';
import type { StepLimits } from '../../engine/shown.types.js';
import type { Config } from '../config.js';
import type { CaseTypes, DossierOf, IfRegistered } from '../register.js';
import type { GivenCredentials } from '../services/service.types.js';
import type { Tasks } from '../tasks.types.js';
import type { Fields, Messages, NamesIn, Signals } from './names.types.js';
import type { TestCase } from './test-case.js';

/** By task type. `undefined` leaves that task to the test. */
type Handlers<Dossier> = { [Type in keyof Tasks<Dossier>]: Tasks<Dossier>[Type] | undefined };

type CaseOf<Type extends keyof CaseTypes, Dossier> = IfRegistered<
  TestCase<DossierOf<Type>, NamesIn<Type>>,
  TestCase<Dossier>
>;

/** A project's config fits here as it is. A task with no handler stays open until the test ends it. */
export interface TestOptions<Dossier = DossierOf> extends Omit<Config<Dossier>, 'tasks'> {
  tasks?: Handlers<Dossier>;
  /** By service, in place of its `standIn`. */
  credentials?: Record<string, GivenCredentials | undefined>;
  /** By service, in place of its `standIn`'s: the address of a server that the test has started. */
  urls?: Record<string, string | undefined>;
  /** What handlers are told. By default `caseline`. */
  tenant?: string;
  /** What `models` and contracts are relative to. By default the working directory. */
  folder?: string | URL;
  /** Where the clock of each case starts. By default 2026-01-05T09:00:00Z. */
  now?: string | Date;
  /** For a project whose servers do not run with the default limits. */
  limits?: Partial<StepLimits>;
}

export interface StartOptions<Dossier = DossierOf> {
  businessKey?: string;
  /** For `camunda:initiator`. */
  initiator?: string;
  now?: string | Date;
  /** Handlers for this case alone, in place of the project's for the same task types. */
  tasks?: Handlers<Dossier>;
}

export interface TestProject<Dossier = DossierOf> {
  /** Starts a case, and runs it until it waits. Each case has a clock of its own. */
  start<Type extends keyof CaseTypes & string>(
    type: Type,
    dossier?: IfRegistered<Fields<DossierOf<Type>>, Partial<Dossier>>,
    options?: StartOptions<Dossier>,
  ): Promise<CaseOf<Type, Dossier>>;
  /** Starts the case whose start event waits for this message. */
  startByMessage<Name extends keyof Messages<Dossier> & string>(
    name: Name,
    payload?: Messages<Dossier>[Name],
    options?: StartOptions<Dossier>,
  ): Promise<CaseOf<keyof CaseTypes, Dossier>>;
  startBySignal<Name extends keyof Signals<Dossier> & string>(
    name: Name,
    payload?: Signals<Dossier>[Name],
    options?: StartOptions<Dossier>,
  ): Promise<CaseOf<keyof CaseTypes, Dossier>>;
  /** Evaluates one decision by itself, with those that it requires. Throws where a case would get an incident. */
  decide(decisionId: string, variables?: object, options?: Pick<StartOptions, 'now'>): DecisionResult;
  /** For each process, over all the cases so far. */
  coverage(): Coverage[];
}

export interface DecisionResult {
  /** A table with one output gives its value, and one with several an object. Under a policy with many hits, a list of those. */
  value: Json;
  /** For this table and each that it requires, by the decision's id: the rules that matched, counted from 1. */
  matched: Record<string, number[]>;
}

/** How much of one process the cases of a test project have entered. */
export interface Coverage {
  process: string;
  /** From 0 to 1. */
  ratio: number;
  /** The ids of the elements that no case has entered. */
  missed: string[];
}
