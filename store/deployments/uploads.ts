import { posix } from 'node:path';
import {
  decodeText,
  decodeXml,
  type Finding,
  type FindResource,
  isFormCalled,
  RESOURCE_FILE,
  UnreadableFile,
} from '../../engine/index.js';

export interface Upload {
  name: string;
  bytes: Uint8Array;
}

export type FileFinding = Finding & { file: string };

/** The files of one deployment: models, and the resources that they name. */
export class Uploads {
  readonly models: Upload[];
  readonly #resources: Upload[];
  readonly #used = new Set<Upload>();

  constructor(uploads: Upload[]) {
    const models = uploads.filter(({ name }) => !RESOURCE_FILE.test(name));
    // With no model among them, each gets the error that it is none.
    this.models = models.length > 0 ? models : uploads;
    this.#resources = uploads.filter(({ name }) => RESOURCE_FILE.test(name));
  }

  /** Finds by the path from the model. Browsers and curl send no folders, and then the last part of the name counts. */
  beside(model: string): FindResource {
    const at = (path: string) => this.#resources.filter(({ name }) => posix.normalize(name) === path);
    return async (name) => {
      const exact = at(posix.join(posix.dirname(model), name));
      const named = exact.length > 0 || model.includes('/') ? exact : at(posix.basename(name));
      const found = named.length > 0 ? named : this.#resources.filter((each) => isFormCalled(name, each));
      for (const each of found) this.#used.add(each);
      return found.length > 1 ? sentTwice : found[0]?.bytes;
    };
  }

  /** A warning for each resource that no model has asked for. */
  unused(): FileFinding[] {
    return this.#resources
      .filter((upload) => !this.#used.has(upload))
      .map(({ name }) => ({
        file: name,
        elementId: null,
        code: 'RESOURCE_UNUSED',
        message: 'No process in this deployment names the file, so it was left out.',
        fix: "Name it in the model, as its schema or a task's form, and deploy the two together.",
      }));
  }
}

/** As text, an XML file must no longer declare the encoding that its bytes had. */
export const declaredAsUtf8 = (xml: string): string =>
  xml.replace(/^(\s*<\?xml[^>]*\bencoding\s*=\s*["'])[^"']*/, '$1UTF-8');

/** Leaves out what cannot be decoded. */
export function textsOf(uploads: Upload[]): { name: string; text: string }[] {
  return uploads.flatMap(({ name, bytes }) => {
    try {
      return { name, text: RESOURCE_FILE.test(name) ? decodeText(bytes) : declaredAsUtf8(decodeXml(bytes)) };
    } catch (error) {
      if (error instanceof UnreadableFile) return [];
      throw error;
    }
  });
}

const sentTwice = {
  code: 'RESOURCE_SENT_TWICE',
  message: 'The deployment has several files of this name.',
  fix: 'Send each file with its folder in its name, as "caseline deploy" does.',
};
