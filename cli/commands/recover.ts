import { type Finding, merged } from '../../store/recovery/state.js';
import { missingSetup, whileSoleSetup } from '../../store/setup/checks.js';
import { rethrowExplained } from '../../streams/kafka/errors.js';
import { whenServersAnswer } from '../patience.js';
import { readProject } from '../project.js';
import { diagnose } from '../recovery/diagnose.js';
import { planRepair } from '../recovery/repair.js';
import { isBrokered, type Site } from '../site.js';
import { UsageError } from '../usage-error.js';
import { forEachSite } from './each-site.js';

const patienceMs = 60_000;

interface Options {
  project: string;
  dryRun?: true;
  json?: true;
  restored?: true;
  resend?: true;
}

/** What `--json` prints for each namespace. */
interface Report {
  namespace: string;
  outcome: 'healthy' | 'planned' | 'recovered' | 'failed';
  findings: Finding[];
  /** Those that were taken, or with `--dry-run` would be. */
  steps: string[];
  error?: string;
}

export async function recover(options: Options): Promise<void> {
  const project = await readProject(options.project);
  const say = options.json ? () => {} : console.log;
  await forEachSite(project, async (site, signal) => {
    const report: Report = { namespace: site.db.namespace, outcome: 'failed', findings: [], steps: [] };
    await recoverSite(site, options, signal, report, say).catch((error: Error) => {
      report.error = error.message;
      process.exitCode = 1;
    });
    console.log(options.json ? JSON.stringify(report) : conclusionOf(report));
  });
}

async function recoverSite(
  site: Site,
  options: Options,
  signal: AbortSignal,
  report: Report,
  say: (line: string) => void,
): Promise<void> {
  if (!isBrokered(site)) throw new UsageError('It runs without Kafka, so it has no relay to recover.');
  const { db, topology, log } = site;
  const patiently = <Result>(work: () => Promise<Result>): Promise<Result> =>
    whenServersAnswer({ log, signal: AbortSignal.any([signal, AbortSignal.timeout(patienceMs)]) }, () =>
      work().catch(rethrowExplained),
    );

  const missing = await patiently(() => missingSetup(db, topology));
  if (missing) throw new UsageError(`It is not set up for this release and project: ${missing}. Run "caseline setup".`);
  const { dryRun } = options;
  const recovery = async (): Promise<void> => {
    report.findings = merged(await patiently(() => diagnose(site)), declaredBy(options, site));
    for (const { detail } of report.findings) say(`Namespace "${db.namespace}": ${detail}`);
    for (const { title, run } of await planRepair(site, report.findings)) {
      signal.throwIfAborted();
      say(`- ${title}`);
      if (!dryRun) await patiently(() => run(signal));
      report.steps.push(title);
    }
  };
  // A second one waits here, and then finds nothing to do.
  await (dryRun ? recovery() : whileSoleSetup(db, recovery));
  report.outcome = report.findings.length === 0 ? 'healthy' : dryRun ? 'planned' : 'recovered';
}

/** What the operator knows, though nothing may show it. */
function declaredBy({ restored, resend }: Options, { topology }: Site): Finding[] {
  const topics = topology.topics.map(({ name }) => name);
  const findings: (Finding | undefined)[] = [
    restored && { kind: 'restore', detail: 'The database was restored, as --restored says.' },
    resend && { kind: 'topics', detail: 'Kafka may have lost records, as --resend says.', topics },
  ];
  return findings.filter((finding) => finding !== undefined);
}

function conclusionOf({ namespace, outcome, findings, steps, error }: Report): string {
  const wasRestored = findings.some(({ kind }) => kind === 'restore');
  const conclusions = {
    healthy: 'has lost nothing, and was left as it is.',
    planned: 'was left as it is. Without --dry-run, those steps are taken.',
    recovered: `is recovered.${wasRestored ? ' If other teams read its case events, run "caseline republish".' : ''}`,
    failed: `could not be recovered. ${error}${steps.length > 0 ? '\nThe repair has begun: run this again to end it.' : ''}`,
  };
  return `Namespace "${namespace}" ${conclusions[outcome]}`;
}
