import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createJiti } from 'jiti';
import type { TSchema } from 'typebox';
import Value from 'typebox/value';
import type { Functions } from '../engine/index.js';
import { builtInPools, outboundPool } from '../schemas/topics.js';
import { functionsOf } from '../sdk/functions.js';
import type { Config, ExternalTaskConfig, OutboundBinding, TaskConfig } from '../sdk/index.js';
import * as sdk from '../sdk/index.js';
import { BoundCall } from '../sdk/services/bound-call.js';
import { ContractShelf } from '../sdk/services/contracts/shelf.js';
import type { TaskEntry } from '../sdk/services/keyring.js';
import type { UntypedCall } from '../sdk/services/service-call.types.js';
import { explain } from '../store/explain.js';
import { checkDashboard } from './config/dashboards.js';
import { ExternalTaskShape } from './config/external-tasks.js';
import { BindingShape } from './config/inbound.js';
import { faultOfBinding, OutboundShape } from './config/outbound.js';
import { CallShape, ConfigShape, ShortName, TaskShape } from './config/outline.js';
import { faultOfGrant, faultOfGrantedTypes, GranteesShape } from './config/rights.js';
import { faultOfCall, faultOfService, ServiceName, ServiceShape } from './config/services.js';
import { configFileIn } from './config-file.js';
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

/** Reads the config, and checks it against the models and the contracts that it names. */
export async function loadProject(path: string): Promise<Project> {
  const project = await readProject(path);
  await checkRights(project);
  await checkCalls(project);
  return project;
}

/** Reads no file but the config. A folder without one is a project with no models and no handlers. */
export async function readProject(path: string): Promise<Project> {
  const folder = resolve(path);
  if (!existsSync(folder)) throw new UsageError(`There is no folder ${folder}. Check --project.`);
  const file = configFileIn(folder);
  return projectOf(folder, file ?? folder, file ? await importConfig(file) : {});
}

export async function checkRights({ folder, config }: Project): Promise<void> {
  const fault = await faultOfGrantedTypes(folder, config);
  if (fault) throw new UsageError(`${configFileIn(folder)}: rights ${fault}`);
}

export async function checkCalls({ folder, tasks }: Project): Promise<void> {
  for (const [type, task] of tasks) {
    const fault = task instanceof BoundCall && (await task.fault());
    if (fault) throw new UsageError(`${configFileIn(folder)}: tasks.${type}: ${fault}`);
  }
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
