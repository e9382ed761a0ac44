import type { Failure } from '../contract.js';
import type { DossierSchema } from '../dossier/schema.js';
import type { FileReading } from './reading.js';
import { attribute, type XmlElement } from './xml.js';

export const DOSSIER_SCHEMA = 'caseline:dossierSchema';

const LONGEST_CAUSE = 300;

/** The validator is slow to load, so only a file that names a schema waits for it. */
export async function readDossierSchema(
  id: string,
  process: XmlElement,
  resources: ReadonlyMap<string, string>,
  { findings, compileBudget }: FileReading,
): Promise<DossierSchema | undefined> {
  const file = attribute(process, DOSSIER_SCHEMA) ?? '';
  const text = resources.get(file);
  if (text === undefined) return undefined;
  const { compileSchema } = await import('../dossier/compile-schema.js');
  const compiled = compileSchema(file, text, compileBudget);
  if ('cause' in compiled) {
    const cause = compiled.cause.slice(0, LONGEST_CAUSE).replace(/(?:in JSON )?at position (\d+).*/, lineIn(text));
    const message = `The dossier schema ${file} cannot be used: ${cause}.`;
    findings.error(id, { code: 'SCHEMA_INVALID', message, fix: compiled.fix });
    return undefined;
  }
  for (const part of compiled.ignored) findings.warn(id, ignored(file, part));
  return compiled.schema;
}

const lineIn = (text: string) => (_: string, position: string) =>
  `at line ${text.slice(0, Number(position)).split('\n').length}`;

const ignored = (file: string, part: string): Failure => ({
  code: 'SCHEMA_PART_IGNORED',
  message: `The ${part.slice(0, LONGEST_CAUSE)} in ${file} is unknown, so it checks nothing.`,
  fix: 'Check its spelling. A keyword for another tool can begin with "x-".',
});
