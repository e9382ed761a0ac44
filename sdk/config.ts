import type { Variables } from '../engine/json.js';
import type { CaseTypeRights } from '../store/rights/rights.types.js';
import type { InboundBinding } from '../streams/inbound/binding.types.js';
import type { ArchiveHook } from './archive-hook.types.js';
import type { DashboardConfig } from './dashboard.types.js';
import type { Exact } from './exact.types.js';
import type { CaseTypes, DossierOf, IfRegistered, Opening, Payloads } from './register.js';
import type { ServiceConfig } from './services/service.types.js';
import type { ExternalTasks, OutboundBindings, Tasks } from './tasks.types.js';

type Values<Table> = Table[keyof Table];

/** Its names and payloads are those of any of the models' messages, signals and case types. */
type Inbound<Value = Variables> = IfRegistered<
  InboundBinding<
    Value,
    (keyof Payloads<'messages'> | keyof Payloads<'signals'> | keyof CaseTypes) & string,
    Values<Payloads<'messages'>> | Values<Payloads<'signals'>> | DossierOf
  >,
  InboundBinding<Value>
>;

/** The default export of a project's `caseline.config.ts`. */
export interface Config<Dossier = DossierOf> {
  /** BPMN files, and folders of them, relative to the project. `caseline dev` deploys them. */
  models?: string[];
  /** Worker pools besides `backend` and `interactive`. Each is a topic and a consumer group. */
  pools?: string[];
  /** For each task type its handler, or the operation of a service that it calls. */
  tasks?: Tasks<Dossier>;
  /** The task types whose workers fetch them over Camunda 7's external-task API, in place of a handler. */
  externalTasks?: ExternalTasks;
  /** The outside systems that tasks, handlers and `beforeArchive` call, each by a name such as `land-registry`. */
  services?: Record<string, ServiceConfig>;
  /** Other systems' topics to read, each by a name of your choice. A new name is a new reader, with no memory. */
  inbound?: Record<string, Inbound>;
  /** The task types that are published to other teams' topics, in place of a handler. */
  outbound?: OutboundBindings<Dossier>;
  /**
   * What expressions may call, by name or as the methods of a bean. They run inside a case's transaction, and perhaps
   * more than once. So they return JSON at once, and do no I/O.
   */
  functions?: Record<string, ((...parameters: never[]) => unknown) | object>;
  /** Who may do what with the cases of each type, where the roles' usual rights do not fit. */
  rights?: IfRegistered<{ [Type in keyof CaseTypes]?: CaseTypeRights }, Record<string, CaseTypeRights>>;
  /** Pages of the console, each by a name that becomes part of its address. */
  dashboards?: Record<string, DashboardConfig>;
  /**
   * Exports a finished case before its dossier and trace go. Once a namespace has had a hook, nothing is archived
   * without one, until this is `null`.
   */
  beforeArchive?: ArchiveHook<Dossier> | null;
  /** The zone of timers and dates whose model names none, such as `Europe/Berlin`. By default UTC. */
  timeZone?: string;
  /** A case to try the project with. `caseline dev` prints the request that starts it. */
  example?: IfRegistered<Opening, { type: string; dossier?: Dossier }>;
}

/**
 * Checks a config against the types that `caseline types` has made. In a project without them, name your dossier's type:
 * `defineConfig<Permit>(…)`.
 */
export function defineConfig<Dossier = DossierOf, Given extends Config<NoInfer<Dossier>> = Config<Dossier>>(
  config: Exact<Given, Config<Dossier>>,
): Config<Dossier> {
  return config;
}

/** Has a binding's mappings checked against the type of its records' values: `defineInboundBinding<Payment>(…)`. */
export function defineInboundBinding<Value = Variables>(binding: Inbound<NoInfer<Value>>): Inbound {
  return binding as Inbound;
}
