import { nextTimer, type Schedule, type Timer } from '../../engine/time/schedule.js';

/** In UTC, without the parts at the end that are zero. */
export const show = (instant: number) => new Date(instant).toISOString().replace(/(:00)?\.000Z$|Z$/, '');

/** The first due times of a timer that is set at `now` (in UTC), fires on time, and is stored in between. */
export function firings(schedule: Schedule | undefined, now: string, { timeZone = 'UTC', limit = 4 } = {}): string[] {
  if (!schedule) throw new Error('The text of the timer was refused.');
  const dueTimes = [];
  let timer: Timer | undefined = schedule({ now: Date.parse(`${now}Z`), timeZone });
  while (timer && dueTimes.length < limit) {
    dueTimes.push(show(timer.dueAt));
    timer = timer.cycle && nextTimer(JSON.parse(JSON.stringify(timer.cycle)), timer.dueAt);
  }
  return dueTimes;
}
