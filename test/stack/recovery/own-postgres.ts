import { mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runChild } from '../../../cli/stack/child.js';
import { choosePorts } from '../../../cli/stack/ports.js';
import { requirePrerequisites } from '../../../cli/stack/prerequisites.js';
import { Server } from '../../../cli/stack/server.js';
import { preparePostgres } from '../../../cli/stack/servers/postgres.js';

/** For what befalls a whole server, and would harm the other tests on the stack's. */
export async function ownPostgres() {
  const { postgresBin } = await requirePrerequisites();
  const home = await mkdtemp(join(tmpdir(), 'caseline-postgres-'));
  const [folder, logFile, { signal }] = [join(home, 'postgres'), join(home, 'log'), new AbortController()];
  const { port } = await choosePorts(join(home, 'ports.json'), ['port']);
  const spec = await preparePostgres({ folder, logFile, signal, tuning: 'quick-start' }, postgresBin, port);
  const server = new Server(spec, signal, console.error);
  await server.start();

  return {
    url: spec.url,
    /** Returns what restores it. */
    async takeBaseBackup() {
      const [, data] = spec.program.args;
      const args = ['--dbname', spec.url, '--pgdata', `${data}.backup`, '--checkpoint=fast', '--no-sync'];
      const program = { ...spec.program, command: join(postgresBin, 'pg_basebackup'), args };
      await runChild('pg_basebackup', program, logFile, signal);
      return async () => {
        await server.kill('SIGQUIT');
        await rename(join(folder, 'data'), join(folder, 'lost'));
        await rename(join(folder, 'data.backup'), join(folder, 'data'));
        await server.start();
      };
    },
    async remove() {
      await server.kill('SIGQUIT');
      await rm(home, { recursive: true, force: true });
    },
  };
}
