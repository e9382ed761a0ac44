import { setTimeout } from 'node:timers/promises';
import { defineConfig } from 'caseline';

export default defineConfig({
  tasks: {
    step: () => {},
    price: ({ dossier }) => ({ total: dossier.lines.reduce((sum, line) => sum + line.quantity * line.price, 0) }),
    slow: () => setTimeout(500),
    count: ({ dossier }) => ({ count: dossier.count + 1 }),
    double: ({ dossier }) => ({ twice: 2 * dossier.item.amount }),
  },
});
