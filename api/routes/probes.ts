import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import Type, { type Static } from 'typebox';
import type { Finding } from '../../store/health/report.js';
import { Refusal } from '../../store/refusal.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';

const Scope = Type.Enum(['pipeline', 'process'], {
  description: 'With "process": whether this process can do its part, whatever the others and the relay do.',
});
export type Scope = Static<typeof Scope>;

/** Why a case cannot run just now. */
export type Readiness = (scope: Scope) => Promise<Finding[]>;

/** Why a process does not run a namespace. */
export const absences = {
  NOT_STARTED: { summary: 'The namespace has not started.', fix: "Wait, or see the process's log." },
  HALTED: {
    summary: 'The namespace is halted for a repair.',
    fix: 'Wait for "caseline recover" to end. If none is running, run it.',
  },
};
export type Absence = keyof typeof absences;

/** Anyone may read it, so it leaves out the details, which hold addresses and names. */
export function notReady(findings: Pick<Finding, 'code' | 'summary' | 'fix'>[]): Refusal {
  const all = (part: 'code' | 'summary' | 'fix'): string[] => [...new Set(findings.map((finding) => finding[part]))];
  return new Refusal('NOT_READY', all('summary').join(' '), all('fix').join(' '), { findings: all('code') });
}

const probe = (operationId: string, summary: string) => ({
  operationId,
  summary,
  security: [],
  response: { 200: Type.Object({ ok: Type.Literal(true) }), ...problems },
});

const alive = probe('isAlive', 'Whether the process answers');
const ready = {
  ...probe('isReady', 'Whether a case can run'),
  querystring: Type.Object({ scope: Type.Optional(Scope) }),
};

export const probeRoutes: FastifyPluginAsyncTypebox<{ readiness: Readiness }> = async (app, { readiness }) => {
  app.get('/healthz', { schema: alive, config: needs('none') }, async () => ({ ok: true as const }));

  app.get('/readyz', { schema: ready, config: needs('none') }, async ({ query }) => {
    const findings = await readiness(query.scope ?? 'pipeline');
    if (findings.length > 0) throw notReady(findings);
    return { ok: true as const };
  });
};
