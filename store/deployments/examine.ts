import {
  definedTwice,
  type Finding,
  type Model,
  namedStartsOf,
  readModelFile,
  type StepContext,
  StretchFailed,
  startTimersOf,
} from '../../engine/index.js';
import { outboundPool } from '../../schemas/topics.js';
import { stepContextOf } from '../cases/case-file.js';
import { digestOf } from '../digest.js';
import { Refusal } from '../refusal.js';
import type { Policy, Store } from '../store.js';
import { inlinePublishers } from '../tasks/publishers.js';
import type { DecisionCandidate } from './decisions.js';
import { type FileFinding, type Upload, Uploads } from './uploads.js';

export interface Candidate {
  model: Model;
  file: string;
  /** The file and its resources, by their digests. */
  texts: Record<string, string>;
  digest: string;
  /** The digest of each resource, by name. A file is read as a whole, so its processes have these alike. */
  resources: Record<string, string>;
}

/** What a deployment's files hold. */
export interface Examined {
  candidates: Candidate[];
  decisions: DecisionCandidate[];
  errors: FileFinding[];
  warnings: FileFinding[];
}

/** Reads and checks the files. It stores nothing. */
export async function examine({ topology, policy }: Store, uploads: Upload[]): Promise<Examined> {
  const candidates = new Map<string, Candidate>();
  const decisions = new Map<string, DecisionCandidate>();
  const errors: FileFinding[] = [];
  const warnings: FileFinding[] = [];

  const oversized = uploads.find(({ bytes }) => bytes.length > policy.limits.modelBytes);
  if (oversized) throw tooLarge(oversized.name, policy.limits.modelBytes);
  const files = new Uploads(uploads);

  for (const { name: file, bytes } of files.models) {
    const { xml, models, ...found } = await readModelFile(bytes, files.beside(file));
    const contents = contentsOf(xml, models);
    const faults = [...found.errors];
    for (const model of models) {
      const twin = candidates.get(model.id);
      if (twin) faults.push(definedTwice('Process', model.id, twin.file));
      faults.push(...[...model.needs.pools].filter(([pool]) => !topology.pools.has(pool)).map(unknownPool));
      faults.push(...inlinePublishers(model, (type) => policy.poolByTaskType.get(type) === outboundPool));
      faults.push(...faultsOfStarts(model, policy));
      candidates.set(model.id, { model, file, ...contents });
    }
    for (const decision of found.decisions) {
      const twin = decisions.get(decision.id);
      if (twin) faults.push(definedTwice('Decision', decision.id, twin.file));
      decisions.set(decision.id, { decision, file, xml, digest: contents.digest });
    }
    for (const finding of faults) errors.push({ file, ...finding });
    for (const finding of found.warnings) warnings.push({ file, ...finding });
  }
  if (errors.length === 0) warnings.push(...files.unused());
  return { candidates: [...candidates.values()], decisions: [...decisions.values()], errors, warnings };
}

function contentsOf(xml: string, models: Model[]): Omit<Candidate, 'model' | 'file'> {
  const resources = models.flatMap((model) => [...model.resources]);
  return {
    digest: digestOf(xml),
    resources: Object.fromEntries(resources.map(([name, text]) => [name, digestOf(text)])),
    texts: Object.fromEntries([xml, ...resources.map(([, text]) => text)].map((text) => [digestOf(text), text])),
  };
}

export const contextBeforeCase = (policy: Policy, now: Date): StepContext =>
  stepContextOf({ id: '', businessKey: null }, { find: () => undefined, get: noModel }, policy, now);

const noModel = (): never => {
  throw new Error('No process is called before a case has started.');
};

function faultsOfStarts(model: Model, policy: Policy): Finding[] {
  try {
    for (const evaluate of [startTimersOf, namedStartsOf]) evaluate(model, contextBeforeCase(policy, new Date()));
    return [];
  } catch (error) {
    if (!(error instanceof StretchFailed)) throw error;
    return [
      { ...error.failure, elementId: model.id, fix: 'Give the start event a time or a name that needs no variables.' },
    ];
  }
}

const unknownPool = ([pool, elementId]: [string, string]): Finding => ({
  elementId,
  code: 'POOL_NOT_DECLARED',
  message: `"${elementId}" names the pool "${pool}", which the project does not declare.`,
  fix: 'Add it to "pools" in caseline.config.ts, run "caseline setup" and restart.',
});

const tooLarge = (file: string, limit: number): Refusal =>
  new Refusal(
    'DATA_TOO_LARGE',
    `${file} is over the limit of ${limit} bytes for a model or a resource.`,
    'Split the model, or raise CASELINE_MAX_MODEL_BYTES. Nothing was deployed.',
  );

export function refuseErrors(errors: FileFinding[]): void {
  if (errors.length === 0) return;
  const [{ file, message }] = errors as [FileFinding];
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  throw new Refusal('MODEL_INVALID', `${file}: ${message}${more}`, 'Mend the errors listed. Nothing was deployed.', {
    errors: errors.map((finding) => ({ ...finding })),
  });
}
