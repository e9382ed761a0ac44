import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { runForJson, type ScenarioResult } from '../testing/json-lines.js';
import { bpmn, cycleBoundary, errorBoundary, path, START, service, user } from '../testing/projects.js';

const run = (args: string[], env?: object) => runForJson<ScenarioResult>(['test', ...args], env);
const scenario = (steps: object[], rest = {}) => JSON.stringify({ models: ['order.bpmn'], steps, ...rest });

const start = { start: 'order' };
const order = bpmn(
  'order',
  path(START, service('charge'), '<receiveTask id="wait" messageRef="funded"/>', '<endEvent id="done"/>'),
  path(errorBoundary('declined', 'charge', 'DECLINED'), user('phone')),
  path(cycleBoundary('remind', 'phone', 'R/PT1S'), user('write')),
);
const paid = [
  start,
  { complete: 'charge' },
  { message: 'funded', payload: { sum: 5 }, expect: { dossier: { sum: 5 } } },
];
const declined = [start, { throwError: 'charge', code: 'DECLINED', expect: { open: ['phone'] } }];

test('one bad scenario gets its cause, and does not stop the others', async () => {
  const bad: Record<string, [content: string | Buffer, message: string]> = {
    comma: ['{\n"models": [],\n}', 'at line 3'],
    count: [scenario([{ ...start, expect: { passed: { start: '1' } } }]), 'passed.start must be integer. docs'],
    empty: ['', 'The file is empty.'],
    endless: [scenario([...declined, { advance: 'P1Y' }]), 'Step 3 (advance P1Y): The case does not come to rest'],
    key: [scenario([{ ...start, expcet: {} }]), 'scenario.steps.0 may not have "expcet"'],
    list: ['[]', 'scenario must be object'],
    missing: [scenario([start], { models: ['gone.bpmn'] }), 'gone.bpmn'],
    refused: [scenario([start], { models: ['broken.bpmn'] }), 'broken.bpmn: '],
    stray: [scenario([start, { advance: 'P1D', dossier: {} }]), '"dossier" does not go with "advance". Remove it.'],
    two: [scenario([start, { complete: 'charge', advance: 'P1D' }]), 'Give it a step of its own.'],
    unstarted: [scenario([{ complete: 'charge' }]), 'The first step must start the case'],
    wide: [Buffer.from(scenario(paid), 'utf16le'), 'Save it as UTF-8.'],
    wrong: [
      scenario([{ ...start, expect: { open: [] } }]),
      'Step 1 (start order): open: expected [], but it is ["charge"]',
    ],
  };
  const folder = temporaryFolder({
    ...Object.fromEntries(Object.entries(bad).map(([name, [content]]) => [`${name}.json`, content])),
    'order.bpmn': order,
    'broken.bpmn': bpmn('order', '<complexGateway id="vote"/>'),
    'z-with-bom.json': `\ufeff${scenario(paid, { now: '2026-03-01 09:00:00Z' })}`,
  });

  const { code, lines } = await run([folder]);

  expect(code).toBe(1);
  expect(lines).toEqual([
    ...Object.entries(bad).map(([name, [, message]]) => ({
      file: join(folder, `${name}.json`),
      ok: false,
      message: expect.stringContaining(message),
    })),
    { file: join(folder, 'z-with-bom.json'), ok: true },
  ]);
});

test('coverage adds up over the scenarios, and stays out of the JSON', async () => {
  const folder = temporaryFolder({
    'order.bpmn': order,
    'paid.json': scenario(paid),
    'declined.json': scenario(declined),
  });

  const { code, lines, output } = await run([folder, '--coverage']);

  expect([code, lines.length]).toEqual([0, 2]);
  expect(output).toContain('75%  order, never entered: remind, write\n');
});

test('a project gives its functions and time zone, and its handlers only when asked', async () => {
  const timer = '<timerEventDefinition><timeDate>${opening()}</timeDate></timerEventDefinition>';
  const waited = { advance: 'PT1H' };
  const folder = temporaryFolder({
    'order.bpmn': bpmn(
      'order',
      path(START, `<intermediateCatchEvent id="opens">${timer}</intermediateCatchEvent>`, service('charge')),
    ),
    'caseline.config.js': `export default {
      timeZone: 'Europe/Berlin',
      functions: { opening: () => '2026-01-05T11:00:00' },
      tasks: { charge() { console.log('Charging.'); return { paid: true }; } },
    };`,
    'handled.json': scenario([start, { ...waited, expect: { dossier: { paid: true } } }]),
    'open.json': scenario([start, { ...waited, expect: { open: ['charge'] } }]),
  });
  const passing = async (...flags: string[]) =>
    (await run([folder, '--project', folder, ...flags])).lines.flatMap(({ file, ok }) => (ok ? basename(file) : []));

  expect([await passing(), await passing('--handlers')]).toEqual([['open.json'], ['handled.json']]);
});

test("a scenario's text cannot steer the terminal", async () => {
  const folder = temporaryFolder({ 'order.bpmn': order, 'a.json': scenario([start, { complete: '\u001b[2J' }]) });

  const { output } = await runCli(['test', folder]);

  expect(output).toContain('No task is open at " [2J".');
  expect(output).toContain('1 scenario, 1 failed');
});
