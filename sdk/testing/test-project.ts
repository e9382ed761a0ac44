import { fileURLToPath } from 'node:url';
import {
  DEFAULT_LIMITS,
  type Model,
  readModelFile,
  type StepContext,
  startOn,
  startsPlainly,
} from '../../engine/index.js';
import type { Variables } from '../../engine/json.js';
import { parseInstant } from '../../engine/time/instant.js';
import { isTimeZone } from '../../engine/time/zone.js';
import type { Config } from '../config.js';
import { functionsOf } from '../functions.js';
import { readModelFiles } from '../model-files.js';
import { type Coverage, coverageOf } from './coverage.js';
import { Simulation, type World } from './simulation.js';
import { TestCase } from './test-case.js';

/** A project's config fits here as it is. A task with no handler stays open until the test ends it. */
export interface TestOptions<Dossier = Variables> extends Config<Dossier> {
  /** What `models` are relative to. By default the working directory. */
  folder?: string | URL;
  /** Where the clock of each case starts. By default 2026-01-05T09:00:00Z. */
  now?: string | Date;
}

export interface StartOptions<Dossier = Variables> {
  businessKey?: string;
  /** For `camunda:initiator`. */
  initiator?: string;
  now?: string | Date;
  /** Handlers for this case alone, in place of the project's. `undefined` leaves that task to the test. */
  tasks?: { [taskType: string]: NonNullable<Config<Dossier>['tasks']>[string] | undefined };
}

export interface TestProject<Dossier = Variables> {
  /** Starts a case, and runs it until it waits. Each case has a clock of its own. */
  start(type: string, dossier?: Partial<Dossier>, options?: StartOptions<Dossier>): Promise<TestCase<Dossier>>;
  /** Starts the case whose start event waits for this message. */
  startByMessage(name: string, payload?: Partial<Dossier>, options?: StartOptions<Dossier>): Promise<TestCase<Dossier>>;
  startBySignal(name: string, payload?: Partial<Dossier>, options?: StartOptions<Dossier>): Promise<TestCase<Dossier>>;
  /** For each process, over all the cases so far. */
  coverage(): Coverage[];
}

const DEFAULT_NOW = '2026-01-05T09:00:00Z';

/** Reads the models once. Their cases then run on the production engine, in memory. */
export async function testProject<Dossier = Variables>(options: TestOptions<Dossier>): Promise<TestProject<Dossier>> {
  const { folder = '.', timeZone = 'UTC' } = options;
  if (!isTimeZone(timeZone)) throw new Error(`"${timeZone}" is no time zone. Name one such as Europe/Berlin.`);
  const models = await loadModels(folder instanceof URL ? fileURLToPath(folder) : folder, options.models ?? []);
  const entered = new Map([...models.keys()].map((id) => [id, new Set<string>()]));
  const shared = { timeZone, functions: functionsOf(options), limits: DEFAULT_LIMITS, catalog: catalogOf(models) };
  let started = 0;

  async function begin(
    choose: (context: StepContext) => { model: Model; startId?: string },
    dossier: object = {},
    { businessKey, initiator, now = options.now ?? DEFAULT_NOW, tasks }: StartOptions<Dossier> = {},
  ): Promise<TestCase<Dossier>> {
    const context = {
      ...shared,
      now: instantOf(now, timeZone),
      caseId: `case-${++started}`,
      businessKey: businessKey ?? null,
    };
    const { model, startId } = choose(context);
    const world: World = { model, context, entered, tasks: { ...options.tasks, ...tasks } as World['tasks'] };
    return new TestCase(await Simulation.start(world, { dossier, startId, initiator }));
  }

  function triggeredBy(kind: 'message' | 'signal', name: string) {
    return (context: StepContext) => {
      for (const model of models.values()) {
        const startId = startOn(model, kind, name, context);
        if (startId) return { model, startId };
      }
      throw new Error(`No start event waits for the ${kind} "${name}".`);
    };
  }

  function named(type: string): { model: Model } {
    const model = models.get(type);
    if (!model) throw new Error(`There is no process "${type}". The models have: ${[...models.keys()].join(', ')}.`);
    if (!startsPlainly(model))
      throw new Error(`"${type}" has several start events. Start it by a message or a signal.`);
    return { model };
  }

  return {
    start: (type, ...rest) => begin(() => named(type), ...rest),
    startByMessage: (name, ...rest) => begin(triggeredBy('message', name), ...rest),
    startBySignal: (name, ...rest) => begin(triggeredBy('signal', name), ...rest),
    coverage: () => [...models.values()].map((model) => coverageOf(model, entered.get(model.id) ?? new Set())),
  };
}

async function loadModels(folder: string, paths: string[]): Promise<Map<string, Model>> {
  const models = new Map<string, Model>();
  for (const { name, bytes } of await readModelFiles(folder, paths)) {
    const file = await readModelFile(bytes);
    const faults = file.errors.map(({ message, fix }) => `${name}: ${message} ${fix}`);
    if (faults.length > 0) throw new Error(faults.join('\n'));
    for (const model of file.models) {
      if (models.has(model.id)) throw new Error(`${name}: Process "${model.id}" is also defined in another file.`);
      models.set(model.id, model);
    }
  }
  if (models.size === 0)
    throw new Error('There is no model to test. Name BPMN files, or folders of them, in "models".');
  return models;
}

/** A test has one version of each process, and it answers for any. */
const catalogOf = (models: Map<string, Model>): StepContext['catalog'] => ({
  find: ({ id }) => models.get(id)?.id,
  get: (id) => models.get(id) as Model,
});

function instantOf(time: string | Date, timeZone: string): number {
  const instant = typeof time === 'string' ? parseInstant(time, timeZone) : time.getTime();
  if (instant === undefined || Number.isNaN(instant))
    throw new Error(`"now" is no ISO 8601 time, such as ${DEFAULT_NOW}.`);
  return instant;
}
