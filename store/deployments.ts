import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  type Finding,
  heardBy,
  type Model,
  namedStartsOf,
  readModelFile,
  type StepContext,
  StretchFailed,
  startTimersOf,
} from '../engine/index.js';
import { outboundPool } from '../schemas/topics.js';
import { stepContextOf } from './cases/case-file.js';
import type { Transaction } from './database/database.js';
import { addDecisions, type DecisionCandidate } from './decisions/versions.js';
import { newId } from './ids.js';
import { Refusal } from './refusal.js';
import type { Request } from './requests.js';
import { replaceStartTimers } from './start-timers.js';
import type { Policy, Store } from './store.js';
import { inlinePublishers } from './tasks/publishers.js';
import { type FileFinding, type Upload, Uploads } from './uploads.js';
import type { DeploymentView } from './views/shapes.js';

interface Candidate {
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

type Contents = Pick<Candidate, 'digest' | 'resources'>;

/** The newest version of a case type. */
type Latest = Contents & { type: string; version: number; deploymentId: string; position: number };

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Checks the files now, outside any transaction, and deploys all of them or none. */
export async function deploy(store: Store, uploads: Upload[], actor: string): Promise<Request<DeploymentView>> {
  const examined = await examine(store, uploads);
  const { errors, warnings } = examined;
  refuseErrors(errors);
  return {
    apart: 'deployments',
    perform: async ({ tx }) => ({ ...(await addVersions(tx, examined, actor, store.policy)), warnings }),
  };
}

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

async function addVersions(
  tx: Transaction,
  { candidates, ...examined }: Examined,
  actor: string,
  policy: Policy,
): Promise<Omit<DeploymentView, 'warnings'>> {
  // Deployments take turns, so that version numbers have no gaps or twins. Readers are not held up.
  await tx.query('lock table caseline.case_types in exclusive mode');
  const rows = await tx.query<Latest>(
    `select distinct on (type) type, version, digest, resources, deployment_id as "deploymentId", position
     from caseline.case_types where type = any($1::text[]) order by type, version desc`,
    [candidates.map(({ model }) => model.id)],
  );
  const latest = new Map(rows.map((row) => [row.type, row]));
  const id = newId();
  const added = await addDecisions(tx, examined.decisions, id, actor);
  const changedTypes = typesThatChange(candidates, latest, added);
  const context = contextBeforeCase(policy, tx.now);
  const caseTypes: DeploymentView['caseTypes'] = [];

  for (const { model, file, texts, digest, resources } of candidates) {
    const current = latest.get(model.id);
    const changed = changedTypes.has(model.id);
    const version = (current?.version ?? 0) + (changed ? 1 : 0);
    caseTypes.push({ type: model.id, version, name: model.name, changed });
    if (!changed) continue;
    await tx.query(
      `with files as (insert into caseline.model_files (digest, content)
                      select * from jsonb_each_text($2::jsonb) on conflict do nothing)
       insert into caseline.case_types (digest, type, version, name, deployment_id, file_name, deployed_by, task_types,
                                        version_tag, starts, resources, hears, calls, deployed_at, position)
       values ($1, $3, $4, $5, $6, $7, $8, $9::jsonb, $10, $11::jsonb, $12::jsonb, $13::jsonb, $14::jsonb, now(),
               (select count(*) + 1 from caseline.case_types))`,
      [
        digest,
        JSON.stringify(texts),
        model.id,
        version,
        model.name,
        id,
        file,
        actor,
        JSON.stringify(taskTypesOf(model)),
        model.versionTag ?? null,
        JSON.stringify(namedStartsOf(model, context)),
        JSON.stringify(resources),
        JSON.stringify(heardBy(model)),
        JSON.stringify(model.needs.processes.map(({ id }) => id ?? null)),
      ],
    );
    await replaceStartTimers(tx, model, context);
  }

  const decisions = added.map(({ deploymentId: _, caseTypesBefore: __, ...decision }) => decision);
  const changed = [...caseTypes, ...decisions].some((each) => each.changed);
  const newest = [...rows, ...added]
    .map((row) => row.deploymentId)
    .sort()
    .at(-1);
  return { id: changed || !newest ? id : newest, changed, caseTypes, decisions };
}

/**
 * Those with a new file, and those that are bound by their deployment to a process or decision of this one which is
 * newer than they are. It may have changed just now, or have been deployed by itself before.
 */
function typesThatChange(
  candidates: Candidate[],
  latest: Map<string, Latest>,
  decisions: { id: string; caseTypesBefore?: number }[],
): Set<string> {
  const models = candidates.map(({ model }) => model);
  const isNew = ({ model, digest, resources }: Candidate, stored = latest.get(model.id)): boolean =>
    stored?.digest !== digest || !isDeepStrictEqual(stored.resources, resources);
  const changed = new Set(candidates.filter((candidate) => isNew(candidate)).map(({ model }) => model.id));
  const isBound = (calls: Model['needs']['processes'], to: string) =>
    calls.some((call) => call.version === 'deployment' && (call.id ?? to) === to);
  for (const { id, needs } of models) {
    const own = latest.get(id);
    if (!own) continue;
    const laterTypes = [...latest.values()].filter(
      (it) => it.position > own.position && it.deploymentId !== own.deploymentId,
    );
    const laterDecisions = decisions.filter(({ caseTypesBefore = own.position }) => caseTypesBefore >= own.position);
    const isBehind =
      laterTypes.some(({ type }) => isBound(needs.processes, type)) ||
      laterDecisions.some((decision) => isBound(needs.decisions, decision.id));
    if (isBehind) changed.add(id);
  }
  for (const type of changed) for (const { id, needs } of models) if (isBound(needs.processes, type)) changed.add(id);
  return changed;
}

const taskTypesOf = ({ needs }: Model): string[] => [...new Set([...needs.tasks.keys(), ...needs.inlineTasks])];

const contextBeforeCase = (policy: Policy, now: Date): StepContext =>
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

const definedTwice = (kind: 'Process' | 'Decision', id: string, otherFile: string): Finding => ({
  elementId: id,
  code: kind === 'Process' ? 'PROCESS_DEFINED_TWICE' : 'DECISION_DEFINED_TWICE',
  message: `${kind} "${id}" is also defined in ${otherFile}.`,
  fix: 'Give one of them another id, or leave one file out.',
});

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
