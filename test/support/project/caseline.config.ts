// The project that the tests' real processes run.
import { setTimeout } from 'node:timers/promises';
import { defineConfig, withCallback } from 'caseline';

/** Lets the test's own process do the work, through test/support/switchboard.ts. */
async function askTheTest({ signal, ...task }) {
  const body = JSON.stringify({ ...task, pid: process.pid });
  const response = await fetch(process.env.SWITCHBOARD_URL, { method: 'POST', body, signal });
  const { result, error } = await response.json();
  if (error) throw new Error(error);
  return result;
}

export default defineConfig({
  pools: ['dmz'],
  externalTasks: { fetched: {} },
  tasks: {
    count: ({ dossier }) => ({ count: (dossier.count ?? 0) + 1 }),
    ask: askTheTest,
    ...(process.env.IS_NEWER_RELEASE && { thank: () => ({ thanked: true }) }),
    async book({ caseId }) {
      await setTimeout(Math.random() * 20);
      return withCallback({ booked: true }, async (tx) => {
        await tx.query(`insert into ${process.env.CASELINE_NAMESPACE}.bookings values ($1)`, [caseId]);
        // Time for a kill to fall between the write and the commit.
        await tx.query('select pg_sleep(0.005)');
      });
    },
  },
});
