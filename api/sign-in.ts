import { timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { callerWith, digestOf } from '../store/api-keys.js';
import { admin, type Caller, hasRole, type Role } from '../store/callers.js';
import type { Queries } from '../store/database/database.js';
import { Refusal } from '../store/refusal.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** Who may call the route. One that does not say is for admins. */
    openTo?: 'anyone' | 'signed-in' | Role;
  }
}

export const forSignedIn = { openTo: 'signed-in' } as const;
export const forOperators = { openTo: 'operator' } as const;

/** Guards every route, before its body is read. A key is looked up each time, so revoking it takes effect at once. */
export function requireSignIn(app: FastifyInstance, db: Queries, adminToken: string): void {
  const adminDigest = digestOf(adminToken);
  app.decorateRequest('caller');
  app.addHook('onRequest', async (request) => {
    const { openTo = request.is404 ? 'signed-in' : 'admin' } = request.routeOptions.config;
    if (openTo === 'anyone') return;
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const caller = token && (timingSafeEqual(digestOf(token), adminDigest) ? admin : await callerWith(db, token));
    if (!caller) {
      throw new Refusal(
        'NOT_SIGNED_IN',
        token ? 'The token is not known, or was revoked.' : 'The request has no token.',
        'Send "Authorization: Bearer <token>", with an API key or CASELINE_ADMIN_TOKEN. "caseline dev" prints that.',
      );
    }
    if (openTo !== 'signed-in' && !hasRole(caller, openTo)) {
      throw new Refusal(
        'NOT_ALLOWED',
        `This needs the role "${openTo}", which ${caller.user} lacks.`,
        'Use a key with that role.',
      );
    }
    request.caller = caller;
  });
}
