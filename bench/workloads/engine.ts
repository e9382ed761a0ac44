import { DEFAULT_LIMITS, type Model, type StepContext } from '../../engine/index.js';
import { model } from '../../test/engine/model-builder.js';

// The build, which is what runs in production. Loaded from source, every call between modules goes through a proxy.
const built = new URL('../../dist/engine/index.js', import.meta.url);
const { readModels, startCase, step }: typeof import('../../engine/index.js') = await import(built.href);

const WARM_UP_MS = 1000;
const MEASURE_MS = 2000;
const STAGES = 5;

const CONDITIONS = {
  JUEL: '${amount > 100 && applicant.country == "BE"}',
  FEEL: '= amount > 100 and applicant.country = "BE"',
};

const context: StepContext = {
  now: Date.parse('2030-01-01'),
  caseId: 'case',
  businessKey: null,
  timeZone: 'UTC',
  functions: new Map(),
  catalog: { find: () => undefined, get: () => undefined as never },
  limits: DEFAULT_LIMITS,
};

/** The engine alone, by CPU time. An element counts once, when it completes. */
export async function measureEngine(): Promise<Record<string, number>> {
  const figures: Record<string, number> = {};
  for (const [language, condition] of Object.entries(CONDITIONS)) {
    const claim = await claimModel(condition);
    elementsPerSecond(claim, WARM_UP_MS);
    figures[`elements a second, conditions in ${language}`] = elementsPerSecond(claim, MEASURE_MS);
  }
  return figures;
}

/** Each stage has a condition, a fork and a join, and a queued task whose result changes the dossier. */
async function claimModel(condition: string): Promise<Model> {
  const builder = model('claim');
  for (let stage = 0; stage < STAGES; stage++) {
    const id = (name: string) => `${name}${stage}`;
    builder
      .exclusive(id('choose'), { default: id('small') })
      .via(id('small'))
      .end(id('dismiss'));
    builder.from(id('choose')).when(condition).parallel(id('fork')).task(id('note')).parallel(id('join'));
    builder.from(id('fork')).serviceTask(id('check')).to(id('join'));
  }
  return (await readModels(builder.end().xml())).models[0] as Model;
}

function elementsPerSecond(claim: Model, forMs: number): number {
  const before = process.cpuUsage();
  const usedMs = () => {
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };
  let elements = 0;
  while (usedMs() < forMs) for (let index = 0; index < 100; index++) elements += runCase(claim);
  return (1000 * elements) / usedMs();
}

function runCase(claim: Model): number {
  let elements = 0;
  let outcome = startCase(claim, { dossier: { amount: 900, applicant: { country: 'BE' } } }, context);
  for (;;) {
    for (const { type } of outcome.events) if (type === 'ElementCompleted') elements++;
    if (outcome.state.status === 'completed') return elements;
    const tokenId = outcome.events.find((event) => event.type === 'TaskCreated')?.tokenId ?? -1;
    const next = step(
      claim,
      outcome.state,
      { type: 'CompleteTask', tokenId, variables: { checked: tokenId } },
      context,
    );
    if (next.kind === 'rejected') throw new Error(next.rejection.message);
    outcome = next;
  }
}
