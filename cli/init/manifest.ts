import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isObject } from '../../engine/json-values.js';
import { packageFolder } from '../package-folder.js';
import { UsageError } from '../usage-error.js';

type Names = Record<string, string>;

interface Manifest {
  scripts?: Names;
  dependencies?: Names;
  devDependencies?: Names;
}

const scripts = { dev: 'caseline dev', types: 'caseline types', test: 'caseline types --check && tsc && vitest run' };
const tools = ['@types/node', 'typescript', 'vitest'];

/** Adds what the project needs to its package.json, and keeps all that is there. Nothing is written until the result is called. */
export function addToManifest(folder: string): () => void {
  const manifest = manifestIn(folder) ?? { private: true, type: 'module' };
  const { dependencies = {}, devDependencies = {}, scripts: own = {} } = manifest as Manifest;
  const lacks = (name: string) => !(name in dependencies || name in devDependencies);
  const tested = manifestIn(packageFolder)?.devDependencies ?? {};
  // This is what "npm init" writes.
  const kept = Object.entries(own).filter(([, script]) => !script.includes('no test specified'));
  const whole = {
    ...manifest,
    scripts: { ...scripts, ...Object.fromEntries(kept) },
    dependencies: { ...dependencies, ...(lacks('caseline') && { caseline: sourceOfCaseline(folder) }) },
    devDependencies: {
      ...devDependencies,
      ...Object.fromEntries(tools.filter(lacks).map((name) => [name, tested[name]])),
    },
  };
  return () => writeFileSync(join(folder, 'package.json'), `${JSON.stringify(whole, null, 2)}\n`);
}

/** Wherever the running copy came from: a tarball, a git URL, a registry, or else its own folder. */
function sourceOfCaseline(folder: string): string {
  const installer = resolve(packageFolder, '../..');
  const manifest = basename(dirname(packageFolder)) === 'node_modules' ? manifestIn(installer) : undefined;
  const source = manifest?.dependencies?.caseline ?? manifest?.devDependencies?.caseline ?? `file:${packageFolder}`;
  if (!source.startsWith('file:')) return source;
  return `file:${relative(folder, resolve(installer, source.slice('file:'.length))).replaceAll(sep, '/')}`;
}

function manifestIn(folder: string): Manifest | undefined {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return undefined;
  try {
    const manifest = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    if (!isObject(manifest)) throw new Error('It holds no object');
    return manifest;
  } catch (error) {
    throw new UsageError(`${file} cannot be read: ${(error as Error).message}. Mend it, or name another folder.`);
  }
}
