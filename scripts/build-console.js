// Builds the console into dist/console. That takes longer than all else, so it is skipped while its sources are unchanged.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

const folder = 'dist/console';
const stamp = join(folder, 'sources.sha256');

const filesIn = (path) =>
  readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

export async function buildConsole() {
  const sources = [
    ...['console', 'modeller', 'sdk/client'].flatMap(filesIn),
    'package-lock.json',
    'scripts/build-console.js',
  ];
  const digest = sources
    .reduce((hash, file) => hash.update(file).update(readFileSync(file)), createHash('sha256'))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  // Else React's slow build for development would get in, wherever this is set otherwise.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    configFile: false,
    root: 'console',
    base: './',
    logLevel: 'warn',
    resolve: { alias: { 'caseline/client': resolve('sdk/client/index.ts') } },
    build: {
      outDir: resolve(folder),
      emptyOutDir: true,
      license: { fileName: 'LICENSES.md' },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      // "use client" means nothing without a server that renders.
      rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
    },
  });
  for (const file of filesIn(join(folder, 'assets')).filter((name) => /\.(js|css)$/.test(name))) {
    writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
  }
  writeFileSync(stamp, digest);
}
