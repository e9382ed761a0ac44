import {
  type Catalog,
  type Edit,
  type Failure,
  type Finding,
  migrate,
  moveTokens,
  type Place,
  renamed,
} from '../../engine/index.js';
import type { Simulation } from './simulation.js';
import type { MigrationOptions, MoveOptions } from './test-case.types.js';
import type { Release } from './world.js';

let migrations = 0;

/** Returns why not, if there is an obstacle. */
export function migrateIn(
  simulation: Simulation,
  next: Release,
  { process = simulation.world.model.id, mapping = {}, reset }: MigrationOptions,
  edit: Edit | undefined,
): Pick<Failure, 'message'> | undefined {
  if (!next.models.has(process)) return { message: `The project to migrate to has no process "${process}".` };
  // Called processes that are under way stay on their models, so the new ones need other keys.
  const suffix = ` ${++migrations}`;
  const [old, added] = [simulation.context.catalog, next.context.catalog];
  const catalog: Catalog = {
    find: (wanted, caller) => (next.models.has(wanted.id) ? wanted.id + suffix : old.find(wanted, caller)),
    get: (key) => (key.endsWith(suffix) ? added.get(key.slice(0, -suffix.length)) : old.get(key)),
    findDecision: (wanted, caller) => added.findDecision?.(wanted, caller) ?? old.findDecision?.(wanted, caller),
  };
  const functions = new Map([...simulation.context.functions, ...simulation.thrown.watching(next.context.functions)]);
  const context = { ...simulation.context, catalog, functions };
  const modelKey = process + suffix;
  const outcome = migrate(simulation.world.model, simulation.state, { modelKey, mapping, reset, edit }, context);
  if (outcome.kind === 'obstructed') return refusalOf('migrated', outcome.obstacles);

  const { world } = simulation;
  simulation.adopt(outcome.departure);
  simulation.context = context;
  simulation.world = {
    ...world,
    model: outcome.model,
    models: new Map([...world.models, ...next.models]),
    tasks: new Map([...world.tasks, ...next.tasks]),
    keyring: next.keyring,
    coverage: next.coverage,
  };
  const carried = <Placed extends Place>(at: Placed): Placed =>
    outcome.left.includes(at.modelKey)
      ? { ...at, elementId: renamed(mapping, at.elementId), modelKey: at.modelKey && modelKey }
      : at;
  const tasks = [...simulation.tasks.values()];
  for (const [tokenId, failed] of simulation.failed) simulation.failed.set(tokenId, carried(failed));
  simulation.adopt(outcome.arrival);
  simulation.derive();
  for (const task of tasks) if (simulation.tasks.get(task.created.tokenId) === task) task.carry(carried);
  return undefined;
}

export function moveIn(simulation: Simulation, move: MoveOptions, edit: Edit | undefined) {
  const { world, state, context, tasks, failed } = simulation;
  const shownAt = [
    ...[...tasks].flatMap(([tokenId, { created, elementId, progress }]) =>
      progress ? { tokenId, elementId, modelKey: created.modelKey } : [],
    ),
    ...[...failed].map(([tokenId, { elementId, modelKey }]) => ({ tokenId, elementId, modelKey })),
  ];
  const outcome = moveTokens(world.model, state, { ...move, edit, shownAt }, context);
  if (outcome.kind === 'obstructed') return refusalOf('moved', outcome.obstacles);
  simulation.adopt(outcome);
  return undefined;
}

const refusalOf = (verb: string, obstacles: Finding[]) => ({
  message: [`The case cannot be ${verb}.`, ...obstacles.map(({ message, fix }) => `${message} ${fix}`)].join('\n'),
});
