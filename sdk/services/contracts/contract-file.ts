import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { UnreadableFile } from '../../../engine/index.js';
import { UnusableContract } from './contract.js';

const largestMiB = 32;

export function readContractFile(file: string, decode: (bytes: Uint8Array) => string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UnusableContract(`there is no file ${file}.`);
  if (stats.size > largestMiB * 2 ** 20) {
    throw new UnusableContract(`${basename(file)} is over ${largestMiB} MiB. Cut it down to the operations in use.`);
  }
  try {
    return decode(readFileSync(file));
  } catch (cause) {
    if (!(cause instanceof UnreadableFile)) throw cause;
    throw new UnusableContract(`${basename(file)} has bytes that are not text in its encoding. Save it as UTF-8.`, {
      cause,
    });
  }
}

/** The file that another refers to. An address is refused, so that reading a contract never reaches the network. */
export function fileNamedIn(file: string, location: string): string {
  if (/^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(location)) {
    throw new UnusableContract(
      `${basename(file)} refers to ${location}, and no address is ever fetched. Save that file beside it, and refer to it by its path.`,
    );
  }
  return resolve(dirname(file), location);
}
