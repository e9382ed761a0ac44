import { checkModels, type Verdict } from '../check/check-models.js';
import { loadProjectIfAny } from '../check/optional-project.js';
import { counted, openOutput } from '../check/output.js';
import { projectTopology } from '../project-topology.js';
import { describeFinding } from '../reports.js';
import { readSharedSettings } from '../settings/settings.js';
import { readTenants } from '../settings/tenants.js';
import { projectFor } from '../tenant-project.js';
import { printable } from '../terminal.js';
import { UsageError } from '../usage-error.js';

export async function check(paths: string[], options: { project: string; json?: true }): Promise<void> {
  const print = openOutput(options.json);
  const { MAX_MODEL_BYTES } = readSharedSettings(process.env);
  const project = await loadProjectIfAny(options.project);
  if (project) {
    for (const tenant of readTenants(process.env)) projectTopology(tenant.NAMESPACE, projectFor(tenant, project));
  }
  const verdicts = await checkModels(paths, project, MAX_MODEL_BYTES);
  if (verdicts.length === 0) {
    throw new UsageError(
      'There is nothing to check. Name BPMN or DMN files or folders, or list "models" in caseline.config.ts.',
    );
  }
  for (const verdict of verdicts) print(verdict, describeVerdict(verdict));
  if (!options.json) console.log(`\n${summaryOf(verdicts)}`);
  if (verdicts.some(({ ok }) => !ok)) process.exitCode = 1;
}

function describeVerdict({ file, ok, errors, warnings, needs }: Verdict): string {
  return [
    `${ok ? 'ok  ' : 'FAIL'} ${file}`,
    ...errors.map((error) => `     Error: ${describeFinding(error)}`),
    ...warnings.map((warning) => `     Warning: ${describeFinding(warning)}`),
    ...Object.entries(needs).flatMap(([kind, names]) =>
      names.length > 0 ? `     Needs ${kind}: ${names.join(', ')}` : [],
    ),
  ]
    .map(printable)
    .join('\n');
}

function summaryOf(verdicts: Verdict[]): string {
  const total = (kind: 'errors' | 'warnings') => verdicts.reduce((sum, verdict) => sum + verdict[kind].length, 0);
  return `${counted(verdicts.length, 'file')}, ${counted(total('errors'), 'error')}, ${counted(total('warnings'), 'warning')}`;
}
