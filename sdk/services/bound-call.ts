import { BpmnError, isBpmnError } from '../../engine/handler-errors.js';
import { variablesFrom } from '../../engine/handler-result.js';
import type { Variables } from '../../engine/json.js';
import type { TaskResult } from '../../streams/worker/handler.types.js';
import { didYouMean } from '../nearest-name.js';
import { CallFailures } from './call-failures.js';
import { type Check, replyCheckOf, requestCheckOf } from './contracts/checker.js';
import { type Answer, type Contract, type Operation, Unfit, UnusableContract } from './contracts/contract.js';
import type { ContractShelf } from './contracts/shelf.js';
import { defaultTimeoutMs, mayPass, type Received, retryAfterMsOf } from './exchange.js';
import { type Connection, send } from './send.js';
import type { ServiceConfig } from './service.types.js';
import type { ServiceTask, UntypedCall } from './service-call.types.js';

/** The task gets this much longer than its call, so that the failure is the one that names the service. */
const graceMs = 10_000;

/** A task type that is bound to an operation. A keyring makes a handler of it. */
export class BoundCall {
  readonly service: string;
  readonly pool?: string;
  readonly concurrency?: number;
  /** Of the whole task. */
  readonly timeoutMs: number;
  readonly #call: UntypedCall;
  readonly #config: ServiceConfig;
  readonly #contracts: ContractShelf;
  readonly #failures: CallFailures;
  #checks?: { request: Check; reply?: Check };

  constructor(call: UntypedCall, contracts: ContractShelf) {
    this.#call = call;
    this.#config = contracts.services.get(call.service) ?? {};
    this.#contracts = contracts;
    this.#failures = new CallFailures(call.service, call.operation);
    this.service = call.service;
    this.pool = call.pool;
    this.concurrency = call.concurrency;
    this.timeoutMs = (call.timeoutMs ?? this.#config.timeoutMs ?? defaultTimeoutMs) + graceMs;
  }

  /** Why its contract does not allow this call, if it does not. */
  async fault(): Promise<string | undefined> {
    try {
      await this.#resolve();
      return undefined;
    } catch (error) {
      if (error instanceof UnusableContract) return error.message;
      throw error;
    }
  }

  async perform(task: ServiceTask, connection: Connection): Promise<TaskResult> {
    const failures = this.#failures;
    const { operation, checks } = await this.#prepare();

    const assembled = await this.#assemble('request', async () => variablesFrom(await this.#call.request?.(task)));
    const request = fitting(
      () => {
        checks.request(assembled);
        return operation.write(assembled);
      },
      (how) => failures.unfitRequest(how),
    );

    const terms = { ...this.#config, timeoutMs: this.timeoutMs - graceMs, failures };
    const received = await send(connection, request, task, terms);
    const { status, headers } = received;
    const answer = fitting(
      () => {
        const read = operation.read(received);
        if (read.kind === 'reply') checks.reply?.({ body: read.body });
        return read;
      },
      (how) => failures.unfitReply(status, how),
    );

    if (answer.kind === 'refusal') return this.#react(answer, received, task);
    return this.#assemble('reply', () => this.#call.reply?.(answer.body as Variables, task, { status, headers }));
  }

  #react(answer: Extract<Answer, { kind: 'refusal' }>, received: Received, task: ServiceTask): TaskResult {
    const { status, headers } = received;
    const refusal = { status, headers, body: answer.body, faults: answer.faults };
    const errors = new Map(Object.entries(this.#call.errors ?? {}));
    const names = [...answer.faults, `${status}`, `${Math.floor(status / 100)}xx`];
    const reaction = names.map((name) => errors.get(name)).find((each) => each !== undefined);
    if (typeof reaction === 'function') return reaction(refusal, task);
    if (typeof reaction === 'string') throw new BpmnError(reaction, this.#failures.describe(refusal));
    const retry = reaction?.retry ?? answer.mayPass ?? mayPass(status);
    throw this.#failures.refused(refusal, retry, retryAfterMsOf(received));
  }

  async #assemble<Result>(assembler: 'request' | 'reply', work: () => Result): Promise<Awaited<Result>> {
    try {
      return await work();
    } catch (error) {
      throw isBpmnError(error) ? error : this.#failures.assemblerFailed(assembler, error);
    }
  }

  /** Schemas are compiled for the first call, so that a command that makes none does not wait for them. */
  async #prepare() {
    try {
      const { contract, operation } = await this.#resolve();
      this.#checks ??= {
        request: requestCheckOf(contract, operation.request),
        reply: this.#config.checkReplies === false ? undefined : replyCheckOf(contract, operation.reply),
      };
      return { operation, checks: this.#checks };
    } catch (error) {
      throw error instanceof UnusableContract ? this.#failures.unusable(error.message) : error;
    }
  }

  async #resolve(): Promise<{ contract: Contract; operation: Operation }> {
    const { service, operation: name, request, errors = {} } = this.#call;
    const contract = await this.#contracts.of(service);
    const operation = contract.operations.get(name);
    if (!operation) {
      const names = [...contract.operations.keys()];
      const some = ` It has: ${names.slice(0, 10).join(', ') || 'none'}${names.length > 10 ? ', …' : '.'}`;
      throw new UnusableContract(
        `The service "${service}" has no operation "${name}".${didYouMean(name, names) || some}`,
      );
    }
    if (operation.obstacle) throw new UnusableContract(`"${name}" cannot be called, because ${operation.obstacle}.`);
    const { required } = operation.request;
    if (required && !request) throw new UnusableContract(`"${name}" needs a "request" that gives its ${required}.`);
    const isKnown = (key: string) =>
      /^[345](\d\d|xx)$/.test(key) || (contract.protocol === 'soap' && !/^\d|:/.test(key));
    const stray = Object.keys(errors).find((key) => !isKnown(key));
    if (stray !== undefined) {
      const fault = contract.protocol === 'soap' ? ", a fault's name without its prefix" : '';
      throw new UnusableContract(`"errors" has "${stray}". Name a status from 300${fault}, or a range such as 4xx.`);
    }
    return { contract, operation };
  }
}

function fitting<Result>(work: () => Result, failureOf: (how: string) => Error): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof URIError) throw failureOf('it holds text that is not valid Unicode');
    throw error instanceof Unfit ? failureOf(error.message) : error;
  }
}
