import { posix } from 'node:path';
import { type Finding, type FindResource, RESOURCE_FILE } from '../engine/index.js';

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
      const found = exact.length > 0 || model.includes('/') ? exact : at(posix.basename(name));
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
        fix: 'Name it in the model, as in caseline:dossierSchema, and deploy the two together.',
      }));
  }
}

const sentTwice = {
  code: 'RESOURCE_SENT_TWICE',
  message: 'The deployment has several files of this name.',
  fix: 'Send each file with its folder in its name, as "caseline deploy" does.',
};
