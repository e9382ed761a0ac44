import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Role, roles } from '../../cli/choices.js';
import { type Program, runChild } from '../../cli/stack/child.js';
import { choosePorts, LOOPBACK } from '../../cli/stack/ports.js';
import { answersOk } from '../../cli/stack/probes.js';
import { Server } from '../../cli/stack/server.js';

export const projectFolder = fileURLToPath(new URL('project', import.meta.url));
const bin = fileURLToPath(new URL('../../bin/caseline.js', import.meta.url));

/** Caseline's processes. Like the stack's servers, none can outlive the drill. */
export interface Fleet {
  /** Two of each. */
  byRole: Record<Role, Server[]>;
  /** Runs only while it forces a rebalance. */
  visitor: Server;
  start(): Promise<void>;
  isReady(): Promise<boolean>;
  /** Runs a command of the command line to its end. */
  run(command: string): Promise<void>;
  kill(): Promise<void>;
}

interface Surroundings {
  dataDir: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onDeath(error: Error): void;
}

export async function prepareFleet({ dataDir, env, signal, onDeath }: Surroundings): Promise<Fleet> {
  const namesOf = (role: Role) => [`${role}-1`, `${role}-2`];
  const ports = await choosePorts(join(dataDir, 'caseline-ports.json'), [...roles.flatMap(namesOf), 'visitor']);
  const logOf = (name: string) => join(dataDir, 'logs', `${name}.log`);
  const isReady = (address: string) => answersOk(`${address}/readyz`);
  const program = (args: string[], more = {}): Program => ({
    command: process.execPath,
    args: [bin, ...args, '--project', projectFolder],
    cwd: dataDir,
    env: { ...env, ...more },
  });

  function serving(name: string, taken: Role[]): Server {
    const address = `http://${LOOPBACK}:${ports[name]}`;
    return new Server(
      {
        title: name,
        address,
        program: program(['serve', '--roles', taken.join(',')], { CASELINE_PORT: `${ports[name]}` }),
        logFile: logOf(name),
        isReady: () => isReady(address),
        stopSignal: 'SIGTERM',
      },
      signal,
      onDeath,
    );
  }

  const pairs = roles.map((role) => [role, namesOf(role).map((name) => serving(name, [role]))]);
  const byRole = Object.fromEntries(pairs) as Fleet['byRole'];
  const residents = Object.values(byRole).flat();
  const visitor = serving('visitor', ['processor', 'worker', 'lists']);
  return {
    byRole,
    visitor,
    start: async () => void (await Promise.all(residents.map((each) => each.start()))),
    isReady: async () => (await Promise.all(residents.map(({ address }) => isReady(address)))).every(Boolean),
    run: (command) => runChild(`caseline ${command}`, program([command]), logOf(command), signal),
    kill: async () => void (await Promise.all([...residents, visitor].map((each) => each.kill()))),
  };
}
