import { readdirSync, readFileSync } from 'node:fs';

export const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];

export function examplesOf(page: string, language: string): string[] {
  const blocks = readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}
