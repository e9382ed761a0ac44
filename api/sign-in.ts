import { timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { callerWith, digestOf } from '../store/api-keys.js';
import { admin, type Caller } from '../store/callers.js';
import type { Queries } from '../store/database/database.js';
import { Refusal } from '../store/refusal.js';

/** Says who is calling, or throws a `Refusal`. What they may do is for the guard to say. */
export type SignIn = (request: FastifyRequest) => Promise<Caller>;

/** A key is looked up each time, so revoking it takes effect at once. */
export function signInWith(db: Queries, adminToken: string): SignIn {
  const adminDigest = digestOf(adminToken);
  return async (request) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const caller = token && (timingSafeEqual(digestOf(token), adminDigest) ? admin : await callerWith(db, token));
    if (caller) return caller;
    throw new Refusal(
      'NOT_SIGNED_IN',
      token ? 'The token is not known, or was revoked.' : 'The request has no token.',
      'Send "Authorization: Bearer <token>", with an API key or CASELINE_ADMIN_TOKEN. "caseline dev" prints that.',
    );
  };
}
