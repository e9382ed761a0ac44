import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';

export interface Account {
  uid: number;
  gid: number;
}

export interface Program {
  command: string;
  args: string[];
  cwd: string;
  env?: NodeJS.ProcessEnv;
  account?: Account;
  /** A folder that the program inherits, already open, as file descriptor 3. */
  openFolder?: string;
  /** Ends the program and its own children at once. SIGKILL unless given. */
  abortSignal?: NodeJS.Signals;
}

export interface Child {
  pid: number;
  /** Resolves with "exit code 1" or "SIGKILL", say. */
  ended: Promise<string>;
  isRunning(): boolean;
  signal(signal: NodeJS.Signals): void;
  /** An error that says what happened, quotes the end of this run's output and names the log. */
  failure(whatHappened: string): Error;
}

/**
 * A watchdog reads a process group's id, and then waits for a line that dismisses it. When we die, even by SIGKILL,
 * the kernel closes its input instead, and it ends the group. (SIGCONT, because a frozen process handles no signal.)
 */
const WATCHDOG = 'read -r group && ! read -r _ && kill -s "$1" -- "-$group" && kill -s CONT -- "-$group"';

/** Starts a program that cannot outlive this process, in a process group of its own so that Ctrl-C passes it by. */
export async function startChild(program: Program, logFile: string): Promise<Child> {
  const { command, args, cwd, env, account, openFolder, abortSignal = 'SIGKILL' } = program;
  const log = openSync(logFile, 'a');
  const logStart = fstatSync(log).size;
  const folder = openFolder ? [openSync(openFolder, 'r')] : [];

  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'caseline-watchdog', abortSignal.replace('SIG', '')], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.stdin.on('error', () => {}); // A watchdog that is already gone needs no dismissing.
  const watchdogEnded = once(watchdog, 'exit');

  const child = spawn(command, args, { cwd, env, ...account, detached: true, stdio: ['ignore', log, log, ...folder] });
  for (const descriptor of [log, ...folder]) closeSync(descriptor);
  if (child.pid === undefined) {
    watchdog.stdin.end();
    const [cause] = await once(child, 'error');
    throw new Error(`Could not run ${command}: ${cause.message}`, { cause });
  }
  watchdog.stdin.write(`${child.pid}\n`);

  return {
    pid: child.pid,
    ended: once(child, 'exit').then(async ([code, signal]) => {
      watchdog.stdin.end('dismissed\n');
      await watchdogEnded;
      return signal ?? `exit code ${code}`;
    }),
    isRunning: () => child.exitCode === null && child.signalCode === null,
    signal: (signal) => child.kill(signal),
    failure: (whatHappened) => new Error(`${whatHappened}. Its log is ${logFile}\n${tail(logFile, logStart)}`.trim()),
  };
}

/** Runs a program to its end, and throws unless it succeeds. */
export async function runChild(name: string, program: Program, logFile: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const child = await startChild(program, logFile);
  const abort = () => child.signal(program.abortSignal ?? 'SIGKILL');
  signal.addEventListener('abort', abort);
  const outcome = await child.ended;
  signal.removeEventListener('abort', abort);
  signal.throwIfAborted();
  if (outcome !== 'exit code 0') throw child.failure(`${name} failed (${outcome})`);
}

function tail(logFile: string, from: number): string {
  try {
    const lines = readFileSync(logFile).subarray(from).toString().trimEnd().split('\n');
    const withoutStackFrames = lines.filter((line) => !/^\s+(at |\.\.\. )/.test(line));
    return withoutStackFrames.slice(-10).join('\n');
  } catch {
    return ''; // The data folder may have been removed, which is one reason for a server to die.
  }
}
