// npx jiti test/released/store-release.ts, once for each release: keeps a data folder for every later one to open.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { Api } from '../support/api.js';
import { Cli } from '../support/cli.js';
import { bringToEnd, configOf, firstHandlers, laterHandlers, leaveWaiting } from './stored-cases.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const folder = mkdtempSync(join(tmpdir(), 'caseline-'));
const [data, kept] = [join(folder, 'data'), join(folder, 'kept')];

async function running<Result>(handlers: string, work: (api: Api) => Promise<Result>): Promise<Result> {
  writeFileSync(join(folder, 'caseline.config.js'), configOf(handlers));
  const settings = { CASELINE_PORT: '0', CASELINE_DATA_DIR: data, CASELINE_TASK_ATTEMPTS: '1' };
  const cli = new Cli(['dev', '--no-watch', '--project', folder], settings);
  try {
    return await work(new Api(await cli.printed(/ready at (\S+)/), await cli.printed(/Token: (\S+)/)));
  } finally {
    await cli.stop();
  }
}

const stored = await running(firstHandlers, async (api) => {
  const ids = await leaveWaiting(api);
  const histories = {};
  for (const [type, id] of Object.entries(ids)) histories[type] = await api.steps(id);
  return { ids, histories, key: (await api.as('clerk')).token };
});
cpSync(data, join(kept, 'data'), { recursive: true });

// What this release makes of them is what every later one must.
const endings = await running(laterHandlers, (api) => bringToEnd(api, stored.ids));
writeFileSync(join(kept, 'expected.json'), JSON.stringify({ ...stored, endings }));
mkdirSync('test/released/stored', { recursive: true });
const archive = execFileSync('tar', ['-cf', '-', '-C', kept, '.'], { maxBuffer: 2 ** 30 });
// PostgreSQL keeps several copies of its catalogue, which only a wide window finds.
const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 9 };
writeFileSync(`test/released/stored/${version}.tar.br`, brotliCompressSync(archive, { params }));
rmSync(folder, { recursive: true });
console.log(endings);
