import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readJournal } from '../../cli/journal-file.js';
import { newId } from '../../store/ids.js';
import { blindSpots, checks } from '../../store/verify/checks.js';
import { slices } from '../../store/verify/slices.js';
import { model } from '../engine/model-builder.js';
import { Cli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { ByHand } from './by-hand.js';
import { openSites } from './sites.js';

const sites = await openSites();
afterAll(sites.remove);
const world = await ByHand.open(await sites.setUp('caseline'));
await world.deploy(model('form').userTask('fill').end());
const caseId = await world.start('form');
await world.settle();
await sites.close();

function runVerify(...args: string[]) {
  const env = { CASELINE_RELAY: 'embedded', CASELINE_DATA_DIR: sites.dataDir };
  return new Cli(['verify', '--project', temporaryFolder(), ...args], env, ['--liftoff-only']).ended();
}

const journalOf = (...lines: object[]) =>
  join(temporaryFolder({ journal: lines.map((line) => JSON.stringify(line)).join('\n') }), 'journal');

test('it passes a sound namespace, and says what it has not checked', async () => {
  const { code, stdout } = await runVerify();

  expect(stdout).toMatch(/^Namespace "caseline" has passed.\n(ok .*\n){8}(Not checked: .*\n){2}$/);
  expect(code).toBe(0);
});

test('it fails for a line of the journal that the database has forgotten', async () => {
  const forgotten = newId();
  const journal = journalOf({ kind: 'start', caseId }, { kind: 'start', caseId: forgotten });

  const { code, stdout } = await runVerify('--at-rest', '--json', '--acknowledged', journal);

  const { checks, ...verdict } = JSON.parse(stdout);
  expect(verdict).toEqual({ namespace: 'caseline', ok: false, unchecked: [] });
  expect(checks[0]).toMatchObject({ name: 'nothing-lost', checked: 2, examples: [{ caseId: forgotten }] });
  expect(code).toBe(1);
});

test('a line that is no acknowledgement is not passed over', async () => {
  const journal = journalOf({ kind: 'start', caseId }, { kind: 'cancel', caseId });

  await expect(slices(readJournal(journal), 10).next()).rejects.toThrow(/^Line 2 of \S+ is no acknowledgement/);
});

test.each(Object.keys({ ...checks, ...blindSpots }))('docs/reference/recovery.md has a line for "%s"', (name) => {
  expect(readFileSync('docs/reference/recovery.md', 'utf8')).toContain(`| \`${name}\``);
});
