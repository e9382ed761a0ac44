import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Access } from '../store/rights/access.js';
import { checkMayReach } from '../store/rights/addressees.js';
import type { Caller } from '../store/rights/callers.js';
import { isCaseRight } from '../store/rights/rights.js';
import type { CaseRight } from '../store/rights/rights.types.js';
import { screen } from '../store/rights/screen.js';
import { type Guarded, hasNoType, isEverything } from '../store/rights/sight.js';
import { standingOn, type Target, targetKinds } from '../store/rights/targets.js';
import type { Store } from '../store/store.js';
import { viewsIn, withViews } from './answers.js';
import { type About, needOf } from './needs.js';
import { idOf } from './route-parts.js';
import type { SignIn } from './sign-in.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
    access: Access;
  }
}

const isTarget = (about: About): about is Target['kind'] => about in targetKinds;

const isSending = (about: About): boolean => about === 'message in body' || about === 'signal in body';

/** Holds every route to what it declares, and takes out of each answer what its caller may not see. */
export function guardRoutes(app: FastifyInstance, store: Store, signIn: SignIn): void {
  app.decorateRequest('caller');
  app.decorateRequest('access');

  app.addHook('onRoute', (route) => {
    const { method, url, config } = route;
    if (!config?.need) throw new Error(`${method} ${url} declares no right. Give it "config: needs(…)".`);
    const { right, about } = config.need;
    if (isTarget(about) && !/\/:id(\/|$)/.test(url)) throw new Error(`${url} is about a ${about}, and has no ":id".`);
    route.schema = Object.assign({ 'x-right': right }, route.schema);
  });

  app.addHook('onRequest', async (request) => {
    if (needOf(request).right === 'none') return;
    request.caller = await signIn(request);
    request.access = new Access(store.policy.grants, request.caller);
    await checkBeforeBody(store, request);
  });

  app.addHook('preHandler', (request) => checkBody(store, request));

  app.addHook('preSerialization', async (request, _, answer) =>
    request.access ? withViews(answer, await screen(store.db, request.access, viewsIn(request, answer))) : answer,
  );
}

async function checkBeforeBody(store: Store, request: FastifyRequest): Promise<void> {
  const { access, params } = request;
  const { right, about } = needOf(request);
  if (right === 'none' || right === 'signed-in' || isSending(about)) return;
  if (!isCaseRight(right)) {
    if (!access.has(right)) throw access.refusal(right);
    return;
  }
  if (isTarget(about)) return admitTo(store, request, right, { kind: about, id: (params as { id: string }).id });
  const sight = access.sight(right);
  if (about === 'all types' && !isEverything(sight)) throw access.refusal(right, 'on every case type');
  // Anybody may be among the people of some case.
  if (hasNoType(sight) && (about !== 'list' || sight.user === null)) throw access.refusal(right);
}

async function checkBody(store: Store, request: FastifyRequest): Promise<void> {
  const { access, params, body } = request;
  const { right, about } = needOf(request);
  if (!isCaseRight(right)) return;
  if (about === 'case type') {
    const type = (params as { type?: string }).type ?? (body as { type: string }).type;
    if (!access.may(right, { type })) throw access.refusal(right, `on case type "${type}"`);
  } else if (isSending(about)) {
    const { caseId, name } = body as { caseId?: string; name: string };
    if (caseId !== undefined) await admitTo(store, request, right, { kind: 'case', id: caseId });
    else await checkMayReach(store.db, access, { kind: about === 'signal in body' ? 'signal' : 'message', name });
  }
}

/** A body can be long in coming, and meanwhile its sender may have been taken off the case's people. */
export function checkStillAdmitted(request: FastifyRequest, guarded: Guarded): void {
  const { right, about } = needOf(request);
  if (!isCaseRight(right) || !isTarget(about) || request.access.may(right, guarded)) return;
  request.audit.noteHidden();
  const { notFound } = targetKinds[about];
  throw notFound(idOf(request.params as { id: string }, notFound));
}

async function admitTo(store: Store, request: FastifyRequest, right: CaseRight, target: Target): Promise<void> {
  request.audit.concerns(await checkTarget(store, request, right, target));
}

/**
 * Returns the target's case, if that is known without a further query. A route calls this itself only for a second
 * target, such as the case at the other end of a link.
 */
export async function checkTarget(
  store: Store,
  { access, audit }: FastifyRequest,
  right: CaseRight,
  { kind, id: given }: Target,
): Promise<string | null> {
  const { notFound } = targetKinds[kind];
  const id = idOf({ id: given }, notFound);
  if (isEverything(access.sight(right))) return kind === 'case' ? id : null;
  const standing = await standingOn(store.db, access, right, { kind, id });
  if (!standing) throw notFound(id);
  if (standing.isAllowed) return standing.caseId;
  audit.concerns(standing.caseId);
  if (standing.isSeen) throw access.refusal(right, `on this ${kind}`);
  audit.noteHidden();
  throw notFound(id);
}
