import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import type { Database } from '../store/database/database.js';
import { findApiKey } from '../store/rights/api-keys.js';
import type { Caller } from '../store/rights/callers.js';
import type { Pass } from './tokens/pass.types.js';
import { badToken, unknownToken } from './tokens/refusals.js';

/** Says who is calling, or throws a `Refusal`. What they may do is for the guard to say. */
export type SignIn = (request: FastifyRequest) => Promise<Caller>;

/** What the front has made of each request's token. */
export const passes = new WeakMap<IncomingMessage, Pass>();

/** For one tenant's routes. A key is looked up each time, so revoking it takes effect at once. */
export function signInWith(db: Database): SignIn {
  return async ({ raw }) => {
    const pass = passes.get(raw);
    if (pass?.namespace !== db.namespace) throw unknownToken();
    if ('refusal' in pass) throw pass.refusal;
    if ('caller' in pass) return pass.caller;
    const key = await findApiKey(db, pass.key);
    if (!key) throw unknownToken();
    const { state, ...caller } = key;
    if (state !== 'valid') throw badToken(`The API key is ${state}.`, 'Ask an admin for a new one.');
    return caller;
  };
}
