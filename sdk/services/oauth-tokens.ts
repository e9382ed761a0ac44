import { DiagnosedFailure } from '../../engine/handler-errors.js';
import { defaultTimeoutMs, exchange, mayPass, NoAnswer, type Received, retryAfterMsOf } from './exchange.js';
import { isSuccess, jsonOrTextOf } from './response-body.js';
import { basicOfClient } from './secrets.js';
import type { OAuthClient, ServiceConfig } from './service.types.js';

const renewalMarginMs = 60_000;
/** For a server that does not say. */
const usualLifeMs = 5 * 60_000;
const maxBytes = 64 * 1024;

interface Token {
  value: string;
  renewAt: number;
  /** From then on it is too near its end to be lent while a new one may be on its way. */
  waitAt: number;
  expiresAt: number;
}

/** The access token of one client, by OAuth's client credentials grant. Calls that need a new one share one request. */
export class OAuthTokens {
  #token?: Token;
  #renewal?: Promise<Token>;

  constructor(
    private readonly service: string,
    private readonly client: OAuthClient,
    private readonly config: ServiceConfig,
    /** Is told of each token before anyone gets it. */
    private readonly onToken: (token: string) => void,
  ) {}

  async current(): Promise<string> {
    const [token, now] = [this.#token, Date.now()];
    if (token && now < token.renewAt) return token.value;
    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });
    if (!token || now >= token.waitAt) return (await this.#renewal).value;
    // A token server that hangs would use up the call's time limit. Its failure is for those who must wait.
    this.#renewal.catch(() => {});
    return token.value;
  }

  /** The service has refused this token. Of several calls that say so, only the first causes a renewal. */
  forget(value: string): void {
    if (this.#token?.value === value) this.#token = undefined;
  }

  async #renew(): Promise<Token> {
    try {
      const askedAt = Date.now();
      const { value, lifeMs } = this.#tokenIn(await this.#ask());
      this.onToken(value);
      const expiresAt = askedAt + lifeMs;
      const marginMs = Math.min(renewalMarginMs, lifeMs / 2);
      this.#token = { value, expiresAt, renewAt: expiresAt - marginMs, waitAt: expiresAt - marginMs / 4 };
    } catch (error) {
      // The margin is there so that a short outage of the token server fails no call.
      if (!this.#token || Date.now() >= this.#token.expiresAt) throw error;
    }
    return this.#token;
  }

  async #ask(): Promise<Received> {
    const { oauth: { parameters, secretIn } = {}, timeoutMs = defaultTimeoutMs } = this.config;
    const { clientId, clientSecret, tokenUrl } = this.client;
    const isInBody = secretIn === 'body';
    const form = new URLSearchParams({
      ...parameters,
      grant_type: 'client_credentials',
      ...(isInBody && { client_id: clientId, client_secret: clientSecret }),
    });
    const headers = {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      ...(!isInBody && { authorization: `Basic ${basicOfClient(this.client)}` }),
    };
    // A limit of its own, since other calls still wait for it when the first is aborted.
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      return await exchange(new URL(tokenUrl), { method: 'POST', headers, body: `${form}` }, { signal, maxBytes });
    } catch (error) {
      if (signal.aborted) throw this.#failure(`did not answer within ${timeoutMs} ms`, false);
      if (error instanceof NoAnswer) throw this.#failure(`did not answer (${error.message})`, false);
      throw this.#failure(`answered with more than ${maxBytes} bytes`, false);
    }
  }

  #tokenIn(received: Received): { value: string; lifeMs: number } {
    const { access_token: value, expires_in: seconds, error } = Object(jsonOrTextOf(received));
    if (!isSuccess(received)) {
      const code = /^[a-z_]{1,40}$/.test(error ?? '') ? ` (${error})` : '';
      throw this.#failure(`answered ${received.status}${code}`, !mayPass(received.status), retryAfterMsOf(received));
    }
    if (typeof value !== 'string' || !/^[!-~]{1,16384}$/.test(value)) {
      throw this.#failure('answered with no "access_token" that a header can carry', true);
    }
    return { value, lifeMs: Number(seconds) > 0 ? 1000 * Number(seconds) : usualLifeMs };
  }

  #failure(what: string, permanent: boolean, retryAfterMs?: number): DiagnosedFailure {
    const message = `The token server of the service "${this.service}" ${what}.`;
    const fix = permanent
      ? 'Check its client id, client secret, token URL and "oauth" options, then retry the incident.'
      : 'Retry the incident when it is back.';
    return new DiagnosedFailure({ code: 'SERVICE_SIGN_IN_FAILED', message, fix }, { permanent, retryAfterMs });
  }
}
