import { existsSync } from 'node:fs';
import { extname, isAbsolute, join, relative, resolve } from 'node:path';
import {
  type Decision,
  definedTwice,
  type Failure,
  type Finding,
  type Model,
  RESOURCE_FILE,
  readModelFile,
} from '../../engine/index.js';
import { findFiles } from '../../sdk/find-files.js';
import { MODEL_FILE, resourceLocatorOf } from '../../sdk/model-files.js';
import { inlinePublishers } from '../../store/tasks/publishers.js';
import { configFileIn } from '../config-file.js';
import type { Project } from '../project.js';
import { Calls } from './calls.js';
import { readBytes } from './read-bytes.js';
import { unheardBindings } from './unheard-bindings.js';
import {
  functionsNeededBy,
  missingCallees,
  missingFunctions,
  missingHandlers,
  undeclaredPools,
} from './unmet-needs.js';

export interface Verdict {
  file: string;
  ok: boolean;
  errors: (Finding & { file: string })[];
  warnings: (Finding & { file: string })[];
  needs: { tasks: string[]; functions: string[] };
}

interface ReadFile {
  file: string;
  models: Model[];
  decisions: Decision[];
  errors: Finding[];
  warnings: Finding[];
}

/** With no paths it checks the project's models. With paths those only count as callers and callees. */
export async function checkModels(paths: string[], project: Project | undefined, maxBytes: number): Promise<Verdict[]> {
  const own = await findFiles(project ? modelPathsOf(project) : [], MODEL_FILE);
  const asked = paths.length > 0 ? modelsAmong(await findFiles(paths, MODEL_FILE)) : own;
  const askedPaths = new Set(asked.map((file) => resolve(file)));
  const files: ReadFile[] = [];
  for (const file of [...asked, ...own.filter((each) => !askedPaths.has(resolve(each)))]) {
    files.push(await read(file, maxBytes));
  }

  const calls = new Calls(files.flatMap(({ models }) => models));
  const decisionIds = new Set(files.flatMap(({ decisions }) => decisions.map(({ id }) => id)));
  const checked = files.slice(0, asked.length);
  // A project's models are deployed together. Other files may be versions of one process, to be deployed in turn.
  for (const [twin, finding] of twinsAmong(checked)) (asked === own ? twin.errors : twin.warnings).push(finding);
  const config = project && asked === own ? configAgainst(project, files) : [];
  return [...checked, ...config].map((file) => verdictOn(file, calls, decisionIds, project));
}

/** A resource is checked with the model that names it. Given alone, it gets the error that it is no model. */
function modelsAmong(files: string[]): string[] {
  const models = files.filter((file) => !RESOURCE_FILE.test(file));
  return models.length > 0 ? models : files;
}

/** The config is listed only if it has warnings. Without all the models, any name might seem to be missing. */
function configAgainst(project: Project, files: ReadFile[]): ReadFile[] {
  if (files.length === 0 || files.some(({ errors }) => errors.length > 0)) return [];
  const warnings = unheardBindings(
    project,
    files.flatMap(({ models }) => models),
  );
  const file = relative('.', configFileIn(project.folder) ?? project.folder);
  return warnings.length > 0 ? [{ file, models: [], decisions: [], errors: [], warnings }] : [];
}

const modelPathsOf = ({ folder, models }: Project): string[] =>
  models.map((path) => (isAbsolute(path) ? path : relative('.', join(folder, path)) || '.'));

async function read(file: string, maxBytes: number): Promise<ReadFile> {
  const refused = (failure: Failure) => ({
    file,
    models: [],
    decisions: [],
    errors: [{ elementId: null, ...failure }],
    warnings: [],
  });
  const fixForSize = 'Split the model, or raise CASELINE_MAX_MODEL_BYTES.';
  const bytes = await readBytes(file, { extension: '.bpmn', maxBytes, fixForSize });
  if ('code' in bytes) return refused(bytes);
  const locate = resourceLocatorOf(file);
  async function findResource(name: string) {
    const path = await locate(name);
    return existsSync(path) ? readBytes(path, { extension: extname(name), maxBytes, fixForSize }) : undefined;
  }
  return readModelFile(bytes, findResource).then(
    ({ xml: _, ...contents }) => ({ file, ...contents }),
    (error: Error) => refused(readerFailed(error)),
  );
}

function* twinsAmong(files: ReadFile[]): Generator<[ReadFile, Finding]> {
  for (const kind of ['Process', 'Decision'] as const) {
    const homes = new Map<string, string>();
    for (const each of files) {
      for (const { id } of kind === 'Process' ? each.models : each.decisions) {
        const home = homes.get(id);
        if (home === undefined) homes.set(id, each.file);
        else yield [each, definedTwice(kind, id, home)];
      }
    }
  }
}

function verdictOn(
  { file, models, decisions, ...found }: ReadFile,
  calls: Calls,
  decisionIds: ReadonlySet<string>,
  project: Project | undefined,
): Verdict {
  // The decisions of one file share its functions.
  const callers = [...models, ...decisions.slice(0, 1)];
  const against = (check: (model: Model, project: Project) => Finding[]) =>
    project ? models.flatMap((model) => check(model, project)) : [];
  const errors = [
    ...found.errors,
    ...against(undeclaredPools),
    ...against((model, { outbound }) => inlinePublishers(model, (type) => outbound.has(type))),
  ];
  const warnings = [
    ...found.warnings.filter((warning) => !models.some((model) => calls.answer(warning, model))),
    ...against(missingHandlers),
    ...(project ? callers.flatMap((caller) => missingFunctions(caller, project)) : []),
    ...models.flatMap((model) => missingCallees(model, 'processes', calls.processIds)),
    ...models.flatMap((model) => missingCallees(model, 'decisions', decisionIds)),
  ];
  const names = (needed: ReadonlyMap<string, string>[]) =>
    [...new Set(needed.flatMap((each) => [...each.keys()]))].sort();
  return {
    file,
    ok: errors.length === 0,
    errors: errors.map((finding) => ({ file, ...finding })),
    warnings: warnings.map((finding) => ({ file, ...finding })),
    needs: { tasks: names(models.map(({ needs }) => needs.tasks)), functions: names(callers.map(functionsNeededBy)) },
  };
}

const readerFailed = ({ message }: Error): Failure => ({
  code: 'INTERNAL_ERROR',
  message: `Caseline failed while reading this file: ${message}.`,
  fix: 'Report it as a bug, with the file.',
});
