import { expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt, taskPath } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startEmbedded } from '../support/embedded.js';
import { failing } from '../support/scripted-handlers.js';

test("an operator's day at the command line", { timeout: 240_000 }, async ({ onTestFinished }) => {
  const { api, stop } = await startEmbedded({ tasks: { pay: ({ dossier }) => (dossier.iban ? {} : failing()) } });
  onTestFinished(stop);
  await api.deploy(model('claim').parallel('fork').userTask('review').from('fork').receiveTask('photo'));
  await api.deploy(model('payment').serviceTask('pay').end());
  const env = { CASELINE_URL: api.url, CASELINE_ADMIN_TOKEN: api.token };
  const { stdout: token } = await runCli(['key', 'create', 'operator', '--roles', 'operator'], env);
  const run = (...args: string[]) => runCli(args, { CASELINE_URL: api.url, CASELINE_TOKEN: token });
  async function caseline(...args: string[]) {
    const { code, output } = await run(...args);
    expect(code, output).toBe(0);
    return output;
  }

  // A case that a person holds
  const claim = await api.run('claim');
  await api.post(taskPath(claim, 'review', 'start'));
  const { parked } = await api.message(claim, 'photo');
  expect(await caseline('case', 'show', claim.id)).toMatch(
    /Lock +held for review by admin since.*Parked.*CASE_LOCKED/s,
  );
  expect(await caseline('case', 'discard', claim.id, parked[0].id)).not.toContain('Parked');
  expect(await caseline('case', 'unlock', claim.id)).toContain('review is open');
  await caseline('task', 'reopen', taskAt(claim, 'review').id);
  expect(await caseline('case', 'pause', claim.id)).toContain('paused by operator');
  await caseline('case', 'resume', claim.id);
  expect(await caseline('case', 'cancel', claim.id)).toContain('is cancelled');
  expect(await caseline('case', 'history', claim.id)).toContain('{"type":"CaseCancelled","actor":"operator"}');

  // Payments that fail
  const [supplied, edited] = [await api.run('payment'), await api.run('payment')];
  const incidents = async (...flags: string[]) =>
    (await caseline('incident', 'list', '--type', 'payment', ...flags)).trim().split('\n');
  const listed = (await incidents('--json')).map((line) => JSON.parse(line));
  expect(listed).toMatchObject([{ caseId: supplied.id, fix: expect.any(String) }, { caseId: edited.id }]);
  expect((await incidents()).map((line) => line.split(/ {2,}/))).toEqual([
    ['ID', 'CASE ID', 'ELEMENT ID', 'CODE', 'MESSAGE'],
    ...listed.map(({ id, caseId, code, message }) => [id, caseId, 'pay', code, message]),
  ]);
  expect(await caseline('task', 'supply', taskAt(supplied, 'pay').id, '{"paid":true}')).toContain('is completed');
  await caseline('case', 'edit', edited.id, '{"iban":"NL00"}');
  expect(await caseline('task-type', 'pause', 'pay')).toBe('"pay" is paused.\n');
  expect(await caseline('incident', 'retry', '--all', '--element-id', 'pay')).toContain('1/1 completed');
  expect(await caseline('task-type', 'resume', 'pay')).toBe('"pay" is resumed.\n');
  await api.completed(edited.id);

  // A new version
  await api.deploy(model('lease').userTask('a').userTask('b'));
  const [lease] = [await api.run('lease'), await api.run('lease')];
  await api.deploy(model('lease').userTask('c').userTask('b'));
  expect(await run('case', 'migrate', lease.id)).toMatchObject({
    code: 1,
    output: expect.stringMatching(/"a".*map it/),
  });
  expect(await caseline('case', 'migrate', lease.id, '--map', 'a=c', '--dry-run')).toMatch(/kept +task +c/);
  expect(await caseline('case-type', 'migrate', 'lease', '--map', 'a=c')).toContain('2/2 completed');

  // What goes wrong is said, with a failing exit code
  const refused = (output: RegExp) => ({ code: 1, output: expect.stringMatching(output) });
  expect(await run('case', 'edit', edited.id, '{iban:1}')).toMatchObject(refused(/not JSON/));
  expect(await run('case', 'cancel', edited.id)).toMatchObject(refused(/is completed/));
  expect(await run('key', 'list')).toMatchObject(refused(/needs the right "audit"/));
  expect(await run('batch', 'start', 'cancel-cases', '--ids', edited.id)).toMatchObject(refused(/1 refused/));
});
