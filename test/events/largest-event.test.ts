import { expect, test } from 'vitest';
import { METADATA_LIMITS } from '../../engine/index.js';
import { contracts } from '../../schemas/contracts.js';
import { caseEventOf } from '../../store/events/case-events.js';
import { newId } from '../../store/ids.js';

test('the largest metadata and a full entry of the longest steps fit in one outbox row', () => {
  const text = '😀'.repeat(255);
  const ids = { taskId: newId(), incidentId: newId(), commandId: newId() };
  const texts = { actor: text, elementId: text, assignee: text, code: text, workedBy: text };
  const step = { type: 'IncidentResolved', visit: 2 ** 30, startedAt: 2 ** 42, workedMs: 2 ** 42, ...ids, ...texts };
  const metadata = { title: 'x'.repeat(METADATA_LIMITS.bytes) };
  const row = { id: newId(), type: text, version: 1, businessKey: text, metadata, createdAt: new Date() };
  const store = {
    models: { elementOf: () => ({ type: 'intermediateCatchEvent', name: '€'.repeat(1000) }) },
    codec: { encode: (_, event) => contracts['case-event'].type.toBuffer(event) },
    topology: { caseEvents: { name: 'case-events' } },
  };

  const entry = { row, sequence: 1, at: new Date(), status: 'active', steps: Array(100).fill(step) };
  const { payload } = caseEventOf(store, entry, { epoch: 1, republished: false });

  expect(payload.length).toBeGreaterThan(700 * 1024);
  expect(payload.length).toBeLessThan(890 * 1024);
});
