import { defineConfig, PermanentFailure } from 'caseline';

interface Permit {
  applicant: string;
  address: string;
  /** In square metres. */
  floorArea: number;
  reference?: string;
  zoningAllowed?: boolean;
  fee?: number;
  approved?: boolean;
  decision?: string;
}

const largestFloorArea = 400;

export default defineConfig<Permit>({
  models: ['models'],
  example: { type: 'permit', dossier: { applicant: 'Harbour Bakery', address: '12 Quay Street', floorArea: 85 } },
  tasks: {
    // The key is the same on every attempt, so a retry gives the same reference.
    'register-application': ({ key }) => ({ reference: `BP-${key.slice(-8).toUpperCase()}` }),

    'check-zoning': ({ dossier }) => ({ zoningAllowed: dossier.floorArea <= largestFloorArea }),

    'calculate-fee': ({ dossier }) => {
      if (!(dossier.floorArea > 0)) throw new PermanentFailure('The application gives no floor area.');
      return { fee: 250 + Math.round(dossier.floorArea * 12) };
    },

    'issue-permit': ({ dossier }) => ({ decision: `Permit ${dossier.reference} is granted for ${dossier.address}.` }),

    'send-refusal': ({ dossier }) => ({ decision: `Application ${dossier.reference} is refused.` }),
  },
});
