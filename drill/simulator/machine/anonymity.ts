// A worker's name is stored with its tasks, and a stack with its failure. Neither may tell where a seed has run.
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';

os.hostname = () => 'simulated';
Object.defineProperty(process, 'pid', { value: 1 });
syncBuiltinESMExports();

// Which async callers V8 still knows varies from run to run.
Error.prepareStackTrace = (error, calls) =>
  [error, ...calls.flatMap((call) => (call.isAsync() ? [] : (call.getFunctionName() ?? '?')))].join('\n    at ');
