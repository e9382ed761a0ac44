import type { Decision } from '../../engine/index.js';
import type { Transaction } from '../database/database.js';
import type { DeployedDecision } from '../models/deployed.js';
import type { DeploymentView } from '../shapes/deployments.js';

export interface DecisionCandidate {
  decision: Decision;
  file: string;
  xml: string;
  digest: string;
}

/** One that this deployment has changed has no `caseTypesBefore` yet. */
type Added = DeploymentView['decisions'][number] & { deploymentId: string; caseTypesBefore?: number };

/**
 * Gives a new version to each decision whose file has changed. Call it before the deployment's case types are added, and
 * under the lock that makes deployments take turns.
 */
export async function addDecisions(
  tx: Transaction,
  candidates: DecisionCandidate[],
  deploymentId: string,
  actor: string,
): Promise<Added[]> {
  if (candidates.length === 0) return [];
  const rows = await tx.query<Omit<DeployedDecision, 'versionTag'>>(
    `select distinct on (id) id, version, digest, deployment_id as "deploymentId", case_types_before as "caseTypesBefore"
     from caseline.decisions where id = any($1::text[]) order by id, version desc`,
    [candidates.map(({ decision }) => decision.id)],
  );
  const latest = new Map(rows.map((row) => [row.id, row]));
  const versions = candidates.map(({ decision: { id, name, versionTag }, file, digest }) => {
    const current = latest.get(id);
    const kept = current?.digest === digest ? current : undefined;
    const version = kept?.version ?? (current?.version ?? 0) + 1;
    return {
      id,
      version,
      name,
      changed: !kept,
      deploymentId: kept?.deploymentId ?? deploymentId,
      caseTypesBefore: kept?.caseTypesBefore,
      versionTag,
      file,
      digest,
    };
  });
  await tx.query(
    `with files as (insert into caseline.model_files (digest, content)
                    select * from jsonb_each_text($1::jsonb) on conflict do nothing)
     insert into caseline.decisions (position, id, version, name, version_tag, deployment_id, case_types_before, file_name,
                                     digest, deployed_by, deployed_at)
     select (select count(*) from caseline.decisions) + row_number() over (), id, version, name, "versionTag", "deploymentId",
            (select count(*) from caseline.case_types), file, digest, $3, now()
     from jsonb_to_recordset($2::jsonb)
       as given (id text, version int, name text, "versionTag" text, "deploymentId" uuid, file text, digest text)`,
    [
      JSON.stringify(Object.fromEntries(candidates.map(({ digest, xml }) => [digest, xml]))),
      JSON.stringify(versions.filter(({ changed }) => changed)),
      actor,
    ],
  );
  return versions.map(({ versionTag: _, file: __, digest: ___, ...added }) => added);
}
