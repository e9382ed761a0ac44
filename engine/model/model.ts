import type { ProcessRef, RetryPolicy } from '../contract.js';
import type { DossierSchema } from '../dossier/schema.js';
import type { Element } from '../elements/index.js';
import type { StartEvent } from '../elements/start-event.js';
import type { Expression } from '../expressions/expression.js';
import type { Guidance } from '../forms/form.js';
import type { MetadataRules } from '../metadata/rules.js';
import type { Change } from '../run/data.js';
import type { TokenEnvironment } from '../run/environment.js';
import type { Thrown } from '../state.js';
import type { Duration } from '../time/duration.js';
import type { Timer } from '../time/schedule.js';
import type { ItemRules, PhaseRules } from './plan-rules.js';
import type { Setting } from './setting.js';
import type { Wiring } from './wiring.js';

/** One executable process, checked and compiled. It holds functions: store the XML, and read it again. */
export interface Model {
  readonly id: string;
  readonly name: string | null;
  readonly versionTag: string | undefined;
  readonly timeZone: string | undefined;
  /** How long after its end a case of this type is archived. */
  readonly retention: Duration | undefined;
  readonly needs: Needs;
  readonly wiring: Wiring;
  /** The text of each file that it names, by that name. */
  readonly resources: ReadonlyMap<string, string>;
  /** For a case of this type. A called process has no dossier. */
  readonly dossierSchema: DossierSchema | undefined;
  /** By the id of each user task and start event. */
  readonly guidance: ReadonlyMap<string, Guidance>;
  readonly metadata: MetadataRules | undefined;
  /** Those of the process itself. */
  readonly starts: readonly StartEvent[];
  readonly hasInclusiveJoins: boolean;
  readonly milestoneIds: ReadonlySet<string>;
  /** By key, at any depth, the process itself included. */
  readonly elements: ReadonlyMap<string, Element>;
}

/** What a model asks of the project around it. Each name comes with the first element that uses it. */
export interface Needs {
  readonly pools: Map<string, string>;
  readonly tasks: Map<string, string>;
  /** The task types that a stretch may call. */
  readonly inlineTasks: Set<string>;
  readonly functions: Map<string, string>;
  /** The names, as written, of the messages for other cases, by the element that throws each. */
  readonly thrownMessages: Map<string, string>;
  readonly processes: Needed[];
  readonly decisions: Needed[];
}

/** What an element calls. Whatever an expression decides is left out. */
export type Needed = Partial<ProcessRef> & { elementId: string };

/** A mapping or a listener. It may fail the stretch, throw a BPMN error or call a handler. */
export type Effect = (environment: TokenEnvironment) => void;

export interface FlowNode<Type extends string = string> {
  readonly type: Type;
  readonly id: string;
  /** The id, except for what the reader adds around an element, such as a multi-instance's body. */
  readonly key: string;
  readonly name: string | null;
  readonly parent: FlowNode | undefined;
  readonly incoming: Flow[];
  /** In the order of the file, which is the order in which they are tried and taken. */
  readonly outgoing: Flow[];
  /** Its boundary events, the start events of its event subprocesses, and listeners that wait for an event. */
  readonly catchers: Catcher[];

  readonly before: SavePoint | undefined;
  readonly after: SavePoint | undefined;
  /** For its own task, and for inline tasks without a policy that follow a save point at this node. */
  readonly retry: Setting<RetryPolicy | null> | undefined;
  readonly isBulk: boolean;

  readonly inputs: readonly Effect[];
  readonly onStart: readonly Effect[];
  readonly onComplete: readonly Effect[];
  readonly onInterrupt: readonly Effect[];
  /** What it receives stays in its own scope, from where its output mappings pick. */
  readonly keepsResultLocal: boolean;

  /** Only a process or a subprocess has these. */
  readonly starts?: StartEvent[];
  readonly isEventSubprocess?: boolean;
  readonly isForCompensation?: boolean;
  /** It is the engine's own, and does not show in the history. */
  readonly isHidden?: true;
  /** What an end event throws once it has completed. */
  readonly endsWith?: Setting<Thrown>;
  attachedTo?: FlowNode;
  compensation?: Compensation;
  asItem?: ItemRules;
  asPhase?: PhaseRules;
}

/** One that the model asks for, with `asyncBefore` or `asyncAfter`. */
export interface SavePoint {
  /** The case goes to the back of its lane, instead of going on at once. */
  readonly defers: boolean;
  readonly isBulk: boolean;
}

/** A list to which each instance of a multi-instance, or each run in an ad-hoc subprocess, adds a value. */
export interface CollectedOutput {
  readonly name: string;
  readonly value: Expression;
  /** The one that the value reads. Each instance or run has its own, so that their results stay apart. */
  readonly variable: string | undefined;
}

export interface Flow {
  readonly id: string;
  readonly source: FlowNode;
  readonly target: FlowNode;
  readonly condition: Setting<boolean> | null;
  readonly isDefault: boolean;
  readonly onTake: readonly Effect[];
}

export interface Catcher<Type extends string = string> extends FlowNode<Type> {
  readonly event: EventDefinition;
  readonly interrupts: boolean;
}

/** Undoes one completed visit to an activity. Without a handler, it undoes what completed inside the activity. */
export interface Compensation extends FlowNode<'compensation'> {
  handler: FlowNode | undefined;
}

export type EventDefinition =
  | { readonly kind: 'none' | 'terminate' | 'cancel' | 'assignment' | 'update' }
  | { readonly kind: 'timer'; readonly timer: Setting<Timer> }
  | NamedEvent
  | CodedEvent
  | ConditionalEvent
  | { readonly kind: 'link'; readonly name: string }
  | { readonly kind: 'compensate'; readonly activityId: string | undefined };

export interface NamedEvent {
  readonly kind: 'message' | 'signal';
  readonly name: Setting<string>;
  /** Its correlation key, if the model gives one. */
  readonly key?: Setting<string>;
  /** The name as written. */
  readonly source: string;
}

export interface CodedEvent {
  readonly kind: 'error' | 'escalation';
  /** As written. A catcher without one catches all. */
  readonly code: string | undefined;
  readonly message: string | undefined;
  readonly codeVariable: string | undefined;
  readonly messageVariable: string | undefined;
}

export interface ConditionalEvent {
  readonly kind: 'conditional';
  readonly condition: Setting<boolean>;
  /** Only these changes have it checked. Undefined means any. */
  readonly variableNames: readonly string[] | undefined;
  readonly changeKinds: readonly Change['kind'][] | undefined;
}
