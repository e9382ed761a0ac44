import { setTimeout } from 'node:timers/promises';
import { defineConfig, withCallback } from 'caseline';

export default defineConfig<{ count: number }>({
  tasks: {
    step: () => {},
    flaky({ attempt }) {
      if (attempt === 1) throw new Error('The first attempt always fails.');
    },
    /** It takes a while, so that a worker always has some in hand. Without the case lock, one increment would be lost. */
    async book({ tenant, caseId, dossier }) {
      await setTimeout(250);
      return withCallback({ count: dossier.count + 1 }, async (tx) => {
        await tx.query(`insert into "${tenant}".drill_ledger (case_id) values ($1)`, [caseId]);
      });
    },
  },
});
