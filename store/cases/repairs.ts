import { Refusal } from '../refusal.js';
import { onCase, type Receipt, type Request, receiptOf } from '../requests.js';
import type { Store } from '../store.js';
import { readIncident } from '../views/incidents.js';

export async function retryIncident({ db }: Store, actor: string, incidentId: string): Promise<Request<Receipt>> {
  const { caseId } = await readIncident(db, incidentId);
  return onCase(caseId, (file) => {
    if (!file.incidents.has(incidentId)) {
      throw new Refusal(
        'INCIDENT_RESOLVED',
        `Incident ${incidentId} is already resolved.`,
        'Read the case to see where it stands.',
      );
    }
    return receiptOf(file.enqueue({ actor, lane: 'normal' }, { type: 'RetryIncident', incidentId }));
  });
}
