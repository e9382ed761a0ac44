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

test('it keeps 16 MiB, and lets go of what it met longest ago', () => {
  const recent = new RecentData();
  const ids = Array.from({ length: 20 }, (_, index) => `${index}`);
  const data = { dossier: { text: 'x'.repeat(2 ** 20) }, collections: {} };

  for (const id of [...ids, ...ids]) recent.note(id, id, data);

  expect([...recent.knownFor(ids).keys()]).toEqual(ids.slice(5));
});
