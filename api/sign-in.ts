import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { Refusal } from '../store/refusal.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Who is calling, as the history names them. */
    actor: string;
  }
  interface FastifyContextConfig {
    withoutSignIn?: true;
  }
}

export const adminUser = 'admin';

const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

/** Guards every route that does not opt out, before its body is read. */
export function requireSignIn(app: FastifyInstance, adminToken: string): void {
  const adminDigest = digestOf(adminToken);
  app.decorateRequest('actor', '');
  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.config.withoutSignIn) return;
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token || !timingSafeEqual(digestOf(token), adminDigest)) {
      throw new Refusal(
        'NOT_SIGNED_IN',
        token ? 'The token is not known.' : 'The request has no token.',
        'Send "Authorization: Bearer <token>". The admin token is CASELINE_ADMIN_TOKEN; "caseline dev" prints it.',
      );
    }
    request.actor = adminUser;
  });
}
