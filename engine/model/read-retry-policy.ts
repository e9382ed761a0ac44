import type { RetryPolicy } from '../contract.js';
import { DAY_MS, parseFixedMs } from '../time/duration.js';
import type { Reading } from './reading.js';
import { readSetting, type Setting, type SettingType } from './setting.js';
import { fromText, optional, WHOLE_NUMBER } from './setting-types.js';
import { attribute, childNamed, textOf, type XmlElement } from './xml.js';

const REPETITION = /^R(\d{1,9})\/(.+)$/;
const MAX_DELAY_MS = 366 * DAY_MS;

const RETRY_CYCLE = fromText(
  'a repeated duration such as R3/PT5M, or a list such as PT1M,PT1H, with delays in seconds to weeks of at most a year,',
  parseCycle,
);

const RETRIES: SettingType<RetryPolicy> = {
  wanted: 'a whole number that is not negative',
  convert(value) {
    const retries = WHOLE_NUMBER.convert(value) ?? -1;
    return retries < 0 ? undefined : { attempts: attemptsFor(retries), delaysMs: [] };
  },
};

export function readRetryPolicy(
  id: string,
  xml: XmlElement,
  reading: Reading,
): Setting<RetryPolicy | null> | undefined {
  const cycle = textOf(xml, 'camunda:failedJobRetryTimeCycle');
  if (cycle) return readSetting({ id, setting: 'failedJobRetryTimeCycle' }, cycle, optional(RETRY_CYCLE), reading);
  const retries = attribute(childNamed(xml, 'zeebe:taskDefinition'), 'retries');
  return retries === undefined ? undefined : readRetries(id, retries, reading);
}

export const readRetries = (id: string, retries: string, reading: Reading): Setting<RetryPolicy | null> =>
  readSetting({ id, setting: 'retries' }, retries, optional(RETRIES), reading);

/** `R3/PT5M` is three attempts, five minutes apart. `PT1M,PT1H` is a first attempt and one after each delay. */
function parseCycle(cycle: string): RetryPolicy | undefined {
  const [, count, interval] = REPETITION.exec(cycle) ?? [];
  const delaysMs = (interval ? [interval] : cycle.split(',')).map((text) => parseDelay(text.trim()));
  if (!delaysMs.every((delayMs) => delayMs !== undefined)) return undefined;
  return { attempts: count ? attemptsFor(Number(count)) : delaysMs.length + 1, delaysMs };
}

function parseDelay(text: string): number | undefined {
  const delayMs = parseFixedMs(text);
  return delayMs !== undefined && delayMs <= MAX_DELAY_MS ? delayMs : undefined;
}

/** Both Camundas count the first attempt among the "retries". */
function attemptsFor(retries: number): number {
  return Math.max(1, retries);
}
