import type { Failure } from '../contract.js';
import { decodeText, UnreadableFile } from './decode-xml.js';
import { Findings } from './findings.js';
import { formFileOf, takesForm } from './form-names.js';
import { parseXml } from './parse-xml.js';
import { DOSSIER_SCHEMA } from './read-dossier-schema.js';
import { attribute, childrenNamed, descendantsOf, isTrue, type XmlElement } from './xml.js';

// A resource is a file that a process names. It is deployed with the model, and belongs to that version of it.

/** Gives the file that a model calls by this name, or says why it cannot. Undefined if there is none. */
export type FindResource = (name: string) => Promise<Uint8Array | Failure | undefined>;

/** What tells a resource from a model. */
export const RESOURCE_FILE = /\.(json|form)$/i;

const isResourceName = (name: string): boolean =>
  RESOURCE_FILE.test(name) && name.length <= 255 && !/^\/|[:\\]/.test(name);

const formsIn = (process: XmlElement): string[] =>
  descendantsOf(process).flatMap((xml) => (takesForm(xml) && formFileOf(xml)) || []);

const namesIn = (process: XmlElement): string[] => [
  ...new Set([attribute(process, DOSSIER_SCHEMA) ?? [], formsIn(process)].flat()),
];

export const executableIn = (definitions: XmlElement | undefined): XmlElement[] =>
  childrenNamed(definitions, 'process').filter((process) => isTrue(attribute(process, 'isExecutable')));

/** For a client that gathers a deployment's files. Whatever is wrong with the model is left for the server to say. */
export const resourcesNamedIn = (xml: string): string[] =>
  executableIn(parseXml(xml, new Findings())?.definitions).flatMap(namesIn).filter(isResourceName);

/** The text of each file that the process names, by that name. */
export async function readResources(
  process: XmlElement,
  find: FindResource,
  findings: Findings,
): Promise<Map<string, string>> {
  const resources = new Map<string, string>();
  for (const name of namesIn(process)) {
    const found = isResourceName(name) ? await find(name) : undefined;
    // Many models are run with forms that live in another application. Their tasks get a warning.
    if (found === undefined && name !== attribute(process, DOSSIER_SCHEMA)) continue;
    const text = isResourceName(name) ? decoded(name, found) : badName(name);
    if (typeof text === 'string') resources.set(name, text);
    else findings.error(attribute(process, 'id') ?? null, text);
  }
  return resources;
}

function decoded(name: string, found: Uint8Array | Failure | undefined): string | Failure {
  if (found === undefined) return missing(name);
  if ('code' in found) return { ...found, message: `${name}: ${found.message}` };
  try {
    return decodeText(found);
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { code: 'FILE_UNREADABLE', message: `${name} is not text in UTF-8.`, fix: 'Save it as UTF-8.' };
  }
}

const missing = (name: string): Failure => ({
  code: 'RESOURCE_MISSING',
  message: `The model names the file ${name}, which is not with it.`,
  fix: 'The path is relative to the model. Over HTTP, send both files in one multipart request.',
});

const badName = (name: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `"${name.slice(0, 255)}" cannot name a file of the model.`,
  fix: 'Name a .json file by its path from the model, with forward slashes. No address is ever fetched.',
});
