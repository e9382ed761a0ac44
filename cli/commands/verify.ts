import { describeVerdict } from '../../store/verify/describe.js';
import type { Verdict } from '../../store/verify/verdict.js';
import { type VerifyOptions, verify } from '../../store/verify/verify.js';
import { readJournal } from '../journal-file.js';
import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { openStoreToRead } from '../open-store.js';
import { loadProject } from '../project.js';
import { readSharedSettings } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { dataFolderOf, openSites, type Site } from '../site.js';
import { UsageError } from '../usage-error.js';

interface Options {
  project: string;
  atRest?: true;
  acknowledged?: string;
  json?: true;
}

type Finding = Verdict | { ok: false; error: string };

export async function verifyTenants({ project: folder, atRest, acknowledged: file, json }: Options): Promise<void> {
  const shared = readSharedSettings(process.env);
  const tenants = readTenants(process.env);
  if (file !== undefined && tenants.length > 1)
    throw new UsageError('A journal is of one tenant. Name only that one in CASELINE_TENANTS.');
  const project = await loadProject(folder);

  await withLifetime(async ({ signal, defer }) => {
    const log = terminalLog(shared.LOG_LEVEL);
    for (const site of await openSites(tenants, project, dataFolderOf(shared, project), log, { defer })) {
      const acknowledged = file === undefined ? undefined : readJournal(file);
      const finding = await examine(site, { atRest, acknowledged, signal });
      const { namespace } = site.db;
      console.log(json ? JSON.stringify({ namespace, ...finding }) : describe(namespace, finding));
      if (!finding.ok) process.exitCode = 1;
    }
  });
}

/** A tenant that cannot be read must not hide the verdicts of the others. */
async function examine(site: Site, options: VerifyOptions & { signal: AbortSignal }): Promise<Finding> {
  try {
    return await verify(await openStoreToRead(site), options);
  } catch (error) {
    options.signal.throwIfAborted();
    return { ok: false, error: (error as Error).message };
  }
}

function describe(namespace: string, finding: Finding): string {
  if ('error' in finding) return `Namespace "${namespace}" could not be verified. ${finding.error}`;
  return `Namespace "${namespace}" ${finding.ok ? 'has passed' : 'has FAILED'}.\n${describeVerdict(finding)}`;
}
