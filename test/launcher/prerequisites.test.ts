import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { missingPrerequisites, startStack } from '../../cli/stack/index.js';
import { jarsFolder } from '../../cli/stack/jars.js';
import { fakeMachine, temporaryFolder } from './fake-machine.js';

const java = (version: string) => ({ java: `echo 'openjdk version "${version}"' >&2` });
const postgres = (version: string) => ({
  postgres: `echo 'postgres (PostgreSQL) ${version}'`,
  initdb: '',
  pg_isready: '',
});
const maven = { mvn: 'echo Apache Maven' };

test('a machine with everything lacks nothing', async () => {
  fakeMachine({ ...java('21.0.4'), ...maven, ...postgres('18.1') });
  expect(await missingPrerequisites()).toEqual([]);
});

test('each missing program is named, with the way to install it', async () => {
  fakeMachine({});
  expect(await missingPrerequisites()).toEqual([
    expect.stringMatching(/^Java 17 or newer .*apt-get install .*brew install/),
    expect.stringMatching(/^Maven .*apt-get install maven/),
    expect.stringMatching(/^PostgreSQL 15 or newer .*CASELINE_PG_BIN .* holds no server.*apt-get install postgresql/),
  ]);
});

test('a program that is too old is named with its version', async () => {
  fakeMachine({ ...java('1.8.0_412'), ...maven, ...postgres('13.16') });
  expect(await missingPrerequisites()).toEqual([
    expect.stringMatching(/^Java .* is version 8\./),
    expect.stringMatching(/^PostgreSQL .* is version 13\./),
  ]);
});

test('a program that is there but broken is told from one that is missing', async () => {
  fakeMachine({ java: 'exit 1', ...maven, ...postgres('15.8') });
  expect(await missingPrerequisites()).toEqual([expect.stringMatching(/^Java .*java does not run/)]);
});

test('Maven is not needed once the jars are cached', async () => {
  fakeMachine({ ...java('17.0.2'), ...postgres('15.8') });
  mkdirSync(jarsFolder());
  expect(await missingPrerequisites()).toEqual([]);
});

test('starting the stack says what is missing', async () => {
  fakeMachine({ ...maven, ...postgres('15.8') });
  await expect(startStack({ dataDir: temporaryFolder() })).rejects.toThrow(/^Java 17 or newer is needed/);
});
