import { defineConfig } from 'caseline';

export default defineConfig({
  models: ['models'],
  tasks: {
    'check-policy': ({ dossier }) => ({ needsReview: dossier.amount > 100 }),

    // After a crash a handler may run twice. `key` stays the same, so a bank can tell a repeat.
    'pay-expense': async ({ key }) => ({ paymentReference: `PAY-${key.slice(-8)}` }),
  },
  example: { type: 'expense', dossier: { purpose: 'Train tickets', amount: 240 } },
});
