import { MILESTONES } from '../expressions/expression.js';
import type { Variables } from '../json.js';
import type { Run } from '../run/run.js';
import { findToken, type PlanRecord, type ProcessState, ROOT_ID, type Token } from '../state.js';

/** Every transaction on a case reads its record. The history has the earlier ones. */
const ONE_OFFS_KEPT = 100;

const processOf = ({ tokens }: Run, token: Token): Token =>
  tokens.lineOf(token).find(({ call, scopeId }) => call || scopeId === undefined) ?? token;

/** That of the case's own process, also once it has ended. */
export const recordIn = ({ tokens, record }: ProcessState): PlanRecord | undefined =>
  findToken(tokens, ROOT_ID)?.record ?? record;

/** Undefined for an element that has neither completed nor, as a phase, been opened. */
export const timesDone = ({ done = {} }: PlanRecord, key: string): number | undefined =>
  Object.hasOwn(done, key) ? done[key] : undefined;

export function noteOpened(run: Run, phase: Token): void {
  count(run, phase, 0);
}

export function noteDone(run: Run, token: Token): void {
  const { oneOff } = token;
  if (!oneOff) count(run, token, 1);
  else change(run, token, ({ oneOffs = [] }) => ({ oneOffs: [...oneOffs, oneOff].slice(-ONE_OFFS_KEPT) }));
}

/** Returns false if it was reached before, on an earlier visit to its scope. */
export function noteReached(run: Run, scope: Token, id: string): boolean {
  const process = processOf(run, scope);
  if (process.record?.reached?.includes(id)) return false;
  change(run, process, ({ reached = [] }) => ({ reached: [...reached, id] }));
  run.data.changes.push({ scopeId: process.id, name: MILESTONES, kind: 'update' });
  return true;
}

/** Whether each milestone of the token's process is reached. They are no part of the dossier, so no result can forge one. */
export function milestonesAt(run: Run, token: Token): Variables | undefined {
  const { milestoneIds } = run.modelOf(token);
  if (milestoneIds.size === 0) return undefined;
  const reached = new Set(processOf(run, token).record?.reached);
  return Object.fromEntries([...milestoneIds].map((id) => [id, reached.has(id)]));
}

function count(run: Run, token: Token, added: number): void {
  const key = token.elementKey;
  change(run, token, (record) => ({ done: { ...record.done, [key]: (timesDone(record, key) ?? 0) + added } }));
}

function change(run: Run, token: Token, changesTo: (record: PlanRecord) => PlanRecord): void {
  const { id, record = {} } = processOf(run, token);
  run.tokens.update(id, { record: { ...record, ...changesTo(record) } });
}
