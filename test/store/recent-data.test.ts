import { expect, test, vi } from 'vitest';
import { RecentData } from '../../store/cases/case-data.js';

test('a process forgets a large dossier that it has not met for a minute', ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldClearNativeTimers: true });
  onTestFinished(() => void vi.useRealTimers());
  const recent = new RecentData();
  recent.note('case', 'data', { dossier: { text: 'x'.repeat(20_000) }, collections: {} });
  expect(recent.knownFor(['case']).size).toBe(1);

  vi.advanceTimersByTime(60_000);

  expect(recent.knownFor(['case']).size).toBe(0);
});
