import { decodeXml, UnreadableFile } from './decode-xml.js';
import type { Finding } from './findings.js';
import type { Model } from './model.js';
import { readModels } from './read-models.js';

export interface ModelFile {
  /** Its text, which is what to store. */
  xml: string;
  models: Model[];
  errors: Finding[];
  warnings: Finding[];
}

/** Reads a BPMN file as a user saved it. Bad input never makes it throw. */
export async function readModelFile(bytes: Uint8Array): Promise<ModelFile> {
  try {
    // XML itself reads every line ending as a newline, so a checkout on Windows is no new version.
    const xml = decodeXml(bytes).replace(/\r\n?/g, '\n');
    return { xml, ...(await readModels(xml)) };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const finding = { elementId: null, code: 'FILE_UNREADABLE', message: error.message, fix: 'Save it as UTF-8.' };
    return { xml: '', models: [], errors: [finding], warnings: [] };
  }
}
