import type { FastifyBaseLogger } from 'fastify';
import { createLocalJWKSet, errors, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import { Refusal } from '../../store/refusal.js';
import { isLoopback, isSafeToAsk } from './addresses.js';

/** Anyone can send a token with an unknown key id, so this is how often they can make us ask. */
const askAtMostEveryMs = 5000;
const refreshAfterMs = 5 * 60_000;
/** Keys this old are not used, even if the provider cannot be reached: it may have withdrawn one. */
const distrustAfterMs = 60 * 60_000;
const answerWithinMs = 5000;

/** An OpenID provider's signing keys. It is first asked when a token needs them, so a start never waits for it. */
export class Provider {
  readonly #issuer: string;
  readonly #log: FastifyBaseLogger;
  #keys?: { find: JWTVerifyGetKey; fetchedAt: number };
  #lastAsked?: { endedAt: number; answered: Promise<boolean> };

  constructor(issuer: string, log: FastifyBaseLogger) {
    this.#issuer = issuer;
    this.#log = log;
  }

  readonly keyFor: JWTVerifyGetKey = async (header, token) => {
    const age = performance.now() - (this.#keys?.fetchedAt ?? Number.NEGATIVE_INFINITY);
    if (this.#keys && age < distrustAfterMs) {
      if (age > refreshAfterMs) void this.#refresh();
      try {
        return await this.#keys.find(header, token);
      } catch (error) {
        if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      }
    }
    if ((await this.#refresh()) && this.#keys) return this.#keys.find(header, token);
    throw new Refusal(
      'PROVIDER_UNAVAILABLE',
      "The token cannot be checked, because the identity provider's keys cannot be fetched.",
      "Send the request again later. The server's log has the cause. API keys still work.",
    );
  };

  /** Says whether the provider answered. Callers share the question that is under way, or the last one if it is recent. */
  #refresh(): Promise<boolean> {
    if (this.#lastAsked && performance.now() - this.#lastAsked.endedAt < askAtMostEveryMs) {
      return this.#lastAsked.answered;
    }
    const asked = {
      endedAt: Number.POSITIVE_INFINITY,
      answered: this.#fetchKeys().finally(() => {
        asked.endedAt = performance.now();
      }),
    };
    this.#lastAsked = asked;
    return asked.answered;
  }

  async #fetchKeys(): Promise<boolean> {
    try {
      const signal = AbortSignal.timeout(answerWithinMs);
      const keySet = await getJson<JSONWebKeySet>(await this.#discoverKeys(signal), signal);
      this.#keys = { find: createLocalJWKSet(keySet), fetchedAt: performance.now() };
      return true;
    } catch (error) {
      const { message } = ((error as Error).cause ?? error) as Error;
      this.#log.warn({ issuer: this.#issuer }, `The identity provider's keys cannot be fetched: ${message}`);
      return false;
    }
  }

  async #discoverKeys(signal: AbortSignal): Promise<URL> {
    const discovery = new URL(`${this.#issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    const { issuer, jwks_uri } = await getJson<{ issuer?: string; jwks_uri?: string }>(discovery, signal);
    if (issuer !== this.#issuer)
      throw new Error(`it calls itself "${issuer}". Set CASELINE_OIDC_ISSUER to exactly that.`);
    const url = URL.parse(jwks_uri ?? '');
    const isSafe = url && (isLoopback(discovery) ? isSafeToAsk(url) : url.protocol === 'https:');
    if (!isSafe) throw new Error(`its jwks_uri is "${jwks_uri}", which is no https address.`);
    return url;
  }
}

async function getJson<Body>(url: URL, signal: AbortSignal): Promise<Body> {
  // A redirect could lead away from https.
  const response = await fetch(url, { signal, redirect: 'manual', headers: { accept: 'application/json' } });
  if (response.status === 200) return (await response.json()) as Body;
  await response.body?.cancel();
  throw new Error(`${url} answers ${response.status}.`);
}
