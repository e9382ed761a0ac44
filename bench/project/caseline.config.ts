import { defineConfig } from 'caseline';

export default defineConfig({
  tasks: { step: () => {}, double: ({ dossier }) => ({ twice: 2 * dossier.item.amount }) },
});
