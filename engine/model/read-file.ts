import { decodeXml, UnreadableFile } from './decode-xml.js';
import { type Contents, readModels } from './read-models.js';
import type { FindResource } from './resources.js';

export interface ModelFile extends Contents {
  /** Its text, which is what to store. */
  xml: string;
}

/** Reads a BPMN or DMN file as a user saved it. Bad input never makes it throw. */
export async function readModelFile(bytes: Uint8Array, findResource: FindResource): Promise<ModelFile> {
  try {
    const xml = decodeXml(bytes);
    return { xml, ...(await readModels(xml, findResource)) };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const finding = { elementId: null, code: 'FILE_UNREADABLE', message: error.message, fix: 'Save it as UTF-8.' };
    return { xml: '', models: [], decisions: [], errors: [finding], warnings: [] };
  }
}
