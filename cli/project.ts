import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createJiti } from 'jiti';
import Type, { type TSchema } from 'typebox';
import Value from 'typebox/value';
import type { Functions } from '../engine/index.js';
import { isTimeZone } from '../engine/time/zone.js';
import { builtInPools, externalPool, outboundPool } from '../schemas/topics.js';
import { functionsOf } from '../sdk/functions.js';
import type { Config, ExternalTaskConfig, OutboundBinding, TaskConfig } from '../sdk/index.js';
import * as sdk from '../sdk/index.js';
import { BoundCall } from '../sdk/services/bound-call.js';
import { ContractShelf } from '../sdk/services/contracts/shelf.js';
import type { TaskEntry } from '../sdk/services/keyring.js';
import type { UntypedCall } from '../sdk/services/service-call.types.js';
import { explain } from '../store/explain.js';
import { BindingShape } from './binding-shape.js';
import { configFileIn } from './config-file.js';
import { checkDashboard } from './dashboard-config.js';
import { ExternalTaskShape } from './external-task-shape.js';
import { faultOfBinding, OutboundShape } from './outbound-config.js';
import { faultOfGrant, faultOfGrantedTypes, GranteesShape } from './rights-config.js';
import { archiveHook, callFields, faultOfCall, faultOfService, ServiceName, ServiceShape } from './service-shape.js';
import type { Services } from './settings/services.js';
import { UsageError } from './usage-error.js';

export interface Project {
  folder: string;
  models: string[];
  pools: string[];
  tasks: Map<string, TaskEntry>;
  outbound: Map<string, OutboundBinding>;
  externalTasks: Map<string, ExternalTaskConfig>;
  services: Services;
  contracts: ContractShelf;
  functions: Functions;
  timeZone: string;
  /** As the project wrote it. */
  config: Config;
}

// A pool's name becomes part of a topic's, and a binding's part of a group's.
const ShortName = Type.String({ pattern: '^[a-zA-Z0-9][\\w-]{0,99}$' });
const poolOwners = new Map([
  [outboundPool, "the forwarder's"],
  [externalPool, "the external workers'"],
  [archiveHook, "the archive hook's"],
]);
const Pool = Type.Refine(
  ShortName,
  (name) => !poolOwners.has(name),
  (name) => `may not be "${name}", which is ${poolOwners.get(name)}`,
);
const Limit = Type.Optional(Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 }));
const exactly = { additionalProperties: false };
const ConfigShape = Type.Object(
  {
    models: Type.Optional(Type.Array(Type.String())),
    pools: Type.Optional(Type.Array(Pool)),
    tasks: Type.Optional(Type.Object({})),
    externalTasks: Type.Optional(Type.Object({})),
    services: Type.Optional(Type.Object({})),
    inbound: Type.Optional(Type.Object({})),
    outbound: Type.Optional(Type.Object({})),
    functions: Type.Optional(
      Type.Record(Type.String(), Type.Union([Type.Function([], Type.Unknown()), Type.Object({})])),
    ),
    beforeArchive: Type.Optional(Type.Union([Type.Function([], Type.Unknown()), Type.Null()])),
    rights: Type.Optional(Type.Record(Type.String(), Type.Object({}))),
    dashboards: Type.Optional(Type.Object({})),
    timeZone: Type.Optional(Type.Refine(Type.String(), isTimeZone, () => 'must be a time zone such as Europe/Berlin')),
    example: Type.Optional(Type.Object({ type: Type.String(), dossier: Type.Optional(Type.Object({})) })),
  },
  exactly,
);
const running = { pool: Type.Optional(ShortName), concurrency: Limit, timeoutMs: Limit };
const TaskShape = Type.Object({ handler: Type.Function([], Type.Unknown()), ...running }, exactly);
const CallShape = Type.Object({ ...callFields, ...running }, exactly);

/** A folder without a config is a project with no models and no handlers. */
export async function loadProject(path: string): Promise<Project> {
  const folder = resolve(path);
  if (!existsSync(folder)) throw new UsageError(`There is no folder ${folder}. Check --project.`);
  const file = configFileIn(folder);
  const project = projectOf(folder, file ?? folder, file ? await importConfig(file) : {});
  const fault = await faultOfGrantedTypes(folder, project.config);
  if (fault) throw new UsageError(`${file}: rights ${fault}`);
  for (const [type, task] of project.tasks) {
    const misfit = task instanceof BoundCall && (await task.fault());
    if (misfit) throw new UsageError(`${file}: tasks.${type}: ${misfit}`);
  }
  return project;
}

/** Checks a config. `file` is what its errors name. */
export function projectOf(folder: string, file: string, config: Config): Project {
  const check = (shape: TSchema, place: string, value: unknown): void => {
    if (!Value.Check(shape, value)) throw new UsageError(`${file}: ${explain(place, Value.Errors(shape, value))}.`);
  };
  check(ConfigShape, 'config', config);
  const pools = [...new Set([...builtInPools, ...(config.pools ?? [])])];
  const services = Object.entries(config.services ?? {});
  for (const [name, service] of services) {
    check(ServiceName, `the name of services.${name}`, name);
    check(ServiceShape, `services.${name}`, service);
  }
  for (const service of services) {
    const fault = faultOfService(service, services, pools);
    if (fault) throw new UsageError(`${file}: services.${service[0]} ${fault}`);
  }
  const contracts = new ContractShelf(folder, config.services);
  const tasks = new Map<string, TaskEntry>();
  for (const [type, given] of Object.entries(config.tasks ?? {})) {
    const task: TaskConfig | UntypedCall = typeof given === 'object' ? Object(given) : { handler: given };
    const isCall = 'service' in task;
    check(isCall ? CallShape : TaskShape, `tasks.${type}`, task);
    if (task.pool && !pools.includes(task.pool)) {
      throw new UsageError(`${file}: task "${type}" names the pool "${task.pool}". Add it to "pools".`);
    }
    const fault = isCall && faultOfCall(task, services);
    if (fault) throw new UsageError(`${file}: task "${type}" ${fault}`);
    tasks.set(type, isCall ? new BoundCall(task, contracts) : task);
  }
  for (const [name, binding] of Object.entries(config.inbound ?? {})) {
    check(ShortName, `the name of inbound.${name}`, name);
    check(BindingShape, `inbound.${name}`, binding);
  }
  for (const [type, rights] of Object.entries(config.rights ?? {})) {
    for (const [right, grantees] of Object.entries(rights)) {
      check(GranteesShape, `rights.${type}.${right}`, grantees);
      const fault = faultOfGrant(right, grantees.roles);
      if (fault) throw new UsageError(`${file}: rights.${type} ${fault}`);
    }
  }
  for (const [name, dashboard] of Object.entries(config.dashboards ?? {})) {
    check(ShortName, `the name of dashboards.${name}`, name);
    checkDashboard(`dashboards.${name}`, dashboard, check);
  }
  const outbound = new Map(Object.entries(config.outbound ?? {}));
  for (const [type, binding] of outbound) check(OutboundShape, `outbound.${type}`, binding);
  for (const type of outbound.keys()) {
    const fault = faultOfBinding(type, outbound, tasks);
    if (fault) throw new UsageError(`${file}: outbound.${type} ${fault}`);
  }
  const externalTasks = new Map(Object.entries(config.externalTasks ?? {}));
  for (const [type, external] of externalTasks) {
    check(ExternalTaskShape, `externalTasks.${type}`, external);
    if (tasks.has(type) || outbound.has(type)) {
      const other = tasks.has(type) ? 'a handler' : 'an outbound binding';
      throw new UsageError(`${file}: externalTasks.${type} has ${other} too. Keep one of the two.`);
    }
  }
  if (outbound.size > 0) pools.push(outboundPool);
  const { models = [], timeZone = 'UTC' } = config;
  return {
    folder,
    models,
    pools,
    tasks,
    outbound,
    externalTasks,
    services,
    contracts,
    functions: functionsOf(config),
    timeZone,
    config,
  };
}

async function importConfig(file: string): Promise<Config> {
  // With this the config can import 'caseline' even where only the CLI is installed.
  const jiti = createJiti(import.meta.url, { virtualModules: { caseline: sdk }, interopDefault: false });
  const module = await jiti.import<{ default?: Config }>(file).catch((error: Error) => {
    throw new UsageError(`${file} cannot be loaded: ${error.message}`, { cause: error });
  });
  if (!module.default) throw new UsageError(`${file} has no default export. Write: export default defineConfig({ … })`);
  return module.default;
}
