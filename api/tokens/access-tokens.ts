import type { FastifyBaseLogger } from 'fastify';
import { decodeJwt, errors, type JWTPayload, jwtVerify } from 'jose';
import { Refusal } from '../../store/refusal.js';
import type { Caller } from '../../store/rights/callers.js';
import { type ClaimNames, callerFrom, namesAt } from './claims.js';
import type { Pass } from './pass.types.js';
import { Provider } from './provider.js';
import { badToken, unknownToken } from './refusals.js';

/** Which access tokens one tenant takes. */
export interface Trust {
  issuer: string;
  audiences: string[];
  claims: ClaimNames;
  /** Tells it from the other tenants that have this issuer. */
  tenant?: { claim: string; value: string };
}

/** With a symmetric one, the provider's public key would do as the secret. */
const algorithms = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');
const clockToleranceSeconds = 30;

export const isJwt = (token: string): boolean => /^[\w-]+\.[\w-]+\.[\w-]*$/.test(token);

/** Checks the tokens of OpenID providers. `trusts` is by namespace. */
export function accessTokenReader(trusts: ReadonlyMap<string, Trust>, log: FastifyBaseLogger) {
  const providers = new Map([...trusts.values()].map(({ issuer }) => [issuer, new Provider(issuer, log)]));

  async function verify(token: string): Promise<Signed> {
    const provider = providers.get(decodeJwt(token).iss ?? '');
    if (!provider) {
      throw badToken(
        "The token's issuer is not trusted here.",
        'Get a token from the provider that CASELINE_OIDC_ISSUER names. Its claim "iss" must be exactly that.',
      );
    }
    const checks = { algorithms, clockTolerance: clockToleranceSeconds, requiredClaims: ['exp'] };
    return jwtVerify(token, provider.keyFor, checks).then(({ payload }) => ({ claims: payload }), signedButUntimely);
  }

  return async (token: string): Promise<Pass> => {
    // The signature comes first, so that a made-up token cannot tell a tenant that exists from one that does not.
    const { claims, refusal } = await verify(token).catch((error) => {
      throw refusalFor(error);
    });
    const [namespace, trust] = [...trusts].find(([, each]) => isTenantOf(claims, each)) ?? [];
    if (!namespace || !trust) throw refusal ?? unknownToken();
    try {
      return refusal ? { namespace, refusal } : { namespace, caller: callerFor(claims, trust) };
    } catch (error) {
      return { namespace, refusal: refusalFor(error) };
    }
  };
}

/** Claims that the provider has vouched for. They name a tenant even if the token is refused. */
interface Signed {
  claims: JWTPayload;
  refusal?: Refusal;
}

/** jose looks at a token's times only once its signature holds. */
function signedButUntimely(error: unknown): Signed {
  if (!(error instanceof errors.JWTExpired || error instanceof errors.JWTClaimValidationFailed)) throw error;
  return { claims: error.payload, refusal: refusalFor(error) };
}

function callerFor(claims: JWTPayload, trust: Trust): Caller {
  if (namesAt(claims, 'aud').some((audience) => trust.audiences.includes(audience))) {
    return callerFrom(claims, trust.claims);
  }
  throw badToken(
    'The token is meant for another audience.',
    'Ask the provider for an access token whose claim "aud" is one of CASELINE_OIDC_AUDIENCE.',
  );
}

/** A token that names several tenants chooses none. */
function isTenantOf(claims: JWTPayload, { issuer, tenant }: Trust): boolean {
  if (claims.iss !== issuer) return false;
  if (!tenant) return true;
  const named = namesAt(claims, tenant.claim);
  return named.length === 1 && named[0] === tenant.value;
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const getAnother = 'Get a new access token from the provider, and send it unchanged.';
  if (error instanceof errors.JWTExpired) return badToken('The token has expired.', getAnother);
  if (error instanceof errors.JWTClaimValidationFailed) {
    return error.claim === 'nbf' && error.reason === 'check_failed'
      ? badToken('The token is not valid yet.', 'Check the clocks of the provider and of this server.')
      : badToken(`The token's claim "${error.claim}" is missing or is no time.`, 'Have the provider set it.');
  }
  if (error instanceof errors.JOSEAlgNotAllowed) {
    return badToken(
      'The token is unsigned, or signed with an algorithm that is not allowed.',
      `Have the provider sign it with one of ${algorithms.join(', ')}.`,
    );
  }
  if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) {
    return badToken('The token names no key that its provider publishes.', getAnother);
  }
  if (error instanceof errors.JWSSignatureVerificationFailed) {
    return badToken("The token's signature does not match.", getAnother);
  }
  return badToken('The token is malformed, or its key cannot be used.', getAnother);
}
