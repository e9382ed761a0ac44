import { DatabaseUnavailable } from '../../store/database/errors.js';
import { newId } from '../../store/ids.js';
import { addInboxSpan } from '../../store/retention/inbox-spans.js';
import { type Pass, type Pruner, prunersOf, rhythmOf } from '../../store/retention/pruners.js';
import { renewSearchIndexes } from '../../store/retention/search-indexes.js';
import { isPruningHeld } from '../../store/retention/state.js';
import { giveUpTurn, noteFinished, takeTurn } from '../../store/retention/turn.js';
import type { Store } from '../../store/store.js';
import type { Binding } from '../inbound/bindings.js';
import type { KafkaClient } from '../kafka/client.js';
import { type Loop, repeat, usingShare } from '../service.js';
import { watchTopics } from './watcher.js';

const [shortestPauseMs, longestPauseMs] = [250, 30_000];
const shortestTurnMs = 10_000;
const HOUR_MS = 3_600_000;
/** Of one connection's time, while there is much to prune. */
const share = 0.5;

/** Keeps a namespace's tables from growing. The processors take turns, and one keeps its turn for as long as it lives. */
export async function runPruner(store: Store, loop: Loop, bindings: Binding[], kafka?: KafkaClient): Promise<void> {
  const { db, policy } = store;
  const process = newId();
  const pruners = prunersOf(store, Math.max(0, ...bindings.map(({ window }) => window.hours * HOUR_MS)));
  const pauseMs = Math.max(
    shortestPauseMs,
    Math.min(rhythmOf(policy.retention.topicMs, longestPauseMs), ...pruners.map(({ everyMs }) => everyMs)),
  );
  const myTurn = () => takeTurn(db, process, Math.max(3 * pauseMs, shortestTurnMs));
  const passes = new Map<Pruner, Pass>();

  async function prune(): Promise<'more' | 'done'> {
    const agesMs = await myTurn();
    if (!agesMs || (await isPruningHeld(db))) {
      passes.clear();
      return 'done';
    }
    for (const pruner of pruners) {
      const isDue = (agesMs[pruner.name] ?? Number.POSITIVE_INFINITY) >= pruner.everyMs;
      if (isDue && !passes.has(pruner)) passes.set(pruner, pruner.begin(loop.signal));
    }
    await noteFinished(db, await usingShare(share, loop, () => stepEach(passes, loop)));
    return passes.size > 0 ? 'more' : 'done';
  }

  /** Also while pruning is held: a new partition must read through the ids that found none, under the inbox's lock. */
  async function partition(): Promise<'done'> {
    if (await myTurn()) await addInboxSpan(db, policy.retention.inboxMs);
    return 'done';
  }

  async function watch(kafka: KafkaClient): Promise<'done'> {
    if (!(await myTurn())) return 'done';
    await watchTopics(store, kafka, loop).catch((error: Error) => {
      if (!loop.signal.aborted) loop.log.warn(`The outbox is not pruned for now: ${error.message}`);
    });
    return 'done';
  }

  async function reindex(): Promise<'done'> {
    if (await myTurn()) for (const schema of [db, store.lists]) await renewSearchIndexes(schema, loop.signal);
    return 'done';
  }

  // Apart, so that an outage of Kafka, or a long transaction, holds up only what depends on it.
  const rounds = [prune, partition, ...(kafka ? [() => watch(kafka)] : [])];
  await Promise.all([
    ...rounds.map((round) => repeat(loop, pauseMs, round)),
    repeat(loop, Math.max(pauseMs, rhythmOf(policy.retention.requestMs, HOUR_MS)), reindex),
  ]);
  await giveUpTurn(db, process).catch(() => {}); // Otherwise it runs out.
}

/** One batch of each, so that no long or failing pass holds up another. Returns the names of those that have finished. */
async function stepEach(passes: Map<Pruner, Pass>, { log, signal }: Loop): Promise<string[]> {
  const finished: string[] = [];
  for (const [pruner, pass] of passes) {
    if (signal.aborted) break;
    try {
      if (!(await pass.next()).done) continue;
      finished.push(pruner.name);
    } catch (err) {
      if (err instanceof DatabaseUnavailable) log.warn(`Waiting: ${err.message}`);
      else if (!signal.aborted) log.error({ err, table: pruner.name }, 'Pruning failed, and will be begun again.');
    }
    passes.delete(pruner);
  }
  return finished;
}
