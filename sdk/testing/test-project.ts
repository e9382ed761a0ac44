import { fileURLToPath } from 'node:url';
import {
  DEFAULT_LIMITS,
  type Model,
  type ModelSet,
  namedStartsOf,
  type StepContext,
  startsPlainly,
} from '../../engine/index.js';
import { parseInstant } from '../../engine/time/instant.js';
import { isTimeZone } from '../../engine/time/zone.js';
import { functionsOf } from '../functions.js';
import type { DossierOf } from '../register.js';
import { ContractShelf } from '../services/contracts/shelf.js';
import { CoverageLog } from './coverage.js';
import { decideAlone } from './decide.js';
import { givenData } from './given-data.js';
import { ModelShelf } from './model-shelf.js';
import { TestCase } from './test-case.js';
import { keyringOf, TaskEntries } from './test-handlers.js';
import type { StartOptions, TestOptions, TestProject } from './test-project.types.js';
import { idFrom, releases, type World } from './world.js';

const DEFAULT_NOW = '2026-01-05T09:00:00Z';

/** Reads the models once. Their cases then run on the production engine, in memory. */
export async function testProject<Dossier = DossierOf>(options: TestOptions<Dossier>): Promise<TestProject<Dossier>> {
  const loaded = await new ModelShelf().load(pathOf(options.folder), options.models ?? []);
  return projectOver(loaded, options, new CoverageLog());
}

/** @internal For the commands, which have read the models already. */
export function projectOver<Dossier>(
  set: ModelSet,
  options: TestOptions<Dossier>,
  coverage: CoverageLog,
  follow?: World['follow'],
): TestProject<Dossier> {
  const { models, decisions } = set;
  const { timeZone = 'UTC', tenant = 'caseline' } = options;
  if (!isTimeZone(timeZone)) throw new Error(`"${timeZone}" is no time zone. Name one such as Europe/Berlin.`);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const shared = { timeZone, limits, functions: functionsOf(options), catalog: catalogOf(set) };
  for (const model of models.values()) coverage.include(model);
  const keyring = keyringOf(options);
  const entries = new TaskEntries(new ContractShelf(pathOf(options.folder), options.services));
  let started = 0;

  async function begin(
    choose: (context: StepContext) => { model: Model; startId?: string },
    dossier: object = {},
    { businessKey, initiator, now = options.now ?? DEFAULT_NOW, tasks }: StartOptions<Dossier> = {},
  ): Promise<TestCase<Dossier>> {
    const context = {
      ...shared,
      now: instantOf(now, timeZone),
      caseId: idFrom('case', ++started),
      businessKey: businessKey ?? null,
    };
    const { model, startId } = choose(context);
    const world = {
      model,
      models,
      context,
      coverage,
      follow,
      tenant,
      keyring,
      tasks: await entries.of({ ...options.tasks, ...tasks }),
    };
    const subject = await TestCase.start(world, { dossier: givenData(dossier, limits), startId, initiator });
    return subject as TestCase<Dossier>;
  }

  function triggeredBy(kind: 'message' | 'signal', name: string) {
    return (context: StepContext) => {
      for (const model of models.values()) {
        const start = namedStartsOf(model, context).find((each) => each.kind === kind && each.name === name);
        if (start) return { model, startId: start.startId };
      }
      throw new Error(`No start event waits for the ${kind} "${name}". Check its name in the model.`);
    };
  }

  function named(type: string): { model: Model } {
    const model = models.get(type);
    if (!model) throw new Error(`There is no process "${type}". The models have: ${[...models.keys()].join(', ')}.`);
    if (!startsPlainly(model))
      throw new Error(`"${type}" has several start events. Start it by a message or a signal.`);
    return { model };
  }

  const project: TestProject<Dossier> = {
    start: (type, ...rest) => begin(() => named(type), ...rest),
    startByMessage: (name, ...rest) => begin(triggeredBy('message', name), ...rest),
    startBySignal: (name, ...rest) => begin(triggeredBy('signal', name), ...rest),
    decide: (id, variables = {}, { now = options.now ?? DEFAULT_NOW } = {}) =>
      decideAlone(decisions, id, givenData(variables, limits), { ...shared, now: instantOf(now, timeZone) }),
    coverage: () => coverage.report(),
  };
  releases.set(project, async () => ({
    models,
    keyring,
    coverage,
    context: shared,
    tasks: await entries.of({ ...options.tasks }),
  }));
  return project;
}

const pathOf = (folder: string | URL = '.'): string => (folder instanceof URL ? fileURLToPath(folder) : folder);

/** A test has one version of each process and decision, and it answers for any. */
const catalogOf = ({ models, decisions }: ModelSet): StepContext['catalog'] => ({
  find: ({ id }) => models.get(id)?.id,
  get: (id) => models.get(id) as Model,
  findDecision({ id }) {
    const decision = decisions.get(id);
    return decision && { decision, versionOf: () => 1 };
  },
});

function instantOf(time: string | Date, timeZone: string): number {
  const instant = typeof time === 'string' ? parseInstant(time.replace(' ', 'T'), timeZone) : time.getTime();
  if (instant === undefined || Number.isNaN(instant))
    throw new Error(`"now" is no ISO 8601 time, such as ${DEFAULT_NOW}.`);
  return instant;
}
