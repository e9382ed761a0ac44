import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import Type from 'typebox';
import { Refusal } from '../../store/refusal.js';
import { needs } from '../guard.js';
import { problems } from '../problems.js';

/** Why this process cannot do its work just now. Anyone may read the reasons, so they hold no addresses or secrets. */
export type Readiness = () => Promise<string[]>;

export const notReady = (reasons: string[]): Refusal =>
  new Refusal('NOT_READY', reasons.join(' '), "Wait, or see the process's log.");

const probe = (operationId: string, summary: string) => ({
  config: needs('none'),
  schema: {
    operationId,
    summary,
    security: [],
    response: { 200: Type.Object({ ok: Type.Literal(true) }), ...problems },
  },
});

export const probeRoutes: FastifyPluginAsyncTypebox<{ readiness: Readiness }> = async (app, { readiness }) => {
  app.get('/healthz', probe('isAlive', 'Whether the process answers'), async () => ({ ok: true as const }));

  app.get('/readyz', probe('isReady', 'Whether a case can run'), async () => {
    const reasons = await readiness();
    if (reasons.length > 0) throw notReady(reasons);
    return { ok: true as const };
  });
};
