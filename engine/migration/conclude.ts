import type { Accepted, TokenId } from '../contract.js';
import type { Finding } from '../model/findings.js';
import { misfitIn } from '../run/dossier-check.js';
import { drive } from '../run/drive.js';
import { fireReadyJoins } from '../run/joins.js';
import type { Run } from '../run/run.js';
import { isOnPath } from '../state.js';
import { dossierMisfits, joinStarved, type Obstructed, obstructed, openTwice } from './obstacles.js';
import { alignPhase } from './scopes.js';
import { starvedJoins } from './starved-joins.js';

interface Terms {
  /** The first token that the change has made. */
  readonly firstNewId: TokenId;
  readonly judgesDossier: boolean;
  /** The ids of the joins that the change cannot be blamed for. */
  readonly starvedBefore: readonly string[];
  readonly joinFix: string;
}

/**
 * Judges the case as an operator has left it and, unless there is an obstacle, lets it run on. A save point lies
 * between the two, so whatever fails from there on is an incident, and undoes nothing of the change.
 */
export function conclude(run: Run, found: readonly Finding[], terms: Terms): Accepted | Obstructed {
  const obstacles = [...found];
  const misfit = terms.judgesDossier && misfitIn(run);
  if (misfit) obstacles.push(dossierMisfits(run.model.id, misfit));
  if (found.length > 0) return obstructed(obstacles);

  for (const phase of run.tokens.all.filter(({ progress }) => progress)) alignPhase(run, phase, terms.firstNewId);
  obstacles.push(...itemsOpenTwice(run));
  for (const { join, missing } of starvedJoins(run)) {
    if (!terms.starvedBefore.includes(join.id)) obstacles.push(joinStarved(join, missing, terms.joinFix));
  }
  if (obstacles.length > 0) return obstructed(obstacles);
  run.reportChanges();
  fireReadyJoins(run);
  drive(run);
  return run.result();
}

function itemsOpenTwice(run: Run): Finding[] {
  const seen = new Set<string>();
  return run.tokens.all.filter(isOnPath).flatMap((token) => {
    const { id, asItem, type } = run.elementOf(token);
    const name = `${token.scopeId} ${token.elementKey}`;
    if (!asItem && type !== 'itemRun') return [];
    if (seen.has(name)) return openTwice(id);
    seen.add(name);
    return [];
  });
}
