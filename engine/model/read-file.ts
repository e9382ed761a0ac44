import { decodeXml, UnreadableFile } from './decode-xml.js';
import type { Finding } from './findings.js';
import type { Model } from './model.js';
import { readModels } from './read-models.js';
import type { FindResource } from './resources.js';

export interface ModelFile {
  /** Its text, which is what to store. */
  xml: string;
  models: Model[];
  errors: Finding[];
  warnings: Finding[];
}

/** Reads a BPMN file as a user saved it. Bad input never makes it throw. */
export async function readModelFile(bytes: Uint8Array, findResource: FindResource): Promise<ModelFile> {
  try {
    const xml = decodeXml(bytes);
    return { xml, ...(await readModels(xml, findResource)) };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const finding = { elementId: null, code: 'FILE_UNREADABLE', message: error.message, fix: 'Save it as UTF-8.' };
    return { xml: '', models: [], errors: [finding], warnings: [] };
  }
}
