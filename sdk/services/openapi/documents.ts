import { basename } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { parse } from 'yaml';
import { decodeText } from '../../../engine/index.js';
import type { Json, Variables } from '../../../engine/json.js';
import { isObject, keyInPointer, ownValue } from '../../../engine/json-values.js';
import { UnusableContract } from '../contracts/contract.js';
import { fileNamedIn, readContractFile } from '../contracts/contract-file.js';

/** A part of a document, with the file that its refs start from. */
export interface Located<Value = Variables> {
  file: string;
  value: Value;
}

/** The files of one contract, each read when a `$ref` first leads to it. */
export class Documents {
  readonly #parsed = new Map<string, Json>();

  get files(): string[] {
    return [...this.#parsed.keys()];
  }

  root(file: string, text?: string): Json {
    if (!this.#parsed.has(file)) this.#parsed.set(file, parsed(file, text ?? readContractFile(file, decodeText)));
    return this.#parsed.get(file) ?? null;
  }

  /** `steps` is the way from the root of the file. */
  target(from: string, ref: string): Located<Json> & { steps: string[] } {
    const [location = '', pointer = ''] = ref.split('#');
    const file = location ? fileNamedIn(from, unescapeUrl(location)) : from;
    const [anchor, ...steps] = unescapeUrl(pointer).split('/').map(keyInPointer);
    let value = anchor ? undefined : this.root(file);
    for (const step of steps) value = Array.isArray(value) ? value[Number(step)] : ownValue(fieldsOf(value), step);
    if (value === undefined) throw new UnusableContract(`the $ref "${ref}" in ${basename(from)} leads to nothing.`);
    return { file, value, steps };
  }

  /** An object, or the one that it refers to. */
  follow(file: string, given: Json | undefined): Located {
    const { $ref, ...own } = fieldsOf(given);
    if (typeof $ref !== 'string') return { file, value: own };
    const target = this.target(file, $ref);
    const found = this.follow(target.file, target.value);
    return { file: found.file, value: { ...found.value, ...own } };
  }
}

export const fieldsOf = (value: Json | undefined): Variables => (isObject(value) ? value : {});

export const itemsOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

function parsed(file: string, text: string): Json {
  const isJson = /\.json$/i.test(file);
  try {
    // Published contracts do repeat keys, and the search for those grows with the square of a map's size.
    return isJson
      ? JSON.parse(text)
      : parse(text, { merge: true, uniqueKeys: false, maxAliasCount: 10_000, logLevel: 'error' });
  } catch (cause) {
    const [reason] = (cause as Error).message.split(/:?\n/);
    throw new UnusableContract(`${basename(file)} is not ${isJson ? 'JSON' : 'YAML'}: ${reason}.`, { cause });
  }
}
