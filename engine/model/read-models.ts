import type { Failure } from '../contract.js';
import { loadSandbox } from '../expressions/javascript/compile.js';
import { TimeBudget } from '../expressions/time-budget.js';
import { checkMessageFlows } from './check-message-flows.js';
import { refuseStraySettings } from './check-parts.js';
import { type Finding, Findings } from './findings.js';
import type { Model } from './model.js';
import { parseXml } from './parse-xml.js';
import { hasJavaScript } from './read-code.js';
import { readDossierSchema } from './read-dossier-schema.js';
import { readGuidance } from './read-guidance.js';
import { readProcess } from './read-process.js';
import { executableIn, type FindResource, readResources } from './resources.js';
import { attribute, type XmlElement } from './xml.js';

/** Generous, because a model that was deployed must load again on a busy machine. */
const COMPILE_LIMIT_MS = 5000;

/** Gives a model for each executable process, or none if the file has any error. Bad input never makes it throw. */
export async function readModels(
  xml: string,
  findResource: FindResource = async () => undefined,
): Promise<{ models: Model[]; errors: Finding[]; warnings: Finding[] }> {
  const findings = new Findings();
  const file = parseXml(xml, findings);
  if (file && hasJavaScript(file.definitions)) await loadSandbox();
  const models = file ? await readDefinitions(file.definitions, file.isCamunda8, findResource, findings) : [];
  const { errors, warnings } = findings;
  return { models: errors.length > 0 ? [] : models, errors, warnings };
}

async function readDefinitions(
  definitions: XmlElement,
  isCamunda8: boolean,
  findResource: FindResource,
  findings: Findings,
): Promise<Model[]> {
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
    compileBudget: new TimeBudget(COMPILE_LIMIT_MS),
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
