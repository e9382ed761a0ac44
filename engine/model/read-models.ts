import type { Failure } from '../contract.js';
import type { Decision } from '../decisions/decision.js';
import { readDecisions } from '../decisions/read-decisions.js';
import { loadSandbox } from '../expressions/javascript/compile.js';
import { TimeBudget } from '../expressions/time-budget.js';
import { checkMessageFlows } from './check-message-flows.js';
import { refuseStraySettings } from './check-parts.js';
import { type Finding, Findings } from './findings.js';
import type { Model } from './model.js';
import { type ParsedFile, parseXml } from './parse-xml.js';
import { hasJavaScript } from './read-code.js';
import { readDossierSchema } from './read-dossier-schema.js';
import { readGuidance } from './read-guidance.js';
import { readProcess } from './read-process.js';
import { executableIn, type FindResource, readResources } from './resources.js';
import { attribute } from './xml.js';

/** Generous, because a model that was deployed must load again on a busy machine. */
const COMPILE_LIMIT_MS = 5000;

export interface Contents {
  models: Model[];
  decisions: Decision[];
  errors: Finding[];
  warnings: Finding[];
}

/** Gives a BPMN file's executable processes or a DMN file's decisions: none if it has any error. Bad input never makes it throw. */
export async function readModels(
  xml: string,
  findResource: FindResource = async () => undefined,
  limitMs = COMPILE_LIMIT_MS,
): Promise<Contents> {
  const findings = new Findings();
  const file = parseXml(xml, findings);
  const budget = new TimeBudget(limitMs);
  const models = file?.isDmn === false ? await readDefinitions(file, findResource, findings, budget) : [];
  const decisions = file?.isDmn ? readDecisions(file, findings, budget) : [];
  const { errors, warnings } = findings;
  return errors.length > 0 ? { models: [], decisions: [], errors, warnings } : { models, decisions, errors, warnings };
}

async function readDefinitions(
  { definitions, isCamunda8 }: ParsedFile,
  findResource: FindResource,
  findings: Findings,
  compileBudget: TimeBudget,
): Promise<Model[]> {
  if (hasJavaScript(definitions)) await loadSandbox();
  const processes = definitions.children.filter(({ name }) => name === 'process');
  const executable = executableIn(definitions);
  if (executable.length === 0) findings.error(attribute(processes[0], 'id') ?? null, noExecutableProcess);

  const outsideProcesses = definitions.children.filter(({ name }) => name !== 'process');
  refuseStraySettings({ ...definitions, children: outsideProcesses }, findings);

  const file = {
    findings,
    isCamunda8,
    ids: new Set<string>(),
    expressionLanguage: attribute(definitions, 'expressionLanguage'),
    declarations: new Map(outsideProcesses.map((xml) => [attribute(xml, 'id'), xml])),
    compileBudget,
  };
  const models: Model[] = [];
  for (const process of executable) {
    const model = readProcess(process, file);
    if (!model) continue;
    const resources = await readResources(process, findResource, findings);
    const dossierSchema = await readDossierSchema(model.id, process, resources, file);
    models.push({ ...model, resources, dossierSchema, guidance: readGuidance(process, resources, file) });
  }
  checkMessageFlows(definitions, models, findings);
  return models;
}

const noExecutableProcess: Failure = {
  code: 'NO_EXECUTABLE_PROCESS',
  message: 'The file has no executable process.',
  fix: 'Set isExecutable="true" on the process. In a modelling tool, tick "Executable" in its properties.',
};
