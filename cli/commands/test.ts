import { dirname } from 'node:path';
import { findFiles } from '../../sdk/find-files.js';
import { CoverageLog } from '../../sdk/testing/coverage.js';
import { ModelShelf } from '../../sdk/testing/model-shelf.js';
import { runSteps } from '../../sdk/testing/scenario.js';
import { projectOver } from '../../sdk/testing/test-project.js';
import type { Coverage, TestOptions } from '../../sdk/testing/test-project.types.js';
import { loadProjectIfAny } from '../check/optional-project.js';
import { counted, openOutput } from '../check/output.js';
import { readScenario } from '../check/read-scenario.js';
import { readThoseSet } from '../settings/services.js';
import { readSharedSettings } from '../settings/settings.js';
import { printable, printableLines } from '../terminal.js';
import { UsageError } from '../usage-error.js';

interface Options {
  project: string;
  json?: true;
  coverage?: true;
  handlers?: true;
}

export async function test(paths: string[], options: Options): Promise<void> {
  const print = openOutput(options.json);
  const shared = await testOptionsOf(options);
  const [shelf, coverage] = [new ModelShelf(), new CoverageLog()];

  async function run(file: string): Promise<void> {
    const { models, steps, now, timeZone = shared.timeZone } = await readScenario(file);
    await runSteps(projectOver(await shelf.load(dirname(file), models), { ...shared, now, timeZone }, coverage), steps);
  }

  const files = await findFiles(paths, /(?<![.-]schema|^schema)\.json$/i);
  let failed = 0;
  for (const file of files) {
    try {
      await run(file);
      print({ file, ok: true }, `ok   ${printable(file)}`);
    } catch (error) {
      const { message } = error as Error;
      print({ file, ok: false, message }, `FAIL ${printable(file)}\n${message.replace(/^(?=.)/gm, '     ')}`);
      failed++;
    }
  }
  if (options.coverage) console.log(printableLines(`\n${coverage.report().map(describeCoverage).join('\n')}`));
  if (!options.json) console.log(`\n${counted(files.length, 'scenario')}, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

async function testOptionsOf({ project: folder, handlers }: Options): Promise<TestOptions> {
  const settings = readSharedSettings(process.env);
  const project = await loadProjectIfAny(folder);
  if (handlers && !project)
    throw new UsageError('--handlers needs a caseline.config.ts. Name its folder with --project.');
  const { functions, timeZone, tasks, services } = project?.config ?? {};
  const limits = {
    stepsPerTransaction: settings.MAX_STEPS,
    loopItems: settings.MAX_LOOP_ITEMS,
    callDepth: settings.MAX_CALL_DEPTH,
    dossierBytes: settings.MAX_DOSSIER_BYTES,
    dossierDepth: settings.MAX_DOSSIER_DEPTH,
  };
  if (!handlers) return { functions, timeZone, limits };
  const given = [...readThoseSet(settings, project?.services ?? [])];
  const credentials = Object.fromEntries(given.map(([service, access]) => [service, access.credentials]));
  const urls = Object.fromEntries(given.map(([service, access]) => [service, access.url]));
  return { functions, timeZone, limits, tasks, services, credentials, urls, folder, tenant: settings.NAMESPACE };
}

/** Rounded down, so that 100% means all. */
const describeCoverage = ({ process, ratio, missed }: Coverage): string =>
  `${`${Math.floor(ratio * 100)}%`.padEnd(5)}${process}${missed.length > 0 ? `, never entered: ${missed.join(', ')}` : ''}`;
