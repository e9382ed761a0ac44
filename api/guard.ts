import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Caller } from '../store/callers.js';
import { Access } from '../store/rights/access.js';
import { type GeneralRight, isCaseRight, type Right } from '../store/rights/rights.js';
import type { CaseRight } from '../store/rights/rights.types.js';
import { hasNoType, isEverything } from '../store/rights/sight.js';
import { standingOn, type Target, targetKinds } from '../store/rights/targets.js';
import type { Store } from '../store/store.js';
import { idOf } from './route-parts.js';
import type { SignIn } from './sign-in.js';

/** What a route uses its right on. */
type About =
  /** The one that `:id` names. If the caller may not see it, the answer is that there is none. */
  | Target['kind']
  /** The one that `:name` or the body's `type` names. */
  | 'case type'
  /** The case that the body's `caseId` names, else every type that listens for the body's `name`. */
  | 'addressees'
  /** `{items}` that are cases or have a `caseId`. The route filters them by `access.sight(right)` in its query. */
  | 'list'
  /** What cannot be told apart by case type, so the right is needed on all of them. */
  | 'all types'
  /** No case is shown or changed. A right on cases is needed on any one type. */
  | 'nothing';

export interface Need {
  right: Right | 'signed-in' | 'none';
  about: About;
}

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
    access: Access;
  }
  interface FastifyContextConfig {
    need?: Need;
  }
}

/** A route's `config`, such as `needs('read', 'case')`. store/rights/rights.ts has the rights to pick from. */
export function needs(right: CaseRight, about: About): { need: Need };
export function needs(right: GeneralRight | 'signed-in' | 'none'): { need: Need };
export function needs(right: Need['right'], about: About = 'nothing'): { need: Need } {
  return { need: { right, about } };
}

export const needOf = (request: FastifyRequest): Need => request.routeOptions.config.need ?? needs('signed-in').need;

const isTarget = (about: About): about is Target['kind'] => about in targetKinds;

/** Holds every route to what it declares; if that does not depend on the body, before the body is read. */
export function guardRoutes(app: FastifyInstance, store: Store, signIn: SignIn): void {
  app.decorateRequest('caller');
  app.decorateRequest('access');

  app.addHook('onRoute', ({ method, url, config }) => {
    if (!config?.need) throw new Error(`${method} ${url} declares no right. Give it "config: needs(…)".`);
    const { about } = config.need;
    if (isTarget(about) && !/\/:id(\/|$)/.test(url)) throw new Error(`${url} is about a ${about}, and has no ":id".`);
  });

  app.addHook('onRequest', async (request) => {
    const { right, about } = needOf(request);
    if (right === 'none') return;
    request.caller = await signIn(request);
    request.access = new Access(store.policy.grants, request.caller);
    if (right === 'signed-in') return;
    if (!isCaseRight(right)) {
      if (!request.access.has(right)) throw request.access.refusal(right);
    } else if (isTarget(about)) {
      await checkTarget(store, request, right, { kind: about, id: (request.params as { id: string }).id });
    } else if (about !== 'addressees') checkTypes(request.access, right, about);
  });

  app.addHook('preHandler', async (request) => {
    const { right, about } = needOf(request);
    if (!isCaseRight(right)) return;
    if (about === 'case type') {
      const type = (request.params as { name?: string }).name ?? (request.body as { type: string }).type;
      if (!request.access.may(right, { type })) throw request.access.refusal(right, `on case type "${type}"`);
    } else if (about === 'addressees') {
      const { caseId } = request.body as { caseId?: string };
      if (caseId !== undefined) await checkTarget(store, request, right, { kind: 'case', id: caseId });
      else checkTypes(request.access, right, about);
    }
  });
}

function checkTypes(access: Access, right: CaseRight, about: About): void {
  const sight = access.sight(right);
  if (about === 'all types' && !isEverything(sight)) throw access.refusal(right, 'on every case type');
  // Anybody may be among the people of some case.
  if (hasNoType(sight) && (about !== 'list' || sight.user === null)) throw access.refusal(right);
}

/** For a route that names a second target, such as the case at the other end of a link. */
export async function checkTarget(
  store: Store,
  { access }: FastifyRequest,
  right: CaseRight,
  { kind, id: given }: Target,
): Promise<void> {
  if (isEverything(access.sight(right))) return;
  const { notFound } = targetKinds[kind];
  const id = idOf({ id: given }, notFound);
  const standing = await standingOn(store.db, access, right, { kind, id });
  if (standing?.isAllowed) return;
  throw standing?.isSeen ? access.refusal(right, `on this ${kind}`) : notFound(id);
}
