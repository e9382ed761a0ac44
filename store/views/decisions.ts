import { posix } from 'node:path';
import type { HistoryStep } from '../cases/history.js';
import type { Queries } from '../database/database.js';
import { declaredAsUtf8 } from '../deployments/uploads.js';
import {
  compareMarks,
  elementAt,
  type Mark,
  type Marked,
  markOf,
  nameOnOneLine,
  pageOfMarked,
  readHead,
  walkHistory,
} from '../records/history-walk.js';
import { Refusal } from '../refusal.js';
import type { DecisionView, DecisionWithFile, EvaluationView } from '../shapes/decisions.js';
import type { Store } from '../store.js';
import type { Page, Paging } from './page.js';

type Row = Omit<DecisionView, 'table' | 'expression'> & { digest: string; fileName: string };

async function find({ db, models }: Store, id: string, version: number | undefined) {
  const [row] = await db.query<Row>(
    `select id, version, name, version_tag as "versionTag", deployed_at as "deployedAt", digest, file_name as "fileName"
     from caseline.decisions where id = $1 order by version = $2 desc, version desc limit 1`,
    [id, version ?? 0],
  );
  if (!row) throw new Refusal('DECISION_NOT_FOUND', `No decision "${id}" is deployed.`, 'Deploy its .dmn file.');
  if (version !== undefined && version !== row.version) {
    throw new Refusal(
      'DECISION_NOT_FOUND',
      `Decision "${id}" has no version ${version}.`,
      `Its latest is ${row.version}.`,
    );
  }
  const { table = null, expression = null } = await models.decisionFiles.load(db, row);
  const { digest, fileName, ...head } = row;
  return { view: { ...head, table, expression }, digest, fileName };
}

/** By default the latest version. */
export async function readDecision(store: Store, id: string, version?: number): Promise<DecisionWithFile> {
  const { view, digest, fileName } = await find(store, id, version);
  const [file] = await store.db.query<{ content: string }>(
    'select content from caseline.model_files where digest = $1',
    [digest],
  );
  return { ...view, file: { name: posix.basename(fileName), text: declaredAsUtf8(file?.content ?? '') } };
}

/** A decision belongs to no case type, so staff see those that their cases have used. By default the version used last. */
export async function readDecisionOfCase(
  store: Store,
  caseId: string,
  id: string,
  version?: number,
): Promise<DecisionView> {
  await readHead(store.db, caseId);
  const [used] = await store.db.query<{ version: number }>(
    `select (step ->> 'decisionVersion')::int as version
     from caseline.history, jsonb_array_elements(steps) as step
     where case_id = $1 and step @> $2::jsonb order by sequence desc limit 1`,
    [caseId, JSON.stringify({ decisionId: id, decisionVersion: version })],
  );
  if (used) return (await find(store, id, used.version)).view;
  const message = `The case has not evaluated ${version ? `version ${version} of ` : ''}a decision "${id}".`;
  throw new Refusal('DECISION_NOT_FOUND', message, "Take one from the list of the case's decisions.");
}

/** Oldest first, and so each decision after those that it requires. */
export async function listEvaluations(store: Store, caseId: string, paging: Paging): Promise<Page<EvaluationView>> {
  const head = await readHead(store.db, caseId);
  const beyond = markOf(paging.cursor);
  const found: Marked<EvaluationView>[] = [];
  for await (const rows of walkHistory(store, head, 'steps', beyond[0])) {
    const nameOf = await decisionNames(
      store.db,
      rows.flatMap(({ parts }) => parts),
    );
    for (const { sequence, at, parts } of rows) {
      for (const [index, step] of parts.entries()) {
        const mark: Mark = [sequence, index];
        const { elementId = '', decisionId, decisionVersion = 0, matchedRules = null } = step;
        if (decisionId === undefined || compareMarks(mark, beyond) <= 0) continue;
        const names = { elementName: nameOnOneLine(elementAt(store, head, step)?.name), decisionName: nameOf(step) };
        found.push({ mark, item: { at, elementId, decisionId, decisionVersion, matchedRules, ...names } });
      }
    }
    if (found.length > paging.limit) break;
  }
  return pageOfMarked(found, paging);
}

/** Gives the name of the decision that one of these steps has evaluated. It asks only if any has. */
export async function decisionNames(db: Queries, steps: HistoryStep[]): Promise<(step: HistoryStep) => string | null> {
  const ids = [...new Set(steps.flatMap(({ decisionId }) => decisionId ?? []))];
  const rows =
    ids.length > 0
      ? await db.query<Pick<Row, 'id' | 'version' | 'name'>>(
          'select id, version, name from caseline.decisions where id = any($1::text[])',
          [ids],
        )
      : [];
  const names = new Map(rows.map(({ id, version, name }) => [`${version} ${id}`, name]));
  return ({ decisionId, decisionVersion }) => nameOnOneLine(names.get(`${decisionVersion} ${decisionId}`));
}
