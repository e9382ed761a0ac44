import { createHmac } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, PermanentFailure } from 'caseline';

/** models/permit.schema.json checks these, and says what they mean. */
interface Permit {
  applicant?: string;
  works?: string;
  address: string;
  floorArea?: number;
  listedBuilding?: boolean;

  reference?: string;
  zoningAllowed?: boolean;
  fee?: number;
  paymentCode?: string;

  drawings?: string;
  objections?: string[];
  neighboursConsulted?: boolean;
  findings?: string;
  heritageAdvice?: string;

  approved?: boolean;
  reasons?: string;
  decision?: string;
}

const largestFloorArea = 400;
const archive = process.env.PERMIT_ARCHIVE ?? fileURLToPath(new URL('.caseline/archive', import.meta.url));

export default defineConfig<Permit>({
  models: ['models'],
  example: {
    type: 'permit',
    dossier: { applicant: 'harbour-bakery', works: 'New shop front', address: '12 Quay Street', floorArea: 85 },
  },

  rights: {
    permit: {
      read: { groups: ['building-control', 'heritage', 'privacy'], roles: ['operator', 'auditor', 'system'] },
      start: { roles: ['outsider', 'case-worker', 'system'] },
      erase: { groups: ['privacy'] },
    },
  },

  dashboards: {
    desk: {
      title: 'Permit desk',
      roles: ['case-worker', 'operator'],
      widgets: [
        { kind: 'count', title: 'Open applications', of: 'cases', filter: { type: 'permit', status: 'active' } },
        {
          kind: 'count',
          title: 'With objections',
          of: 'cases',
          filter: { type: 'permit', status: 'active', 'above.objections': 0 },
        },
        { kind: 'count', title: 'Overdue tasks', of: 'tasks', filter: { overdue: true } },
        { kind: 'list', title: 'Due next', of: 'tasks', filter: { sort: 'dueAt' }, width: 7 },
        { kind: 'chart', title: 'Open tasks', of: 'tasks', by: 'name', width: 5 },
        { kind: 'incidents', width: 12 },
      ],
    },
    application: {
      title: 'Your application',
      caseType: 'permit',
      roles: ['outsider'],
      widgets: [
        { kind: 'part', part: 'tasks', title: 'What you need to do', width: 12 },
        { kind: 'part', part: 'timeline', title: 'So far' },
        { kind: 'part', part: 'summary' },
      ],
    },
  },

  services: { payments: { credentials: 'token', standIn: { token: 'not-a-real-token' } } },

  tasks: {
    // The key is the same on every attempt, so a retry gives the same reference.
    'register-application': ({ key }) => ({ reference: `BP-${key.slice(-8).toUpperCase()}`, objections: [] }),

    'check-zoning': ({ dossier: { floorArea = 0 }, log }) => {
      log(`The zoning plan allows ${largestFloorArea} m².`);
      return { zoningAllowed: floorArea <= largestFloorArea };
    },

    'calculate-fee': async ({ dossier: { floorArea, reference }, credentials, log }) => {
      if (!floorArea) throw new PermanentFailure('The application gives no floor area.');
      const fee = 250 + Math.round(floorArea * 12);
      // The payment service has the same secret, and so can tell that nobody has changed the amount.
      const order = `${reference}.${fee}`;
      const { secret } = await credentials('payments');
      const signature = createHmac('sha256', secret).update(order).digest('base64url');
      log(`The fee is €${fee}.`, { visibility: 'public' });
      return { fee, paymentCode: `${order}.${signature}` };
    },

    'issue-permit': ({ dossier }) => ({ decision: `Permit ${dossier.reference} is granted for ${dossier.address}.` }),

    'send-refusal': ({ dossier }) => ({ decision: `Application ${dossier.reference} is refused.` }),
  },

  async beforeArchive(record, { signal }) {
    const folder = join(archive, record.tenant);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(join(folder, `${record.id}.json`), JSON.stringify(record), { signal, flush: true });
  },
});
