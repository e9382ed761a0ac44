// Builds dist/: the types, the files that the source reads at run time (SQL, Avro, configs), and the code.
// The code is bundled, because Node takes over a second to load it as a thousand small modules.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { build } from 'rolldown';
import { Visitor } from 'rolldown/utils';
import { buildConsole } from './build-console.js';
import { buildModellerPlugin } from './build-modeller-plugin.js';

const { include: folders } = JSON.parse(readFileSync('tsconfig.json', 'utf8'));
const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

const exported = Object.values(exports).flatMap((paths) => paths.default?.replace(/^\.\/dist\/|\.js$/g, '') ?? []);
// The benchmark of the engine loads it alone.
const entries = ['cli/main', 'cli/dev/runner', 'engine/index', ...exported];

/** Most of those modules are TypeBox's. Every other package stays outside, where its users can update it. */
const isBundled = (id) => id.startsWith('.') || isAbsolute(id) || /^typebox(\/|$)/.test(id);

/** Gives each module the URL that it would have unbundled, so that it finds the files beside its source. */
const keepModuleUrls = {
  name: 'keep-module-urls',
  transform(code, id) {
    if (!code.includes('import.meta.url')) return;
    const url = `new URL(${JSON.stringify(`<dist>/${relative('.', id)}`)}, import.meta.url).href`;
    return { code: code.replaceAll('import.meta.url', url), map: null };
  },
  renderChunk: (code, { fileName }) => ({
    code: code.replaceAll('<dist>/', '../'.repeat(fileName.split('/').length - 1)),
    map: null,
  }),
};

/**
 * Node 20 gives each `{ ...base, more }` a hidden class of its own, which takes thirty times as long as the copy and slows
 * down all code that meets the object. It does so only if `base` comes first, so an empty object is put before it.
 */
const shareHiddenClasses = {
  name: 'share-hidden-classes',
  renderChunk(code) {
    const starts = [];
    new Visitor({
      ObjectExpression({ properties: [first, second] }) {
        if (second && first.type === 'SpreadElement') starts.push(first.start);
      },
    }).visit(this.parse(code));
    const cuts = [0, ...starts.sort((a, b) => a - b)];
    return { code: cuts.map((from, index) => code.slice(from, cuts[index + 1])).join('...{}, '), map: null };
  },
};

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name !== 'console') rmSync(`dist/${name}`, { recursive: true });
execSync('tsc --emitDeclarationOnly', { stdio: 'inherit' });
// Only the declarations that the exported types lead to are for users.
const typeEntries = exported.map((entry) => `dist/${entry}.d.ts`).join(' ');
const listed = execSync(`tsc --ignoreConfig --listFilesOnly --module nodenext ${typeEntries}`, { encoding: 'utf8' });
const needed = new Set(listed.split(/\r?\n/).map((path) => resolve(path)));
for (const name of readdirSync('dist', { recursive: true })) {
  if (name.endsWith('.d.ts') && !needed.has(resolve('dist', name))) rmSync(`dist/${name}`);
}
for (const folder of folders) {
  cpSync(folder, `dist/${folder}`, { recursive: true, filter: (path) => !path.endsWith('.ts') });
}
await build({
  input: Object.fromEntries(entries.map((entry) => [entry, `${entry}.ts`])),
  platform: 'node',
  external: (id) => !isBundled(id),
  plugins: [keepModuleUrls, shareHiddenClasses],
  // Even its least minifying would take those empty objects out again.
  output: { dir: 'dist', chunkFileNames: 'chunks/[name].js', keepNames: true, sourcemap: true, minify: false },
});
cpSync('node_modules/typebox/license', 'dist/chunks/typebox.LICENSE');
buildModellerPlugin();
await buildConsole();
