import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Failure } from '../../engine/index.js';

export interface FileKind {
  /** Of such files in a folder. */
  extension: string;
  maxBytes: number;
  fixForSize: string;
}

/** Reads no further than the limit, so neither a huge file nor an endless pipe holds it up. */
export async function readBytes(file: string, kind: FileKind): Promise<Buffer | Failure> {
  try {
    const bytes = await buffer(createReadStream(file, { end: kind.maxBytes }));
    if (bytes.length > kind.maxBytes) return tooLarge(kind);
    return bytes.length > 0 ? bytes : empty;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EISDIR') return emptyFolder(kind);
    return code === 'ENOENT' ? notFound : unreadable(message);
  }
}

const notFound: Failure = {
  code: 'FILE_NOT_FOUND',
  message: 'There is no such file or folder.',
  fix: 'Check the path.',
};

const empty: Failure = { code: 'FILE_EMPTY', message: 'The file is empty.', fix: 'Save it again, or remove it.' };

const emptyFolder = ({ extension }: FileKind): Failure => ({
  code: 'FILE_NOT_FOUND',
  message: `The folder has no ${extension} file.`,
  fix: 'Check the path, or name the files themselves.',
});

const unreadable = (cause: string): Failure => ({
  code: 'FILE_UNREADABLE',
  message: `It cannot be read: ${cause}.`,
  fix: 'Check its path and its permissions.',
});

const tooLarge = ({ maxBytes, fixForSize }: FileKind): Failure => ({
  code: 'DATA_TOO_LARGE',
  message: `The file is over the limit of ${maxBytes} bytes.`,
  fix: fixForSize,
});
