import { readdirSync, readFileSync } from 'node:fs';

export const pages = [
  'README.md',
  'examples/permit/README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** With a heading, only those in that section. */
export function examplesOf(page: string, language: string, heading?: string): string[] {
  const text = readFileSync(page, 'utf8');
  const part = heading ? text.split(/^## /m).find((section) => section.startsWith(`${heading}\n`)) : text;
  const blocks = part.matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

/** The blocks that the reader is to save. Each follows a paragraph that ends in its file's name and a colon. */
export function filesOf(page: string): Record<string, string> {
  const blocks = readFileSync(page, 'utf8').matchAll(/ as\s`([\w.-]+\.\w+)`:\n\n```\w+\n(.*?)^```$/gms);
  return Object.fromEntries([...blocks].map(([, name, content]) => [name, content]));
}
