import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const configFileIn = (folder: string): string | undefined =>
  ['caseline.config.ts', 'caseline.config.js'].map((name) => join(folder, name)).find(existsSync);

export const typesFileIn = (folder: string): string => join(folder, 'caseline.generated.ts');
