import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Verdict } from '../../cli/check/check-models.js';
import { testProject } from '../../sdk/testing/index.js';
import { runForJson, type ScenarioResult } from '../testing/json-lines.js';
import { hasCorpus, inCorpus } from './corpus.js';

/** Walks in which Camunda 7 does what Caseline does not copy. */
const DEPARTURES = [
  // It runs both a subprocess's own compensation handler and those inside it.
  'ProcessInstanceModificationTest.testCompensationRemovalOnCancellation.bpmn.2.json',
  'ProcessInstanceModificationTest.testNoCompensationCreatedOnCancellation.bpmn.1.json',
  // It starts a conditional event subprocess twice at the start.
  'g001.bpmn.2.json',
  // A boundary timer outlives its completed, compensable subprocess.
  'g267.bpmn.2.json',
  'g493.bpmn.2.json',
  // Inclusive joins in a loop wait for ever.
  'g271.bpmn.1.json',
];

/** Camunda 7 refuses these. */
const MEANINGFUL_HERE = [
  'EscalationEventParseInvalidProcessTest.multipleEscalationBoundaryEventsWithAndWithoutEscalationCode.bpmn20.xml',
  'EscalationEventParseInvalidProcessTest.multipleEscalationEventSubprocessWithAndWithoutEscalationCode.bpmn20.xml',
  'InputOutputTest.testMIOutputMappingDisallowed.bpmn20.xml',
  'InvalidProcessWithDuplicateSignalNames.bpmn20.xml',
];

const check = async (folder: string) => (await runForJson<Verdict>(['check', inCorpus(folder)])).lines;
const namesOf = (lines: { file: string }[]) => lines.map(({ file }) => basename(file)).sort();

describe.skipIf(!hasCorpus).concurrent('the corpus', { timeout: 180_000 }, () => {
  test('every walk goes as it did on Camunda 7, except for the departures', async () => {
    const { lines } = await runForJson<ScenarioResult>(['test', inCorpus('traces')]);

    expect(lines.length).toBeGreaterThanOrEqual(1415);
    expect(namesOf(lines.filter(({ ok }) => !ok))).toEqual(DEPARTURES.toSorted());
  });

  test('every production model passes the check', async () => {
    const verdicts = await check('production');

    expect(verdicts.length).toBeGreaterThanOrEqual(458);
    expect(verdicts.flatMap(({ errors }) => errors)).toEqual([]);
  });

  test('what Camunda 7 refuses is refused at an element, unless it has a meaning here', async () => {
    const verdicts = await check('traces/invalid');

    const isPlaced = ({ elementId }: Verdict['errors'][number]) => elementId;
    expect(namesOf(verdicts.filter(({ ok }) => ok))).toEqual(MEANINGFUL_HERE);
    expect(verdicts.filter(({ ok, errors }) => !ok && !errors.some(isPlaced))).toEqual([]);
  });

  test('every file from other tools gets a verdict, and those that pass can be started', async () => {
    const verdicts = await check('interchange');

    expect(verdicts.length).toBeGreaterThanOrEqual(489);
    expect(verdicts.flatMap(({ errors }) => errors).filter(({ code }) => code === 'INTERNAL_ERROR')).toEqual([]);
    const passed = verdicts.filter(({ ok }) => ok);
    expect(passed).not.toEqual([]);
    for (const { file } of passed) {
      const project = await testProject({ models: [file] });
      // A subscription without its key is an incident.
      const keys = { documentReferenceId: 'd', fraudSuspectedId: 'f' };
      for (const { process } of project.coverage()) await project.start(process, keys);
      expect(
        project.coverage().filter(({ ratio }) => ratio === 0),
        file,
      ).toEqual([]);
    }
  });
});
