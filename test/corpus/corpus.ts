import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Other people's models and recordings of Camunda 7. They are kept outside the repository. */
const CORPUS = process.env.CORPUS_DIR ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

export const hasCorpus = existsSync(CORPUS);

export const inCorpus = (path: string): string => join(CORPUS, path);
