import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** Where Caseline is installed. From the source, as tests run it, that is the checkout. */
export const packageFolder = dirname(createRequire(import.meta.url).resolve('caseline/package.json'));
