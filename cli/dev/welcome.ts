import { shellWord } from '../terminal.js';

/** It signs in with the first token. What follows the # never reaches a server or its log. */
export const consoleLinkOf = (url: string, tokens: Map<string, string>): string =>
  `${url}/console/#token=${encodeURIComponent([...tokens.values()][0] ?? '')}`;

interface Served {
  url: string;
  /** By namespace. */
  tokens: Map<string, string>;
  /** The body of a request that starts a case, from the config. */
  example?: object;
  /** The first that was deployed. */
  caseType?: string;
}

export function welcome({ url, tokens, example, caseType }: Served): string {
  const start = example ?? (caseType && { type: caseType, dossier: {} });
  const advice = example ? '' : ' (fill in its dossier, or give caseline.config.ts an "example")';
  const [token] = tokens.values();
  const lines = [...tokens].map(([namespace, each]) => `Token: ${each}${tokens.size > 1 ? ` (${namespace})` : ''}`);
  const curl = `curl -H ${shellWord(`Authorization: Bearer ${token}`)}`;
  const tryIt = start
    ? `Start a case${advice}:\n\n  ${curl} -H 'Content-Type: application/json' -H 'Prefer: wait=10' -d ${shellWord(JSON.stringify(start))} ${url}/v1/cases`
    : `Deploy a model:\n\n  ${curl} --data-binary @model.bpmn ${url}/v1/deployments`;
  return `\nCaseline is ready at ${url}\n${lines.join('\n')}\nConsole: ${consoleLinkOf(url, tokens)}\n\n${tryIt}\n`;
}
