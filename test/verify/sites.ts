import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { projectOf } from '../../cli/project.js';
import { projectTopology } from '../../cli/project-topology.js';
import { readSettings } from '../../cli/settings/settings.js';
import { setUp } from '../../cli/setup/apply.js';
import { Database } from '../../store/database/database.js';
import { pgliteDriver } from '../../store/database/pglite.js';
import { copyBlankDatabase } from '../support/blank-database.js';

/** One embedded database, in which a test sets up as many namespaces as it needs. */
export async function openSites() {
  const dataDir = mkdtempSync(join(tmpdir(), 'caseline-'));
  await copyBlankDatabase(join(dataDir, 'embedded'));
  const driver = await pgliteDriver(join(dataDir, 'embedded'));
  const project = projectOf('.', 'the test', {});
  return {
    dataDir,
    async setUp(namespace: string) {
      const site = {
        settings: readSettings({ CASELINE_RELAY: 'embedded', CASELINE_NAMESPACE: namespace }),
        project,
        db: new Database(driver, namespace),
        topology: projectTopology(namespace, project),
        log: pino({ level: 'error' }),
      };
      await setUp(site, new AbortController().signal);
      return site;
    },
    close: () => driver.close(),
    remove: () => rmSync(dataDir, { recursive: true }),
  };
}

/** Each example of each failed check, as "check: detail". */
export const violationsIn = ({ checks }): string[] =>
  checks.flatMap(({ name, examples }) => examples.map(({ detail }) => `${name}: ${detail}`));
