// Lets `npm start` and `npm test` work in a fresh clone: installs if need be, and builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');

if (!installed) execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
execSync('npm run --silent build', { stdio: 'inherit' });
