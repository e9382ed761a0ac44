import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chown, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Account, type Program, runChild } from '../child.js';
import { outputOf, postgresAccount } from '../installed.js';
import { LOOPBACK } from '../ports.js';
import type { ServerSpec } from '../server.js';
import type { Site, Tuning } from './site.js';

/** docker-compose.yml has the same settings. */
export const POSTGRES_SETTINGS = {
  wal_level: 'logical',
  max_replication_slots: 40,
  max_wal_senders: 40,
  max_connections: 200,
  random_page_cost: 1.1,
  jit: 'off',
};

// Neither tuning touches fsync or synchronous_commit: a commit is always durable.
const TUNING: Record<Tuning, Record<string, string>> = {
  'quick-start': {},
  throughput: { shared_buffers: '1GB', max_wal_size: '4GB' },
};

export async function preparePostgres(site: Site, bin: string, port: number): Promise<ServerSpec & { url: string }> {
  const account = await postgresAccount();
  if (!existsSync(site.folder)) await createCluster(site, bin, account);
  const password = await readFile(join(site.folder, 'password'), 'utf8');

  const settings = {
    ...POSTGRES_SETTINGS,
    ...TUNING[site.tuning],
    listen_addresses: LOOPBACK,
    port,
    unix_socket_directories: '',
  };
  const { path, ...access } = accessTo(site.folder, account);
  const args = ['-D', `${path}/data`, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)];
  const probe = ['--dbname', `host=${LOOPBACK} port=${port} user=postgres dbname=postgres sslmode=disable`];
  return {
    title: 'PostgreSQL',
    address: `${LOOPBACK}:${port}`,
    url: `postgres://postgres:${password}@${LOOPBACK}:${port}/postgres`,
    // Its children each lead a process group of their own. SIGQUIT has it end them; SIGKILL would leave that to them.
    program: { command: join(bin, 'postgres'), args, ...access, abortSignal: 'SIGQUIT' },
    logFile: site.logFile,
    isReady: async () => (await outputOf(join(bin, 'pg_isready'), probe)) !== undefined,
    stopSignal: 'SIGINT',
    tooEarly: /lock file "postmaster.pid" already exists|shared memory block .* is still in use/,
  };
}

/** Builds under another name first, so that an interruption leaves no half-made cluster. */
async function createCluster({ folder, logFile, signal }: Site, bin: string, account?: Account): Promise<void> {
  const draft = `${folder}.new`;
  const passwordFile = join(draft, 'password');
  await rm(draft, { recursive: true, force: true, maxRetries: 3 });
  await mkdir(draft, { mode: 0o700 });
  await writeFile(passwordFile, randomBytes(24).toString('hex'), { mode: 0o600 });
  if (account) for (const owned of [passwordFile, draft]) await chown(owned, account.uid, account.gid);

  const { path, ...access } = accessTo(draft, account);
  const args = [
    `--pgdata=${path}/data`,
    `--pwfile=${path}/password`,
    '--username=postgres',
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--no-locale',
  ];
  await runChild('initdb', { command: join(bin, 'initdb'), args, ...access }, logFile, signal);
  await rename(draft, folder);
}

/**
 * How a PostgreSQL program gets to its folder, and the path by which it knows it.
 *
 * An account lent by root may be barred from the folders above, as under /root. So we open the folder for it, and it
 * goes through that descriptor: Linux then checks permissions from there down, and nobody's folders have to be opened up.
 */
function accessTo(folder: string, account?: Account): Omit<Program, 'command' | 'args'> & { path: string } {
  // On macOS the server refuses to start without a valid locale.
  const common = { cwd: '/', env: { ...process.env, LC_ALL: 'C' }, account };
  if (account && process.platform === 'linux') return { ...common, openFolder: folder, path: '/proc/self/fd/3' };
  return { ...common, path: folder };
}
