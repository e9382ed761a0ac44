import type { Credentials } from '../../streams/worker/handler.types.js';
import { urlBelow } from './address.js';
import type { CallFailures } from './call-failures.js';
import type { WireRequest } from './contracts/contract.js';
import { exchange, NoAnswer, type Received, TooLarge } from './exchange.js';
import type { ServiceConfig } from './service.types.js';
import type { ServiceTask } from './service-call.types.js';
import type { SignIn } from './sign-in.js';

const defaultMaxBytes = 10 * 2 ** 20;

/** Where one tenant finds a service, and how it signs in there. */
export interface Connection {
  url: string;
  signIn?: SignIn;
}

interface Terms extends Pick<ServiceConfig, 'tokenHeader' | 'maxReplyBytes'> {
  timeoutMs: number;
  failures: CallFailures;
}

/** Sends a task's request, and once more with a new token if the first is refused. The time limit is for all of it. */
export async function send(
  { url, signIn }: Connection,
  request: WireRequest,
  task: Pick<ServiceTask, 'key' | 'traceparent' | 'signal'>,
  { tokenHeader, maxReplyBytes: maxBytes = defaultMaxBytes, timeoutMs, failures }: Terms,
): Promise<Received> {
  const abort = new AbortController();
  const passOn = (): void => abort.abort(task.signal.reason);

  function attempt(credentials?: Credentials): Promise<Received> {
    const headers = {
      'user-agent': 'caseline',
      ...request.headers,
      'idempotency-key': task.key,
      ...(task.traceparent && { traceparent: task.traceparent }),
      ...(credentials &&
        (tokenHeader
          ? { [tokenHeader.toLowerCase()]: credentials.secret }
          : { authorization: credentials.authorization })),
    };
    return exchange(
      urlBelow(url, request.path, request.query),
      { ...request, headers },
      { signal: abort.signal, maxBytes },
    );
  }

  async function signedIn(): Promise<Received> {
    const credentials = await signIn?.credentials();
    const received = await attempt(credentials);
    if (received.status !== 401 || !credentials || !signIn?.forget) return received;
    signIn.forget(credentials);
    return attempt(await signIn.credentials());
  }

  task.signal.throwIfAborted();
  task.signal.addEventListener('abort', passOn);
  const timer = setTimeout(() => abort.abort(failures.timedOut(timeoutMs)), timeoutMs);
  try {
    // The wait for a token heeds no signal, since other calls share it.
    return await new Promise((resolve, reject) => {
      abort.signal.addEventListener('abort', () => reject(abort.signal.reason));
      signedIn().then(resolve, reject);
    });
  } catch (error) {
    if (error instanceof TooLarge) throw failures.tooLarge(error.status, maxBytes);
    throw error instanceof NoAnswer ? failures.unanswered(error.message) : error;
  } finally {
    clearTimeout(timer);
    task.signal.removeEventListener('abort', passOn);
  }
}
