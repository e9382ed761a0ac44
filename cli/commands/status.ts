import type { HealthReport } from '../../store/health/report.js';
import { api } from '../client.js';
import { observerOf } from '../health/observer.js';
import { describeReport, reportOf } from '../health/report.js';
import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { readProject } from '../project.js';
import { readSharedSettings } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { dataFolderOf, openSites } from '../site.js';

type Depth = 'status' | 'doctor';

/** 1 is for a command that could not look at all. */
const exitCodes: Record<HealthReport['verdict'], number> = { healthy: 0, warning: 0, fault: 2, outage: 3 };

/** Asks the servers themselves, so it works when no process does. An embedded database opens only to its own process. */
export async function status(depth: Depth, { project, json }: { project: string; json?: true }): Promise<void> {
  const hasDatabase = readTenants(process.env).some(({ DATABASE_URL }) => DATABASE_URL);
  const reports = hasDatabase
    ? await askServers(depth, project)
    : [await api().getStatus({ thorough: depth === 'doctor' })];
  console.log(
    json ? reports.map((report) => JSON.stringify(report)).join('\n') : reports.map(describeReport).join('\n\n'),
  );
  process.exitCode = Math.max(...reports.map(({ verdict }) => exitCodes[verdict]));
}

async function askServers(depth: Depth, folder: string): Promise<HealthReport[]> {
  const shared = readSharedSettings(process.env);
  const project = await readProject(folder);
  const reports: HealthReport[] = [];
  await withLifetime(async ({ signal }) => {
    const log = terminalLog(shared.LOG_LEVEL);
    // Nothing is written, so nothing is closed: that would wait for a server that hangs.
    const sites = await openSites(readTenants(process.env), project, dataFolderOf(shared, project), log, {
      defer() {},
    });
    for (const site of sites) {
      signal.throwIfAborted();
      reports.push(reportOf(site.db.namespace, await observerOf(site)(depth)));
    }
  });
  return reports;
}
