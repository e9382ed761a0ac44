import type { FastifyInstance } from 'fastify';
import { type Caller, hasRole, type Role } from '../store/callers.js';
import { Refusal } from '../store/refusal.js';
import type { SignIn } from './sign-in.js';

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

/** Guards every route, before its body is read. */
export function guardRoutes(app: FastifyInstance, signIn: SignIn): void {
  app.decorateRequest('caller');
  app.addHook('onRequest', async (request) => {
    const { openTo = request.is404 ? 'signed-in' : 'admin' } = request.routeOptions.config;
    if (openTo === 'anyone') return;
    const caller = await signIn(request);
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
