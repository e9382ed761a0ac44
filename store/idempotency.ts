import type { Transaction } from './database/database.js';
import { Refusal } from './refusal.js';
import type { Request } from './requests.js';

export interface Idempotency {
  /** Made from the caller, the route and the key that the caller chose. */
  id: string;
  requestDigest: string;
}

interface Remembered {
  id: string;
  /** Null once the reply has gone with its case's data. */
  requestDigest: string | null;
  reply: unknown;
  subjectId?: string;
}

/**
 * The replies that were given under some idempotency keys. Two transactions may both find a key unused; the second to
 * save then breaks the primary key, is run again, and finds the first one's reply.
 */
export class Replies {
  readonly #known: Map<string, Remembered>;
  readonly #added: Remembered[] = [];

  static async load(tx: Transaction, keys: Idempotency[]): Promise<Replies> {
    if (keys.length === 0) return new Replies([]);
    const rows = await tx.query<Remembered>(
      'select id, request_digest as "requestDigest", reply from caseline.idempotency_keys where id = any($1::uuid[])',
      [keys.map(({ id }) => id)],
    );
    return new Replies(rows);
  }

  private constructor(known: Remembered[]) {
    this.#known = new Map(known.map((remembered) => [remembered.id, remembered]));
  }

  has(key: Idempotency | undefined): boolean {
    return key !== undefined && this.#known.has(key.id);
  }

  /** Performs the request unless its key has a reply. A refused request does not use up its key. */
  async once({ idempotency: key, caseId, subjectOf }: Request, perform: () => unknown): Promise<unknown> {
    if (!key) return perform();
    const earlier = this.#known.get(key.id);
    if (earlier?.requestDigest === key.requestDigest) return earlier.reply;
    if (earlier?.requestDigest === null) {
      throw new Refusal(
        'REPLY_GONE',
        'A request under this Idempotency-Key was applied, and its case has since been archived or erased.',
        'Do not repeat it. Send a new key with each new request.',
      );
    }
    if (earlier) {
      throw new Refusal(
        'IDEMPOTENCY_KEY_REUSED',
        'This Idempotency-Key was already used for a request with another body.',
        'Send a new key with each new request, and the same key only with an exact repeat.',
      );
    }
    const reply = await perform();
    const remembered = { ...key, reply, subjectId: subjectOf ? subjectOf(reply) : caseId };
    this.#known.set(key.id, remembered);
    this.#added.push(remembered);
    return remembered.reply;
  }

  async save(tx: Transaction): Promise<void> {
    if (this.#added.length === 0) return;
    await tx.query(
      `insert into caseline.idempotency_keys (id, request_digest, reply, subject_id, created_at)
       select id, "requestDigest", reply, "subjectId", now()
       from json_to_recordset($1::json) as added (id uuid, "requestDigest" text, reply json, "subjectId" uuid) order by id`,
      [JSON.stringify(this.#added)],
    );
  }
}
