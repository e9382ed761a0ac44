import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { until } from './until.js';

const bin = fileURLToPath(new URL('../../bin/caseline.js', import.meta.url));
// Extra certificates take Node longer to read than the rest of its start, and these processes talk only to loopback.
const withheld = /^(CASELINE_|NODE_EXTRA_CA_CERTS$)/;
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !withheld.test(name)));

/** No test's process lives long enough to win back what the optimising compiler costs. Those of a benchmark do. */
const forBriefRuns = process.env.VITEST ? ['--no-opt'] : [];

/** One run of the built command line, as a process of its own. */
export class Cli {
  readonly #child;
  readonly #closed;
  stdout = '';
  /** Both streams, as a terminal would show them. */
  output = '';

  constructor(args: string[], env: object = {}, nodeFlags: string[] = []) {
    this.#child = spawn(process.execPath, [...forBriefRuns, ...nodeFlags, bin, ...args], {
      env: { ...inherited, ...env },
      stdio: 'pipe',
    });
    this.#child.stdout.setEncoding('utf8').on('data', (chunk) => {
      this.stdout += chunk;
      this.output += chunk;
    });
    this.#child.stderr.setEncoding('utf8').on('data', (chunk) => {
      this.output += chunk;
    });
    this.#closed = once(this.#child, 'close');
  }

  get pid(): number {
    return this.#child.pid as number;
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** Returns the pattern's first group, once it has been printed. */
  async printed(pattern: RegExp, timeoutMs?: number): Promise<string> {
    await until(
      () => this.output,
      (output) => pattern.test(output) || !this.isRunning,
      timeoutMs,
    );
    if (!this.isRunning) await this.#closed;
    const match = pattern.exec(this.output);
    if (!match) throw new Error(`It ended without printing ${pattern}:\n${this.output}`);
    return match[1] ?? match[0];
  }

  async ended() {
    const [code] = await this.#closed;
    return { code, stdout: this.stdout, output: this.output };
  }

  signal(name: NodeJS.Signals): void {
    this.#child.kill(name);
  }

  stop(name: NodeJS.Signals = 'SIGTERM') {
    this.signal(name);
    return this.ended();
  }
}

export const runCli = (args: string[], env?: object) => new Cli(args, env).ended();
