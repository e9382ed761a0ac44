import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { defineConfig } from 'caseline';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

// The soak asks with a signal. Before a collection the heap's size is mostly garbage, which would hide a slow leak.
process.on('SIGUSR2', () => {
  collectGarbage();
  console.log(JSON.stringify({ memory: process.memoryUsage() }));
});

export default defineConfig({ tasks: { bill: () => ({ billed: true }) } });
