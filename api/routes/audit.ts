import Type from 'typebox';
import { listAudit } from '../../store/audit/audit-log.js';
import { auditOutcomes } from '../../store/audit/publish.js';
import { Refusal } from '../../store/refusal.js';
import { Nullable } from '../../store/shapes/common.js';
import { Exactly, Id, Name, paging, StorableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { PageOf, type Routes } from '../route-parts.js';

const Text = Nullable(Type.String());

const AuditEntry = Type.Object({
  id: Id,
  at: Type.Unsafe<Date>(Type.String({ format: 'date-time' })),
  requestId: Text,
  address: Text,
  user: Text,
  roles: Type.Array(Type.String()),
  signedInWith: Text,
  keyId: Text,
  operation: Type.String(),
  target: Text,
  caseIds: Type.Array(Id),
  outcome: Type.String({ description: auditOutcomes.join(', ') }),
  code: Text,
  count: Type.Integer(),
});

const schema = {
  operationId: 'listAudit',
  summary: 'List who read, changed or was refused what, newest first',
  querystring: Exactly({
    user: Type.Optional(Name),
    caseId: Type.Optional(Id),
    target: Type.Optional(Name),
    operation: Type.Optional(Name),
    outcome: Type.Optional(Type.Enum([...auditOutcomes])),
    requestId: Type.Optional(Id),
    from: Type.Optional(StorableTime),
    before: Type.Optional(StorableTime),
    ...paging(Id),
  }),
  response: { 200: PageOf(AuditEntry), ...problems },
};

export const auditRoutes: Routes = async (app, { store: { db, policy, topology } }) => {
  app.get('/v1/audit', { schema, config: needs('audit') }, ({ query }) => {
    // An empty page would say that nothing has happened.
    if (policy.auditDays !== undefined) return listAudit(db, query);
    throw new Refusal(
      'AUDIT_NOT_STORED',
      'This site does not store its audit log.',
      `Read the topic ${topology.audit.name}, or set CASELINE_AUDIT_STORE=true for the roles api and processor.`,
    );
  });
};
