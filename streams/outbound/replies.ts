import type { Logger } from 'pino';
import { outcomeOf } from '../../engine/handler-outcome.js';
import type { Json } from '../../engine/index.js';
import { DAY_MS } from '../../engine/time/duration.js';
import type { Decoded, Fault } from '../../schemas/codec.js';
import { BatchLimit } from '../../store/commits/batch-limit.js';
import { idAt, timeOfId } from '../../store/ids.js';
import { tooOldForInbox } from '../../store/inbox.js';
import type { Refusal } from '../../store/refusal.js';
import { checkSize } from '../../store/storable.js';
import type { Store } from '../../store/store.js';
import type { Callback } from '../../store/tasks/callback.types.js';
import { findRequesters, recordReplies, type TaskReply } from '../../store/tasks/replies.js';
import { type Spanned, traceparentIn } from '../../store/telemetry/traceparent.js';
import { atOnce } from '../at-once.js';
import { type Consumer, consumeAll } from '../consume.js';
import type { Delivery, OpenFeed, Source } from '../feed.js';
import { decodeRecord } from '../inbound/decode-record.js';
import type { UpstreamRecord } from '../inbound/record.types.js';
import type { Loop } from '../service.js';
import type { OutboundBinding, ReplyBinding } from './binding.types.js';
import { correlationHeaderOf } from './build-record.js';
import { correlatorFor } from './correlation.js';

/** One topic that replies come on, with the task types that expect theirs there. These agree on header and format. */
export interface ReplySource extends Source {
  bindings: Map<string, ReplyBinding>;
}

export function replySourcesOf(namespace: string, outbound: ReadonlyMap<string, OutboundBinding>): ReplySource[] {
  const sources = new Map<string, ReplySource>();
  for (const [taskType, { reply }] of outbound) {
    if (!reply) continue;
    const { topic: name } = reply;
    const source = sources.get(name) ?? {
      group: `${namespace}.replies.${name}`,
      lanes: { normal: { name } },
      bindings: new Map(),
    };
    source.bindings.set(taskType, reply);
    sources.set(name, source);
  }
  return [...sources.values()];
}

/** A record that may be a reply. Its fault counts only if it is, since the topic also has the replies to others. */
interface Candidate extends Spanned {
  id: string;
  isReplay?: boolean;
  taskId: string;
  decoded: Decoded<UpstreamRecord<Json>>;
}

/** Ends the tasks that one topic's records answer, until the loop's signal aborts. */
export async function readReplies(store: Store, loop: Loop, openFeed: OpenFeed, source: ReplySource): Promise<void> {
  const limit = new BatchLimit();
  const feed = openFeed(source);
  await consumeAll(loop, feed, limit, replyConsumer(store, loop.log, source, limit));
  await feed.close();
}

function replyConsumer(store: Store, log: Logger, { bindings }: ReplySource, limit: BatchLimit): Consumer<Candidate> {
  const [shared] = [...bindings.values()] as [ReplyBinding];
  const taskIdOf = correlatorFor(correlationHeaderOf(shared), log);

  return {
    async decode(delivery) {
      const taskId = taskIdOf(delivery);
      if (!taskId) return undefined;
      const decoded = await decodeRecord(store, delivery, shared.format ?? 'plain');
      const id = replyIdOf(taskId, delivery);
      return { record: { id, taskId, decoded, isReplay: delivery.isReplay, traceparent: traceparentIn(delivery) } };
    },

    async handle(candidates) {
      const found = await findRequesters(
        store,
        candidates.map(({ taskId }) => taskId),
      );
      const requesters = new Map(found.map((task) => [task.taskId, task]));
      const refused = new Map<Candidate, Fault>();
      const replies: TaskReply[] = [];
      for (const candidate of candidates) {
        const { id, taskId, decoded, isReplay, traceparent } = candidate;
        const task = requesters.get(taskId);
        const binding = task && bindings.get(task.taskType);
        if (!binding) continue;
        const outcome = 'fault' in decoded ? decoded : await mapReply(store, task.taskType, binding, decoded.record);
        const { caseId } = task;
        if ('fault' in outcome) {
          refused.set(candidate, { ...outcome, fault: `Reply to task ${taskId} of case ${caseId}: ${outcome.fault}` });
        } else {
          replies.push({ id, caseId, taskId, outcome, isReplay, traceparent });
        }
      }
      if (replies.length === 0) return refused;
      const tooOld = await limit.measure(replies.length, () => recordReplies(store, replies));
      for (const candidate of candidates) if (tooOld.has(candidate.id)) refused.set(candidate, tooOldForInbox);
      return refused;
    },
  };
}

const longestReplyMs = 10 * 365 * DAY_MS;

/** The record's time is another team's word. Where that cannot be true, the task's stands in. */
function replyIdOf(taskId: string, { topic, partition, offset, timestamp }: Delivery): string {
  const askedAt = timeOfId(taskId);
  const tookMs = timestamp - askedAt.getTime();
  return idAt(tookMs > 0 && tookMs < longestReplyMs ? new Date(timestamp) : askedAt, taskId, topic, partition, offset);
}

/** Only a `PermanentFailure` says that the request has failed. Any other failure is the mapping's, and can be mended. */
async function mapReply(
  { policy: { limits } }: Store,
  taskType: string,
  binding: ReplyBinding,
  reply: UpstreamRecord<Json>,
): Promise<TaskReply['outcome'] | Fault> {
  const outcome = await outcomeOf<Callback>(taskType, () => atOnce(binding.result?.(reply as UpstreamRecord)), {
    limits,
  });
  if (outcome.kind === 'completed') {
    try {
      checkSize(outcome.result.variables, `The result of the reply to "${taskType}"`, limits);
      return outcome;
    } catch (error) {
      const { message, fix } = error as Refusal;
      return { code: 'TOO_LARGE', fault: `${message} ${fix}` };
    }
  }
  const { code, message } = outcome.failure;
  if (code !== 'HANDLER_FAILED' || !outcome.permanent) {
    return { code: 'UNMAPPABLE', fault: `"reply.result" in the binding of "${taskType}" failed: ${message}` };
  }
  const fix = 'Mend what the other system has refused, then retry the incident, which sends the request again.';
  return { ...outcome, failure: { code: 'REQUEST_FAILED', message, fix } };
}
