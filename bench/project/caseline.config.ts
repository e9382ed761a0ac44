import { defineConfig } from 'caseline';

export default defineConfig({ tasks: { step: () => {} } });
