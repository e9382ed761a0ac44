import { describeVerdict } from '../../store/verify/describe.js';
import type { Verdict } from '../../store/verify/verdict.js';
import { type VerifyOptions, verify } from '../../store/verify/verify.js';
import { readJournal } from '../journal-file.js';
import { openStoreToRead } from '../open-store.js';
import { readProject } from '../project.js';
import { readTenants } from '../settings/tenants.js';
import type { Site } from '../site.js';
import { UsageError } from '../usage-error.js';
import { forEachSite } from './each-site.js';

interface Options {
  project: string;
  atRest?: true;
  acknowledged?: string;
  json?: true;
}

type Finding = Verdict | { ok: false; error: string };

export async function verifyTenants({ project: folder, atRest, acknowledged: file, json }: Options): Promise<void> {
  if (file !== undefined && readTenants(process.env).length > 1)
    throw new UsageError('A journal is of one tenant. Name only that one in CASELINE_TENANTS.');
  const project = await readProject(folder);

  await forEachSite(project, async (site, signal) => {
    const acknowledged = file === undefined ? undefined : readJournal(file);
    const finding = await examine(site, { atRest, acknowledged, signal });
    const { namespace } = site.db;
    console.log(json ? JSON.stringify({ namespace, ...finding }) : describe(namespace, finding));
    if (!finding.ok) process.exitCode = 1;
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
