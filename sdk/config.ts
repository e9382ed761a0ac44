import type { Variables } from '../engine/json.js';
import type { CaseTypeRights } from '../store/rights/rights.types.js';
import type { InboundBinding } from '../streams/inbound/binding.types.js';
import type { OutboundBinding } from '../streams/outbound/binding.types.js';
import type { TaskHandler } from '../streams/worker/handler.types.js';
import type { ArchiveHook } from './archive-hook.types.js';
import type { DashboardConfig } from './dashboard.types.js';
import type { ServiceConfig } from './services/service.types.js';
import type { ServiceCall } from './services/service-call.types.js';

export interface TaskConfig<Dossier = Variables> {
  handler: TaskHandler<Dossier>;
  /** Where these tasks go unless the model names a pool. By default `backend`. */
  pool?: string;
  /** How many of these one worker process runs at once. By default as many as it has room for. */
  concurrency?: number;
  /** After this long the handler's signal is aborted and the attempt has failed, unless the model sets a limit. */
  timeoutMs?: number;
}

/** The default export of a project's `caseline.config.ts`. */
export interface Config<Dossier = Variables> {
  /** BPMN files, and folders of them, relative to the project. `caseline dev` deploys them. */
  models?: string[];
  /** Worker pools besides `backend` and `interactive`. Each is a topic and a consumer group. */
  pools?: string[];
  /** For each task type its handler, or the operation of a service that it calls. */
  tasks?: Record<string, TaskHandler<Dossier> | TaskConfig<Dossier> | ServiceCall<Dossier, Dossier, string>>;
  /** The outside systems that tasks, handlers and `beforeArchive` call, each by a name such as `land-registry`. */
  services?: Record<string, ServiceConfig>;
  /** Other systems' topics to read, each by a name of your choice. A new name is a new reader, with no memory. */
  inbound?: Record<string, InboundBinding>;
  /** The task types that are published to other teams' topics, in place of a handler. */
  outbound?: Record<string, OutboundBinding<Dossier>>;
  /**
   * What expressions may call, by name or as the methods of a bean. They run inside a case's transaction, and perhaps
   * more than once. So they return JSON at once, and do no I/O.
   */
  functions?: Record<string, ((...parameters: never[]) => unknown) | object>;
  /** Who may do what with the cases of each type, where the roles' usual rights do not fit. */
  rights?: Record<string, CaseTypeRights>;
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
  example?: { type: string; dossier?: Dossier };
}

/** Gives a config its types. Name your dossier's type to have handlers checked against it: `defineConfig<Permit>(…)`. */
export function defineConfig<Dossier = Variables>(config: Config<NoInfer<Dossier>>): Config<Dossier> {
  return config;
}

/** Has a binding's mappings checked against the type of its records' values: `defineInboundBinding<Payment>(…)`. */
export function defineInboundBinding<Value = Variables>(binding: InboundBinding<NoInfer<Value>>): InboundBinding {
  return binding as InboundBinding;
}
