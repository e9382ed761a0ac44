import type { Retention } from '../../store/store.js';
import type { Settings } from './settings.js';

/** For so long a command can come again: out of the outbox, and then from its topic. */
const repeatsMs = ({ OUTBOX_RETENTION, TOPIC_RETENTION }: Settings): number => OUTBOX_RETENTION + TOPIC_RETENTION;

export const retentionOf = (settings: Settings): Retention => ({
  topicMs: settings.TOPIC_RETENTION,
  outboxMs: settings.OUTBOX_RETENTION,
  inboxMs: settings.INBOX_RETENTION ?? 2 * repeatsMs(settings),
  requestMs: settings.REQUEST_RETENTION,
  archivedMs: settings.DELETE_AFTER,
});

/** Why a repeat could pass for new under these settings, if it could. */
export function retentionFault(settings: Settings, variableOf: (name: string) => string): string | undefined {
  if (retentionOf(settings).inboxMs > repeatsMs(settings)) return undefined;
  const [inbox, outbox, topic] = ['INBOX', 'OUTBOX', 'TOPIC'].map((name) => variableOf(`${name}_RETENTION`));
  return (
    `${inbox} must be longer than ${outbox} and ${topic} together: a command can come again for that long, ` +
    'and must be known for a repeat. Raise it, or leave it unset.'
  );
}
