import type { ModelSet } from '../../engine/index.js';
import type { DeployedDecision } from '../models/deployed.js';
import type { ModelVersion } from '../models/keys.js';
import type { Store } from '../store.js';
import type { Examined } from './examine.js';

/** What is not deployed, with the latest version of each process that it calls by a fixed id, and of each decision. */
export async function withCalled({ db, models: deployed }: Store, examined: Examined): Promise<ModelSet> {
  const models = new Map(examined.candidates.map(({ model }) => [model.id, model]));
  for (const { needs } of models.values()) {
    for (const { id } of needs.processes) {
      if (id === undefined || models.has(id)) continue;
      const [latest] = await db.query<ModelVersion>(
        'select type, version from caseline.case_types where type = $1 order by version desc limit 1',
        [id],
      );
      if (latest) models.set(id, await deployed.of(db, latest));
    }
  }
  const decisions = new Map(examined.decisions.map(({ decision }) => [decision.id, decision]));
  const wanted = [...models.values()].flatMap(({ needs }) => needs.decisions.map(({ id }) => id ?? null));
  const latest = await db.query<Pick<DeployedDecision, 'id' | 'digest'>>(
    'select distinct on (id) id, digest from caseline.decisions where $2 or id = any($1::text[]) order by id, version desc',
    [wanted.filter((id) => id !== null), wanted.includes(null)],
  );
  for (const row of latest)
    if (!decisions.has(row.id)) decisions.set(row.id, await deployed.decisionFiles.load(db, row));
  return { models, decisions };
}
