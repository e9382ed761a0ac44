import type { Failure } from '../contract.js';
import { countsWeekdaysByNumber } from '../time/cron.js';
import { isTimeZone } from '../time/zone.js';
import type { EventDefinition } from './model.js';
import type { FileReading, Reading } from './reading.js';
import { failing, invalidSetting, readSetting } from './setting.js';
import { cycleIn, DATE, DURATION } from './setting-types.js';
import { attribute, textOf, type XmlElement } from './xml.js';

export function readTimer(id: string, xml: XmlElement, reading: Reading, event: XmlElement): EventDefinition {
  const { findings, isCamunda8 } = reading;
  const types = { timeDate: DATE, timeDuration: DURATION, timeCycle: cycleIn(isCamunda8 ? 'spring' : 'quartz') };
  const [schedule, ...others] = Object.entries(types).flatMap(([setting, type]) => {
    const text = textOf(xml, setting);
    return text ? readSetting({ id, setting }, text, type, reading) : [];
  });
  // A draft may leave a timer blank for now, and the rest of it runs.
  if (!schedule || others.length > 0) findings[schedule ? 'error' : 'warn'](id, notOneTime(id));
  if (!schedule) return { kind: 'timer', timer: failing(notOneTime(id)) };
  if (countsWeekdaysByNumber(textOf(xml, 'timeCycle') ?? '')) findings.warn(id, numberedWeekdays(id, isCamunda8));
  const ownZone = readTimeZone(id, event, reading);
  return {
    kind: 'timer',
    timer: (environment) => schedule(environment)({ now: environment.now, timeZone: ownZone ?? environment.timeZone }),
  };
}

export function readTimeZone(id: string, xml: XmlElement, { findings }: FileReading): string | undefined {
  const name = attribute(xml, 'caseline:timeZone');
  if (name === undefined || isTimeZone(name)) return name;
  findings.error(id, invalidSetting({ id, setting: 'caseline:timeZone' }, 'a name such as Europe/Berlin is needed'));
  return undefined;
}

const notOneTime = (id: string): Failure => ({
  code: 'INVALID_EVENT',
  message: `Timer "${id}" does not have exactly one of timeDate, timeDuration and timeCycle, so it cannot be set.`,
  fix: 'Give it one, such as <timeDuration>PT15M</timeDuration>.',
});

const numberedWeekdays = (id: string, isCamunda8: boolean): Failure => ({
  code: 'WEEKDAY_BY_NUMBER',
  message: `The cron of "${id}" numbers its weekdays. Here 1 is ${isCamunda8 ? 'Monday, as in Camunda 8' : 'Sunday, as in Camunda 7 up to 7.23'}.`,
  fix: 'Write MON to SUN, which mean the same everywhere.',
});
