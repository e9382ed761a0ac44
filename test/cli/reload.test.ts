import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt, waiting } from '../support/api.js';
import { preparedDataFolder, startDev } from '../support/dev.js';
import { temporaryFolder } from '../support/folders.js';
import { until } from '../support/until.js';

const handlerOf = (fee: number) => `export const charge = () => ({ fee: ${fee} });`;

test('it follows changes to code and models, outlives slips in both, and dies whole', async () => {
  // Given a project in plain ES modules, which Node would never read twice, and a case that waits
  const folder = temporaryFolder({
    'package.json': '{"type":"module"}',
    'caseline.config.js': `import { charge } from './src/charge.js';
      export default { models: ['models'], tasks: { charge } };`,
    'src/charge.js': handlerOf(1),
    'models/order.bpmn': model('order').userTask('review').serviceTask('charge').end().xml(),
    'caseline.generated.ts': '',
  });
  const env = await preparedDataFolder();
  const dev = await startDev(folder, env, []);
  const { api } = dev;
  const order = await api.run('order');
  async function save(name: string, text: string, outcome: RegExp): Promise<string> {
    const from = dev.output.length;
    writeFileSync(join(folder, name), text);
    return until(
      () => dev.output.slice(from),
      (output) => outcome.test(output),
    );
  }

  // When a module that the config imports changes, then the same case goes on at the same address, with the new code
  await save('src/charge.js', handlerOf(2), /Reloaded at/);
  const ended = await api.post(`/v1/tasks/${taskAt(order, 'review').id}/complete`, {}, waiting);
  expect(ended).toMatchObject({ status: 'completed', dossier: { fee: 2 } });

  // When a model changes, then it is deployed with no restart, and the types follow
  const changed = model('order').serviceTask('charge').userTask('ship').end().xml();
  expect(await save('models/order.bpmn', changed, /Renewed/)).toMatch(/order, version 2\nRenewed \S+\n$/);
  expect(readFileSync(join(folder, 'caseline.generated.ts'), 'utf8')).toContain('"ship"');

  // When either has a slip, then what ran before goes on
  await save('models/order.bpmn', changed.slice(0, -30), /Nothing was deployed/);
  expect(await save('src/charge.js', 'export const charge = (', /goes on running/)).toMatch(/cannot be loaded/);
  expect(await api.run('order')).toMatchObject({ version: 2, dossier: { fee: 2 } });
  await save('src/charge.js', handlerOf(3), /Reloaded at/);
  expect(await api.run('order')).toMatchObject({ version: 2, dossier: { fee: 3 } });

  // When a file is missing that the code has come to import, then saving it is enough, and so is changing it
  const fromTable = `import fees from './fees.json' with { type: 'json' };
    import { writeSync } from 'node:fs';
    export function charge() {
      if (fees.fee > 0) return fees;
      writeSync(1, 'Looping');
      for (;;);
    }`;
  await save('src/charge.js', fromTable, /goes on running/);
  await save('src/fees.json', '{"fee":0}', /Reloaded at/);

  // When a handler never gives the process back, then the mended code takes its place all the same
  void api.post('/v1/cases', { type: 'order' }).catch(() => {});
  await until(
    () => dev.output,
    (output) => output.includes('Looping'),
  );
  expect(await save('src/fees.json', '{"fee":4}', /Reloaded at/)).toMatch(/does not answer/);
  expect(await api.run('order')).toMatchObject({ dossier: { fee: 4 } });

  // When it is killed outright, then nothing is left that serves
  await dev.stop('SIGKILL');
  await expect(fetch(`${api.url}/healthz`)).rejects.toThrow();
});
