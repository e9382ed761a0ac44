import { expect, test } from 'vitest';
import { DAY_MS } from '../../engine/time/duration.js';
import { NEVER, scheduleEvery } from '../../engine/time/schedule.js';
import { show } from './firings.js';
import { type Field, randomCron } from './random-cron.js';

const SEED = 20_300_101;
const MINUTE_MS = 60_000;

function searchEverySecond(
  now: number,
  end: number,
  allowsDay: (date: Date) => boolean,
  allowsTime: (secondOfDay: number) => boolean,
) {
  for (let midnight = now - (now % DAY_MS); midnight < end; midnight += DAY_MS) {
    if (!allowsDay(new Date(midnight))) continue;
    for (let second = 0; second < 86_400; second++) {
      if (midnight + 1000 * second > now && allowsTime(second)) return midnight + 1000 * second;
    }
  }
  return NEVER;
}

/** Minute by minute for five days: the times of day that a zone's clocks show, or would show had they not skipped. */
function watchClocks(timeZone: string, start: number) {
  const clock = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const readings = Array.from({ length: 5 * 1440 }, (_, index) => {
    const instant = start + index * MINUTE_MS;
    return { instant, shows: Date.parse(`${clock.format(instant)}Z`) };
  });
  let latest = Number.NEGATIVE_INFINITY;
  return readings.flatMap(({ instant, shows }, index) => {
    const skippedMinutes = index === 0 ? 0 : Math.max(0, (shows - latest) / MINUTE_MS - 1);
    const skipped = Array.from({ length: skippedMinutes }, (_, n) => ({
      instant: instant + n * MINUTE_MS,
      time: new Date(latest + (n + 1) * MINUTE_MS),
      again: false,
    }));
    const again = shows <= latest;
    latest = Math.max(latest, shows);
    return [...skipped, { instant, time: new Date(shows), again }];
  });
}

test.each(['quartz', 'spring'] as const)(`a %s cron is due at the first second it allows (seed ${SEED})`, (dialect) => {
  const { between, field, days } = randomCron(SEED);
  for (let run = 0; run < 300; run++) {
    const [second, minute, hour, day, month] = [field(0, 59), field(0, 59), field(0, 23), days(dialect), field(1, 12)];
    const year = between(2096, 2104);
    const [years, end] = dialect === 'quartz' ? [`2090-${year}`, Date.UTC(year + 1, 0)] : ['', Date.UTC(2200, 0)];
    const cron = `${second.text} ${minute.text} ${hour.text} ${day.text.replace('MONTH', month.text)} ${years}`;
    const now = Date.UTC(year - 1, 0, between(1, 600)) + between(0, DAY_MS);

    const expected = searchEverySecond(
      now,
      end,
      (date) => month.allows(date.getUTCMonth() + 1) && day.allows(date),
      (time) =>
        hour.allows(Math.floor(time / 3600)) && minute.allows(Math.floor(time / 60) % 60) && second.allows(time % 60),
    );

    const timer = scheduleEvery(cron, dialect)?.({ now, timeZone: 'UTC' });
    expect(timer && show(timer.dueAt), `${cron} after ${show(now)}`).toBe(show(expected));
  }
});

test.each([
  ['Europe/Berlin', '2024-03-31T01:00Z'],
  ['Europe/Berlin', '2024-10-27T01:00Z'],
  ['America/Santiago', '2024-04-07T03:00Z'],
  ['America/Santiago', '2024-09-08T04:00Z'],
  ['Australia/Lord_Howe', '2024-04-06T15:00Z'],
  ['Australia/Lord_Howe', '2024-10-05T15:30Z'],
])(`a cron follows the clocks of %s when they change at %s (seed ${SEED})`, (timeZone, change) => {
  const { between, field } = randomCron(SEED);
  const clocks = watchClocks(timeZone, Date.parse(change) - 2 * DAY_MS).sort((a, b) => a.instant - b.instant);
  const countOf = ({ allows }: Field<number>, length: number) => [...Array(length).keys()].filter(allows).length;
  for (let run = 0; run < 300; run++) {
    const [minute, hour] = [field(0, 59), field(0, 23)];
    const cron = `0 ${minute.text} ${hour.text} * * ?`;
    const reach = run % 3 === 0 ? 1.5 * DAY_MS : 90 * MINUTE_MS;
    const now = Date.parse(change) + between(-reach, reach);
    const repeats = countOf(hour, 24) === 24 || (countOf(minute, 60) > 1 && !minute.text.includes(','));

    const expected = clocks.find(
      ({ instant, time, again }) =>
        instant > now && (repeats || !again) && hour.allows(time.getUTCHours()) && minute.allows(time.getUTCMinutes()),
    );

    const timer = scheduleEvery(cron, 'quartz')?.({ now, timeZone });
    expect(timer && show(timer.dueAt), `${cron} after ${show(now)}`).toBe(show(expected?.instant ?? NEVER));
  }
});
