import { describeError } from './reports.js';

/** Runs all that a process is for, reports a failure in the user's words, and ends the process. */
export async function runCommand(command: () => Promise<unknown>): Promise<void> {
  // A reader such as `head` that has seen enough is no fault.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  try {
    await command();
  } catch (error) {
    console.error(process.env.CASELINE_LOG_LEVEL === 'debug' ? (error as Error).stack : describeError(error as Error));
    process.exitCode = 1;
  }
  // A project's own timers or connections must not keep the process alive. The callback waits for a pipe to be flushed.
  process.stdout.write('', () => process.exit());
}
