import type { Accepted, CaseState, Edit, StepContext, TokenId } from '../contract.js';
import type { TaskFields } from '../expressions/expression.js';
import type { Finding } from '../model/findings.js';
import type { Model } from '../model/model.js';
import { discard } from '../run/cancel.js';
import { Run } from '../run/run.js';
import { listen, waitFor } from '../run/subscriptions.js';
import type { Token } from '../state.js';
import { carriedCallNames } from './call-names.js';
import { conclude } from './conclude.js';
import { Crossing } from './crossing.js';
import { alreadyThere, type Obstructed, obstructed, processNotRunning, unknownElement } from './obstacles.js';
import { idsIn, type Mapping, Renaming } from './renaming.js';
import { beginPhase, openScope, setUp } from './scopes.js';
import { starvedJoins } from './starved-joins.js';

export interface Migration {
  /** The catalog's key for the model to go to. Every run of that process in the case goes to it. */
  modelKey: string;
  mapping?: Mapping;
  /** By their old ids, the elements whose task, subscription or compensation record is not carried over. */
  reset?: readonly string[];
  edit?: Edit;
  /** The open user task at this token, for listeners that only the new model has. */
  taskAt?(tokenId: TokenId): TaskFields | undefined;
}

/** Two steps, with the change of model between them. */
export interface Migrated {
  kind: 'migrated';
  /** What ends, in the ids of the old model. */
  departure: Accepted;
  /** What begins, and all that this sets moving, in those of the new one. */
  arrival: Accepted;
  /** The case's own model from here on. */
  model: Model;
  /** The keys of the models that were left. Undefined stands for the case's own. */
  left: (string | undefined)[];
}

const JOIN_FIX = 'Move the case to before the fork or past the join, or migrate it once it is past the join.';

export function migrate(
  model: Model,
  state: CaseState,
  migration: Migration,
  context: StepContext,
): Migrated | Obstructed {
  const { modelKey, mapping = {}, reset = [], edit } = migration;
  const target = context.catalog.get(modelKey);
  const before = new Run(model, state, context);
  const ofProcess = before.tokens.all.filter((token) => before.modelOf(token).id === target.id);
  const crosses = new Set(ofProcess.filter((token) => before.modelOf(token) !== target));
  if (crosses.size === 0) return obstructed([(ofProcess.length > 0 ? alreadyThere : processNotRunning)(target.id)]);

  const sources = new Set([...crosses].map((token) => before.modelOf(token)));
  const renaming = new Renaming(target, mapping);
  const crossing = new Crossing(before, renaming, new Set(reset), modelKey, (token) => crosses.has(token));
  const oldIds = new Set([...sources].flatMap((source) => [...idsIn(source)]));
  const obstacles = [...unknownIds(oldIds, target, migration), ...crossing.obstacles];
  const own = model.id === target.id ? target : model;
  const tokens = obstacles.length > 0 ? [] : [...crossing.tokens.values()].sort((one, other) => one.id - other.id);
  const callNames = carriedCallNames(state.process, target.id, migration, oldIds);
  const process = { ...state.process, tokens, nextTokenId: crossing.nextTokenId, callNames };
  const after = new Run(own, { ...state, process }, context);

  if (edit) after.data.edit(edit);
  if (obstacles.length === 0) obstacles.push(...arrive(after, crossing, migration));
  const arrival = conclude(after, obstacles, {
    firstNewId: state.process.nextTokenId,
    judgesDossier: own !== model || edit !== undefined,
    starvedBefore: starvedJoins(before).map(({ join }) => renaming.id(join.id)),
    joinFix: JOIN_FIX,
  });
  if (arrival.kind === 'obstructed') return arrival;
  const left = [...new Set([...crosses].map((token) => token.modelKey))];
  return { kind: 'migrated', departure: depart(before, crossing), arrival, model: own, left };
}

/** A misspelt id would pass for an element that was removed, and its timer would silently start again. */
function unknownIds(old: Set<string>, target: Model, { mapping = {}, reset = [] }: Migration): Finding[] {
  const named = [...Object.keys(mapping), ...reset];
  if (named.length === 0) return [];
  const added = idsIn(target);
  // The process keeps its id, and one-off tasks have none in the file.
  const isAmong = (ids: Set<string>, id: string) => ids.has(id) && id !== target.id && !id.includes(':');
  return [
    ...named.filter((id) => !isAmong(old, id)).map((id) => unknownElement(id, 'the version that the case is on')),
    ...Object.values(mapping).flatMap((id) => (isAmong(added, id) ? [] : unknownElement(id, 'the new version'))),
  ];
}

function depart(run: Run, { ended, resetTasks }: Crossing): Accepted {
  for (const token of ended.toReversed()) {
    if (token.phase === 'children') run.report('ElementCancelled', token, run.elementOf(token));
    else discard(run, [token]);
  }
  for (const { id } of resetTasks) run.emit({ type: 'Withdrawn', tokenId: id });
  return run.result();
}

function arrive(run: Run, { opened, newPhases, newEvents, resetTasks }: Crossing, { taskAt }: Migration): Finding[] {
  const obstacles = [...opened.values()].flatMap((scope) => openScope(run, scope));
  for (const { id } of newPhases) {
    const phase = run.tokens.get(id);
    obstacles.push(...setUp(run.elementOf(phase).id, () => beginPhase(run, phase)));
  }
  for (const { ownerId, awaited, catchers } of newEvents) {
    const owner = run.tokens.get(ownerId);
    for (const event of awaited) obstacles.push(...setUp(event.id, () => waitFor(run, owner, [event])));
    for (const event of catchers) obstacles.push(...setUp(event.id, () => listen(run, owner, { catchers: [event] })));
  }
  for (const token of run.tokens.all.filter((each) => lacksTaskFields(run, each))) {
    run.tokens.update(token.id, { task: taskAt?.(token.id) ?? { ...NO_FIELDS, name: run.elementOf(token).name } });
  }
  for (const token of resetTasks.toReversed()) run.proceed(token, 'working');
  return obstacles;
}

const NO_FIELDS = {
  assignee: null,
  candidateUsers: [],
  candidateGroups: [],
  priority: null,
  dueAt: null,
  followUpAt: null,
};

function lacksTaskFields(run: Run, token: Token): boolean {
  const element = run.elementOf(token);
  const isCreated = token.phase === 'task' || token.phase === 'completing';
  return isCreated && !token.task && element.type === 'userTask' && element.listeners.length > 0;
}
