import type { Failure } from '../contract.js';
import { StretchFailed } from '../failure.js';
import type { Json } from '../json.js';
import { measure } from '../measure.js';
import type { CollectedOutput, FlowNode } from '../model/model.js';
import type { Setting } from '../model/setting.js';
import { interrupt, othersIn } from '../run/cancel.js';
import type { Run } from '../run/run.js';
import type { Loop, Token } from '../state.js';
import type { Behaviour } from './behaviour.js';
import {
  outputsOf,
  progressOf,
  seenOnCompletion,
  variablesOfInstance,
  withOutput,
} from './multi-instance-variables.js';

export interface MultiInstanceBody extends FlowNode<'multiInstanceBody'> {
  readonly activity: FlowNode;
  readonly isSequential: boolean;
  /** It counts its instances from 1, and has other names for the totals. */
  readonly isCamunda8: boolean;
  readonly cardinality: Setting<number> | undefined;
  readonly collection: Setting<Json[]> | undefined;
  readonly itemName: string | undefined;
  readonly completionCondition: Setting<boolean> | undefined;
  readonly output: CollectedOutput | undefined;
}

/** Every transaction on a case reads all that is under way in it. Workers need no more than this to stay busy. */
const AUTOMATIC_WINDOW = 100;
/** People and events may take months, and each instance should have its turn meanwhile. */
const WAITING_WINDOW = 1000;
const NESTED_WINDOW = 2500;
/** The share of a transaction's steps that one loop takes before it lets other cases go first. */
const SHARE_OF_STEPS = 0.05;

export const multiInstanceBody: Behaviour<MultiInstanceBody> = {
  enter(body, token, run) {
    const environment = run.environmentOf(token);
    const items = body.collection?.(environment);
    const total = body.cardinality?.(environment) ?? items?.length ?? 0;
    const { loopItems } = run.context.limits;
    if (total > loopItems) throw new StretchFailed(tooManyItems(body.id, total, loopItems));
    if (items && body.itemName) run.collections = { ...run.collections, [token.id]: items };
    const loop: Loop = {
      total,
      window: Math.min(windowOf(body, token, run), shareOfNested(token, run)),
      started: 0,
      completed: 0,
      ...(body.output && { outputs: [] }),
    };
    run.tokens.update(token.id, { loop, phase: 'children' });
    if (!body.isCamunda8) run.data.assignLocal(token.id, { nrOfInstances: total, ...progressOf(body, loop) });
    if (total === 0) finish(body, token, run);
    else startMore(body, token, run);
  },

  /** Starts one instance, which runs until it waits before the next is started. */
  repeat(body, starter, run) {
    const token = run.tokens.get(starter.scopeId);
    const loop = token.loop as Loop;
    if (loop.started === loop.total || loop.started - loop.completed >= loop.window) {
      run.tokens.remove(starter.id);
    } else if (run.tokens.created(token.id) > SHARE_OF_STEPS * run.context.limits.stepsPerTransaction) {
      const renewed = run.tokens.renew(starter);
      run.tokens.update(token.id, { loop: { ...loop, starterId: renewed.id } });
      run.stopAtSavePoint(renewed, 'repeating', { defers: true, isBulk: body.isBulk });
    } else {
      const index = loop.started;
      const item = run.collections[token.id]?.[index] ?? null;
      run.tokens.update(token.id, { loop: { ...loop, started: index + 1 } });
      run.proceed(starter, 'repeating');
      run.start([
        run.tokens.create(body.activity.key, token, { index, variables: variablesOfInstance(body, index, item) }),
      ]);
    }
  },

  pathEnded(body, token, run, instance) {
    const environment = run.environmentOf(instance);
    const before = token.loop as Loop;
    const outputs = body.output && withOutput(before, instance.index as number, body.output.value(environment));
    const loop = { ...before, completed: before.completed + 1, ...(outputs && { outputs }) };
    run.tokens.update(token.id, { loop });
    if (!body.isCamunda8) run.data.assignLocal(token.id, progressOf(body, loop));
    const isDone = () =>
      body.completionCondition?.(run.environmentOf({ ...instance, variables: seenOnCompletion(body, loop, instance) }));
    if (loop.completed === loop.total || isDone()) finish(body, token, run);
    else startMore(body, token, run);
  },
};

function startMore({ key }: MultiInstanceBody, { id }: Token, run: Run): void {
  const token = run.tokens.get(id);
  const loop = token.loop as Loop;
  if (loop.started === loop.total || run.tokens.find(loop.starterId)) return;
  const starter = run.tokens.create(key, token, { phase: 'repeating' });
  run.tokens.update(id, { loop: { ...loop, starterId: starter.id } });
  run.start([starter]);
}

function finish({ output }: MultiInstanceBody, token: Token, run: Run): void {
  interrupt(run, othersIn(run, token));
  if (output) run.environmentOf(token).set(output.name, outputsOf(run.tokens.get(token.id).loop as Loop));
  run.proceed(token, 'completing');
}

function windowOf({ isSequential, activity }: MultiInstanceBody, token: Token, run: Run): number {
  if (isSequential) return 1;
  if (activity.type !== 'callActivity') return 'implementation' in activity ? AUTOMATIC_WINDOW : WAITING_WINDOW;
  // Each called process may get its own copy of every variable.
  const copies = (8 * run.context.limits.dossierBytes) / measure(run.data.seenBy(token)).bytes;
  return Math.min(WAITING_WINDOW, Math.ceil(copies));
}

/** The windows of loops inside each other multiply. */
function shareOfNested(token: Token, run: Run): number {
  const widths = run.tokens.lineOf(token).map(({ loop }) => (loop ? Math.min(loop.total, loop.window) : 1));
  return Math.ceil(NESTED_WINDOW / widths.reduce((product, width) => product * width));
}

const tooManyItems = (id: string, total: number, limit: number): Failure => ({
  code: 'TOO_MANY_ITEMS',
  message: `Multi-instance "${id}" has ${total} items, which is over the limit of ${limit}.`,
  fix: 'Shorten the collection and retry, or split the work over several cases. The limit is CASELINE_MAX_LOOP_ITEMS.',
});
