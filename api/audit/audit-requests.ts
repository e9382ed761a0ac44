import type { FastifyInstance } from 'fastify';
import type { AuditRecord } from '../../schemas/records.generated.js';
import { publishAudit } from '../../store/audit/publish.js';
import { GroupCommit } from '../../store/commits/group-commit.js';
import type { Store } from '../../store/store.js';
import { casesIn } from '../answers.js';
import { needOf } from '../needs.js';
import { RequestAudit } from './request-audit.js';
import { Strangers } from './strangers.js';

declare module 'fastify' {
  interface FastifyRequest {
    audit: RequestAudit;
  }
}

/** Records every request that needs sign-in. The desk commits the record of a change with it; the rest are made here. */
export function auditRequests(app: FastifyInstance, store: Store): void {
  const commits = new GroupCommit(async (records: AuditRecord[]) => {
    await publishAudit(store, records);
    return records;
  });
  const publish = (record: AuditRecord) => commits.add(record);
  /** A refusal stands even if it cannot be recorded. */
  async function publishRefusal(record: AuditRecord): Promise<void> {
    await publish(record).catch((err) => app.log.error({ err, record }, 'A refusal is missing from the audit log.'));
  }
  const strangers = new Strangers(publishRefusal);

  app.decorateRequest('audit');
  app.addHook('onRequest', async (request, reply) => {
    request.audit = new RequestAudit(request, publish);
    reply.header('x-request-id', request.id);
  });

  // What the guard then takes out of the answer are parts of its cases, never whole ones.
  app.addHook('preSerialization', async (request, _, answer) => {
    request.audit.concerns(...casesIn(request, answer));
    return answer;
  });

  app.addHook('onSend', async (request, { statusCode }) => {
    if (needOf(request).right === 'none') return;
    if (statusCode < 400) await request.audit.recordAnswer();
    else if (statusCode === 401) await strangers.add(request.audit.recordOfRefusal());
    // A 429 sheds load, and must add none.
    else if (statusCode < 500 && statusCode !== 429) await publishRefusal(request.audit.recordOfRefusal());
  });

  app.addHook('onClose', () => strangers.endWindow());
}
