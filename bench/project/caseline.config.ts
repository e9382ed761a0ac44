import { setTimeout } from 'node:timers/promises';
import { defineConfig } from 'caseline';

export default defineConfig({
  tasks: {
    step: () => {},
    price: ({ dossier }) => ({ total: dossier.lines.reduce((sum, line) => sum + line.quantity * line.price, 0) }),
    slow: () => setTimeout(1000),
    double: ({ dossier }) => ({ twice: 2 * dossier.item.amount }),
  },
});
