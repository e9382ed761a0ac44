import type { FastifyInstance } from 'fastify';
import { idPattern } from '../store/ids.js';
import type { Stamp } from '../store/lists/listing.js';
import { areListed, stampsAfter, type Write } from '../store/lists/writes.js';
import { Refusal } from '../store/refusal.js';
import type { Store } from '../store/store.js';
import { Waiting } from './waiting.js';

// The answer to a write has a mark, and a list request may pass it back. The mark only names the write, and all else
// is in the databases, so any process can serve that request.

declare module 'fastify' {
  interface FastifyRequest {
    written: Write | null;
  }
}

export function markWrites(app: FastifyInstance): void {
  app.decorateRequest('written', null);
  app.addHook('onSend', ({ written }, reply, _, done) => {
    if (written) reply.header('caseline-write', markOf(written));
    done();
  });
}

function markOf({ caseId, commandId, messageId }: Write): string {
  if (messageId) return `m.${messageId}`;
  return commandId ? `c.${caseId}.${commandId}` : `c.${caseId}`;
}

function writeOf(mark: string): Write {
  const [kind, ...ids] = mark.split('.');
  if (ids.every((id) => idPattern.test(id))) {
    if (kind === 'm' && ids.length === 1) return { messageId: ids[0] };
    if (kind === 'c' && (ids.length === 1 || ids.length === 2)) return { caseId: ids[0], commandId: ids[1] };
  }
  throw new Refusal(
    'REQUEST_INVALID',
    'query.after is not the mark of a write.',
    'Pass the header Caseline-Write of the answer to your write, unchanged.',
  );
}

export class OwnWrites {
  readonly #applied: Waiting<AwaitedWrite>;
  readonly #listed: Waiting<Stamp>;

  constructor({ db, lists }: Store) {
    this.#applied = new Waiting(async (awaited) => {
      const stamps = await stampsAfter(db, awaited);
      return stamps.map((stamp, index) => {
        if (stamp !== 'pending') (awaited[index] as AwaitedWrite).stamp = stamp;
        return stamp !== 'pending';
      });
    });
    this.#listed = new Waiting((stamps) => areListed(lists, stamps));
  }

  /** Tells whether the lists came to show them all by the deadline, which is on the clock of `performance`. */
  async untilListed(marks: string[], deadline: number): Promise<boolean> {
    const waits = marks.map(writeOf).map(async (write: AwaitedWrite) => {
      if (!(await this.#applied.until(write, deadline - performance.now()))) return false;
      return !write.stamp || this.#listed.until(write.stamp, deadline - performance.now());
    });
    return (await Promise.all(waits)).every(Boolean);
  }

  close(): void {
    this.#applied.close();
    this.#listed.close();
  }
}

/** The stamp is taken once. A busy case might otherwise always be ahead of the lists. */
interface AwaitedWrite extends Write {
  stamp?: Stamp | null;
}
