import Type, { type Static } from 'typebox';
import { titled } from '../shapes/common.js';

/** The worst first. In an outage no case can run; a fault holds up some work; a warning holds up nothing yet. */
const severities = ['outage', 'fault', 'warning'] as const;
export type Severity = (typeof severities)[number];

const Finding = Type.Object({
  code: Type.String({ description: 'Stable: programs may branch on it. More will be added.' }),
  severity: Type.Enum([...severities]),
  summary: Type.String({ description: 'Names no address, tenant or case.' }),
  detail: Type.Optional(Type.String()),
  fix: Type.String(),
});
export type Finding = Static<typeof Finding>;

const Lane = Type.Object({
  lane: Type.String(),
  topic: Type.String(),
  partitions: Type.Optional(Type.Integer()),
  lag: Type.Integer(),
});

/** What `caseline status --json` prints. A part that could not be looked at is absent. */
export const HealthReport = titled('Status', {
  namespace: Type.String(),
  verdict: Type.Enum([...severities, 'healthy'], { description: 'The severity of the worst finding.' }),
  findings: Type.Array(Finding),
  checks: Type.Record(Type.String(), Type.Boolean(), { description: 'What was asked, and whether it answered.' }),
  relay: Type.Optional(
    Type.Object({
      name: Type.String(),
      delaySeconds: Type.Optional(Type.Number()),
      slot: Type.Optional(Type.Object({ state: Type.String(), retainedBytes: Type.Number() })),
    }),
  ),
  connector: Type.Optional(Type.Object({ phase: Type.String(), reason: Type.Optional(Type.String()) })),
  groups: Type.Optional(
    Type.Array(Type.Object({ group: Type.String(), members: Type.Optional(Type.Integer()), lanes: Type.Array(Lane) })),
  ),
  waiting: Type.Optional(
    Type.Object(
      {
        incidents: Type.Integer(),
        deadLetters: Type.Integer(),
        unservedTasks: Type.Integer(),
        overdueTimers: Type.Integer(),
      },
      { description: 'Counting stops at 10,000.' },
    ),
  ),
  tables: Type.Optional(
    Type.Array(Type.Object({ table: Type.String(), bytes: Type.Number(), estimatedRows: Type.Number() })),
  ),
});
export type HealthReport = Static<typeof HealthReport>;
