// Compiles the source into dist/, and puts the files that it reads at run time (SQL, Avro, configs) beside it.
import { execSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';

const { include: folders } = JSON.parse(readFileSync('tsconfig.json', 'utf8'));

rmSync('dist', { recursive: true, force: true });
execSync('tsc', { stdio: 'inherit' });
for (const folder of folders) {
  cpSync(folder, `dist/${folder}`, { recursive: true, filter: (path) => !path.endsWith('.ts') });
}
