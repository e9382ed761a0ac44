import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { roles } from '../../cli/choices.js';
import { openStore } from '../../cli/open-store.js';
import { projectOf } from '../../cli/project.js';
import { startRoles } from '../../cli/roles.js';
import { readSettings } from '../../cli/settings/settings.js';
import { setUp } from '../../cli/setup/apply.js';
import { topologyOf } from '../../schemas/topics.js';
import { Database } from '../../store/database/database.js';
import { pgliteDriver } from '../../store/database/pglite.js';
import { Api } from './api.js';
import { copyBlankDatabase } from './blank-database.js';

/** All of Caseline inside the test's process, on an embedded database. For rules that involve no race. */
export async function startEmbedded(config = {}, env = {}) {
  const { signal } = new AbortController();
  const settings = readSettings({
    CASELINE_RELAY: 'embedded',
    CASELINE_ADMIN_TOKEN: 'test-token',
    CASELINE_PORT: '0',
    CASELINE_TASK_RETRY_DELAY_MS: '1',
    CASELINE_DRAIN_MS: '0',
    ...env,
  });
  const project = projectOf('.', 'the test', config);
  const folder = mkdtempSync(join(tmpdir(), 'caseline-'));
  await copyBlankDatabase(folder);
  const db = new Database(await pgliteDriver(folder), settings.NAMESPACE);
  const topology = topologyOf(settings.NAMESPACE, project.pools);
  const site = { settings, project, topology, db, log: pino({ level: 'error' }) };
  await setUp(site, signal);
  const store = await openStore(site, signal);
  const running = await startRoles(site, store, roles, project.pools);
  return {
    api: new Api(running.url, settings.ADMIN_TOKEN),
    store,
    async stop() {
      await running.stop();
      await db.close();
      rmSync(folder, { recursive: true });
    },
  };
}
