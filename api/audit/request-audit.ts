import { isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import { storableText } from '../../engine/storable.js';
import type { AuditRecord } from '../../schemas/records.generated.js';
import type { AuditOutcome } from '../../store/audit/publish.js';
import { idPattern, newId } from '../../store/ids.js';
import type { RefusalCode } from '../../store/refusal.js';
import { admin, type Caller } from '../../store/rights/callers.js';
import { casesIn, viewsIn } from '../answers.js';
import { needOf } from '../needs.js';

type Publish = (record: AuditRecord) => Promise<unknown>;

/** What the audit log is to say of one request. It takes ids, and nothing else of the query, the body or the answer. */
export class RequestAudit {
  readonly #request: FastifyRequest;
  readonly #publish: Publish;
  readonly #caseIds = new Set<string>();
  /** The cases that its change's record has named. */
  #committed: string[] | undefined;
  #code: RefusalCode | null = null;
  #isHidden = false;

  constructor(request: FastifyRequest, publish: Publish) {
    this.#request = request;
    this.#publish = publish;
  }

  /** The case that the request is about, if it is about just one. */
  get caseId(): string | undefined {
    const [first, second] = new Set([...this.#caseIds, ...(this.#committed ?? [])]);
    return second === undefined ? first : undefined;
  }

  concerns(...caseIds: (string | null | undefined)[]): void {
    for (const caseId of caseIds) if (caseId) this.#caseIds.add(caseId);
  }

  /** The caller is about to be told that something which exists does not. */
  noteHidden(): void {
    this.#isHidden = true;
  }

  noteRefused(code: RefusalCode): void {
    this.#code = code;
  }

  /** For the transaction of its change, which may yet be rolled back and run again. */
  recordOfChange(reply: unknown, outcome: AuditOutcome): AuditRecord {
    const record = this.#record(outcome, [...this.#caseIds, ...casesIn(this.#request, reply)]);
    const { id, messageId } = (viewsIn(this.#request, reply)[0] ?? {}) as { id?: string; messageId?: string };
    return { ...record, target: record.target ?? messageId ?? id ?? null };
  }

  noteCommitted(reply: unknown): void {
    this.#committed = [...this.#caseIds, ...casesIn(this.#request, reply)];
  }

  recordOfRefusal(): AuditRecord {
    return { ...this.#record(this.#isHidden ? 'hidden' : 'refused', this.#caseIds), code: this.#code };
  }

  /** Resolves when the answer may leave. After a change, it records only a case that the answer shows besides. */
  async recordAnswer(): Promise<void> {
    const unrecorded = [...this.#caseIds].filter((caseId) => !this.#committed?.includes(caseId));
    if (!this.#committed || unrecorded.length > 0) await this.#publish(this.#record('read', unrecorded));
  }

  /** For an answer that is streamed: resolves when a part that shows these cases may leave. */
  async recordPart(caseIds: string[]): Promise<void> {
    if (caseIds.length > 0) await this.#publish(this.#record('read', caseIds));
  }

  #record(outcome: AuditOutcome, caseIds: Iterable<string>): AuditRecord {
    const { id: requestId, method, routeOptions } = this.#request;
    const caller: Caller | undefined = this.#request.caller;
    const { operationId } = (routeOptions.schema ?? {}) as { operationId?: string };
    return {
      id: newId(),
      at: Date.now(),
      requestId,
      address: addressOf(this.#request),
      user: caller?.user ?? null,
      roles: caller?.roles ?? [],
      signedInWith: caller ? signedInWith(caller) : null,
      keyId: caller?.keyId ?? null,
      operation: operationId ?? `${method} ${routeOptions.url ?? '(no route)'}`,
      target: targetOf(this.#request),
      caseIds: [...new Set(caseIds)],
      outcome,
      code: null,
      count: 1,
    };
  }
}

/** For a request that has reached no tenant. */
export function refusalRecord(request: FastifyRequest, code: RefusalCode): AuditRecord {
  const audit = new RequestAudit(request, async () => {});
  audit.noteRefused(code);
  return audit.recordOfRefusal();
}

/** A proxy may add a port, and may pass on a header that holds anything. */
function addressOf({ ip = '', socket }: FastifyRequest): string | null {
  const address = ip.replace(/^(?:\[(.*)\]|([\d.]+)):\d+$/, '$1$2');
  return isIP(address) && !address.includes('%') ? address : (socket.remoteAddress ?? null);
}

function signedInWith(caller: Caller): string {
  if (caller === admin) return 'admin-token';
  return caller.keyId ? 'api-key' : 'access-token';
}

/** What stands in place of an id could be anything, such as a business key or a token, so it is left out. */
function targetOf(request: FastifyRequest): string | null {
  const { id, type, taskType, decisionId } = (request.params ?? {}) as Record<string, string | undefined>;
  if (id !== undefined) return idPattern.test(id.toLowerCase()) ? id.toLowerCase() : null;
  const inBody = needOf(request).about === 'case type' && (request.body as { type?: unknown } | null)?.type;
  const name = type ?? taskType ?? decisionId ?? inBody;
  return request.caller && typeof name === 'string' ? storableText(name, 255) : null;
}
