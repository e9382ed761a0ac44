import { Refusal } from '../store/refusal.js';
import type { DeploymentView } from '../store/views/shapes.js';

type Finding = DeploymentView['warnings'][number];

const describeFinding = ({ file, elementId, message, fix }: Finding): string =>
  `${file}${elementId ? `#${elementId}` : ''}: ${message} ${fix}`;

export function describeDeployment({ caseTypes, warnings }: DeploymentView): string {
  return [
    ...warnings.map((warning) => `Warning: ${describeFinding(warning)}`),
    ...caseTypes.map(
      ({ type, version, changed }) => `${changed ? 'Deployed' : 'Unchanged:'} ${type}, version ${version}`,
    ),
  ].join('\n');
}

export function describeError(error: Error): string {
  if (!(error instanceof Refusal)) return error.message;
  const findings = error.details.errors as Finding[] | undefined;
  return [...(findings?.map(describeFinding) ?? [error.message]), error.fix].join('\n');
}

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** `start` is the body of a request that starts a case, if the project has a model. */
export function welcome({ url, token, start }: { url: string; token: string; start?: object }): string {
  const curl = `curl -H ${shellWord(`Authorization: Bearer ${token}`)}`;
  const tryIt = start
    ? `Start a case:\n\n  ${curl} -H 'Content-Type: application/json' -H 'Prefer: wait=10' -d ${shellWord(JSON.stringify(start))} ${url}/v1/cases`
    : `Deploy a model:\n\n  ${curl} --data-binary @model.bpmn ${url}/v1/deployments`;
  return `\nCaseline is ready at ${url}\nToken: ${token}\n\n${tryIt}\n`;
}
