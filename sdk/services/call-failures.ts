import { DiagnosedFailure } from '../../engine/handler-errors.js';
import type { ServiceRefusal } from './service-call.types.js';

const thenRetry = 'then retry the incident';

/** What can go wrong with the calls of one operation. None quotes a request or a reply, which hold a case's data. */
export class CallFailures {
  readonly #call: string;
  readonly #service: string;

  constructor(service: string, operation: string) {
    this.#call = `"${operation}" of the service "${service}"`;
    this.#service = `services.${service}`;
  }

  unfitRequest(how: string): DiagnosedFailure {
    const message = `The request for ${this.#call} was not sent, since it does not fit the contract: ${how}.`;
    return permanent('SERVICE_REQUEST_INVALID', message, `Correct the dossier or the task's "request", ${thenRetry}.`);
  }

  unfitReply(status: number, how: string): DiagnosedFailure {
    const message = `The reply to ${this.#call}, with status ${status}, does not fit the contract: ${how}.`;
    const fix = `The call may have had its effect. Supply the task's result, or update the contract, ${thenRetry}.`;
    return permanent('SERVICE_REPLY_INVALID', message, fix);
  }

  tooLarge(status: number, maxBytes: number): DiagnosedFailure {
    const message = `The reply to ${this.#call}, with status ${status}, is larger than ${maxBytes} bytes.`;
    const fix = `Ask for less, or raise ${this.#service}.maxReplyBytes, ${thenRetry}.`;
    return permanent('SERVICE_REPLY_TOO_LARGE', message, fix);
  }

  /** An assembler does no I/O, so it would fail again. */
  assemblerFailed(assembler: 'request' | 'reply', error: unknown): DiagnosedFailure {
    const { message, stack } = error instanceof Error ? error : { message: String(error), stack: undefined };
    const fix = `Correct the dossier or the task's "${assembler}", ${thenRetry}.`;
    const failure = permanent(
      'SERVICE_ASSEMBLER_FAILED',
      `The "${assembler}" of ${this.#call} failed: ${message}`,
      fix,
    );
    return Object.assign(failure, { stack });
  }

  unusable(why: string): DiagnosedFailure {
    return permanent('SERVICE_CONTRACT_INVALID', `${this.#call} cannot be called. ${why}`, `Mend it, ${thenRetry}.`);
  }

  unanswered(why: string): DiagnosedFailure {
    const fix = 'Check the address of the service, and retry the incident when it is back.';
    const failure = { code: 'SERVICE_UNREACHABLE', message: `The call to ${this.#call} got no answer (${why}).`, fix };
    return new DiagnosedFailure(failure, { permanent: false });
  }

  timedOut(limitMs: number): DiagnosedFailure {
    const message = `The call to ${this.#call} did not end within ${limitMs} ms.`;
    const fix = `Retry the incident when the service is back, or raise ${this.#service}.timeoutMs.`;
    return new DiagnosedFailure({ code: 'SERVICE_TIMED_OUT', message, fix }, { permanent: false });
  }

  describe({ status, faults }: ServiceRefusal): string {
    const fault = faults.length > 0 ? ` and the fault ${faults.join(', ')}` : '';
    return `The call to ${this.#call} was answered with status ${status}${fault}.`;
  }

  refused(refusal: ServiceRefusal, mayPass: boolean, retryAfterMs?: number): DiagnosedFailure {
    const code = mayPass ? 'SERVICE_UNAVAILABLE' : 'SERVICE_REFUSED';
    const fix = mayPass ? 'Retry the incident when the service is back.' : fixFor(refusal.status);
    return new DiagnosedFailure({ code, message: this.describe(refusal), fix }, { permanent: !mayPass, retryAfterMs });
  }
}

const permanent = (code: string, message: string, fix: string): DiagnosedFailure =>
  new DiagnosedFailure({ code, message, fix }, { permanent: true });

function fixFor(status: number): string {
  if (status >= 300 && status < 400) return `No redirect is followed. Correct the service's address, ${thenRetry}.`;
  if (status === 401 || status === 403) return `Check the service's credentials, ${thenRetry}.`;
  return `Correct the dossier, ${thenRetry}. If this answer is to be expected, add it to the task's "errors".`;
}
