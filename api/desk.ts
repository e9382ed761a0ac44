import type { FastifyReply, FastifyRequest } from 'fastify';
import Type from 'typebox';
import { GroupCommit } from '../store/commits/group-commit.js';
import { digestOfJson } from '../store/digest.js';
import type { Idempotency } from '../store/idempotency.js';
import { idFrom } from '../store/ids.js';
import { type Answer, answerRequests, type Receipt, type Request } from '../store/requests.js';
import { guardedOf } from '../store/rights/sight.js';
import type { CaseView } from '../store/shapes/cases.js';
import type { MessageView } from '../store/shapes/messages.js';
import type { Store } from '../store/store.js';
import { areAtRest, type Expectation, seemsAtRest } from '../store/views/at-rest.js';
import { readCase } from '../store/views/cases.js';
import { readMessage } from '../store/views/messages.js';
import { checkNotRefused } from '../store/views/refused-commands.js';
import { checkStillAdmitted } from './guard.js';
import { grantWait, longestWaitSeconds } from './prefer-wait.js';
import { Waiting } from './waiting.js';

const IdempotencyKey = Type.String({
  minLength: 1,
  maxLength: 255,
  description: 'A repeat of the request under this key gets the first reply, and changes nothing.',
});
const Prefer = Type.String({
  description: `"wait=N" holds the answer until the case is at rest, for at most N seconds (up to ${longestWaitSeconds}), and returns the case.`,
});

/** What `Desk` reads from a request, for the routes' schemas. */
export const deskHeaders = {
  perform: Type.Object({ 'idempotency-key': Type.Optional(IdempotencyKey) }),
  wait: Type.Object({ prefer: Type.Optional(Prefer) }),
  both: Type.Object({ 'idempotency-key': Type.Optional(IdempotencyKey), prefer: Type.Optional(Prefer) }),
};

type Posted = { messageId: string };

/** Where routes hand their requests to the store. */
export class Desk {
  readonly #store: Store;
  readonly #waiting: Waiting<Expectation>;
  /** Apart, so that a flood of new cases never stands between a person and a case that exists. */
  readonly #queues: Record<'onCases' | 'slow' | 'deployments' | 'others', GroupCommit<Request, Answer>>;

  constructor(store: Store) {
    this.#store = store;
    this.#waiting = new Waiting((awaited) => areAtRest(store.db, awaited));
    store.hints.on('changed', (files) => this.#waiting.nudge(({ caseId }) => seemsAtRest(files.get(caseId))));
    const queue = () => new GroupCommit((requests: Request[]) => answerRequests(store, requests));
    this.#queues = { onCases: queue(), slow: queue(), deployments: queue(), others: queue() };
  }

  /** Applies the request once for its `Idempotency-Key`, with its audit record. `content` is what a repeat must have alike. */
  async perform<Reply>(http: FastifyRequest, request: Request<Reply>, content = http.body): Promise<Reply> {
    const queue = this.#queues[request.caseId ? 'onCases' : (request.apart ?? 'others')];
    const { audit } = http;
    audit.concerns(request.caseId);
    const idempotency = idempotencyOf(http, content);
    const answer = await queue.add({
      ...request,
      idempotency,
      traceparent: http.traceparent,
      admit: ({ row }) => checkStillAdmitted(http, guardedOf(row)),
      audit: audit.recordOfChange.bind(audit),
    });
    if ('refusal' in answer) throw answer.refusal;
    if (request.caseId) http.written = { caseId: request.caseId };
    audit.noteCommitted(answer.reply);
    return answer.reply as Reply;
  }

  /** For a request that queues a command: answers 202 with its receipt, or, if the caller waits, with the case or its refusal. */
  async accept(reply: FastifyReply, request: Request<Receipt>): Promise<Receipt | CaseView> {
    const receipt = await this.perform(reply.request, request);
    reply.request.written = receipt;
    const atRest = await this.caseAtRest(reply.code(202), receipt);
    if (atRest) await checkNotRefused(this.#store.db, receipt);
    return atRest ?? receipt;
  }

  /** For a request that sends a message or a signal: answers 202 with its id, or, if the caller waits, with where it went. */
  async post(reply: FastifyReply, request: Request<Posted>): Promise<Posted | CaseView | MessageView> {
    const receipt = await this.perform(reply.request, request);
    reply.request.written = receipt;
    return (await this.#messageAtRest(reply.code(202), receipt.messageId)) ?? receipt;
  }

  /** The case once it is at rest, if the caller sent `Prefer: wait` and may see it. */
  async caseAtRest(reply: FastifyReply, expectation: Expectation): Promise<CaseView | undefined> {
    const deadline = grantWait(reply);
    if (deadline === undefined) return undefined;
    await this.#waiting.until(expectation, deadline - performance.now());
    return this.#caseIfSeen(reply, expectation.caseId);
  }

  /** The same for the case that a message went to. If it went to none or to many, the message itself. */
  async #messageAtRest(reply: FastifyReply, messageId: string): Promise<CaseView | MessageView | undefined> {
    const deadline = grantWait(reply);
    if (deadline === undefined) return undefined;
    const { db } = this.#store;
    // A case that no longer waits for it passes it on.
    for (let rested: string | undefined; ; ) {
      const { payload: _, ...message } = await readMessage(db, messageId);
      if (message.caseId === null || message.reason === 'CASE_NOT_FOUND') return message;
      if (message.caseId === rested) return this.#caseIfSeen(reply, rested);
      rested = message.caseId;
      await this.#waiting.until({ caseId: rested }, deadline - performance.now());
    }
  }

  close(): void {
    this.#waiting.close();
  }

  /** To start a case, or send it a message, is not to see it. */
  async #caseIfSeen({ request }: FastifyReply, caseId: string): Promise<CaseView | undefined> {
    const found = await readCase(this.#store.db, caseId);
    return request.access.may('read', guardedOf(found)) ? found : undefined;
  }
}

function idempotencyOf(
  { headers, caller, routeOptions, params }: FastifyRequest,
  content: unknown,
): Idempotency | undefined {
  const key = headers['idempotency-key'];
  if (key === undefined) return undefined;
  return {
    id: idFrom(caller.user, routeOptions.url ?? '', JSON.stringify(params), `${key}`),
    requestDigest: digestOfJson(content ?? {}),
  };
}
