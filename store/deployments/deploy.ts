import { isDeepStrictEqual } from 'node:util';
import { heardBy, type Model, namedStartsOf } from '../../engine/index.js';
import type { Transaction } from '../database/database.js';
import { newId } from '../ids.js';
import type { Request } from '../requests.js';
import { replaceStartTimers } from '../scheduler/start-timers.js';
import type { DeploymentView } from '../shapes/deployments.js';
import type { Policy, Store } from '../store.js';
import { addDecisions } from './decisions.js';
import { type Candidate, contextBeforeCase, type Examined, examine, refuseErrors } from './examine.js';
import type { Upload } from './uploads.js';

type Contents = Pick<Candidate, 'digest' | 'resources'>;

/** The newest version of a case type. */
type Latest = Contents & { type: string; version: number; deploymentId: string; position: number };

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
