import { expect, test } from 'vitest';
import { readSettings } from '../../cli/settings/settings.js';

test.each([
  [{ CASELINE_INBOX_RETENTION: '8' }, /CASELINE_INBOX_RETENTION must be longer than .* Raise it/],
  [{ CASELINE_INBOX_RETENTION: '14', CASELINE_TOPIC_RETENTION: 'P2W' }, /CASELINE_TOPIC_RETENTION together/],
  [{ CASELINE_NAMESPACE: 'a', CASELINE_INBOX_RETENTION: '9', CASELINE_OUTBOX_RETENTION_FOR_A: '3' }, /_FOR_A/],
  [{ CASELINE_REQUEST_RETENTION: '0' }, /CASELINE_REQUEST_RETENTION must be at least a second/],
  [{ CASELINE_TOPIC_RETENTION: 'forever' }, /CASELINE_TOPIC_RETENTION must be a number of days/],
])('%o is refused', (settings, reason) => {
  expect(() => readSettings(settings)).toThrow(reason);
});
