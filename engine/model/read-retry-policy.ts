import type { Failure, RetryPolicy } from '../contract.js';
import { DAY_MS, parseFixedMs } from '../time/duration.js';
import type { Findings } from './findings.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

const COUNT = /^\d{1,9}$/;
const REPETITION = /^R(\d{1,9})\/(.+)$/;
const MAX_DELAY_MS = 366 * DAY_MS;

export function readRetryPolicy(id: string, xml: XmlElement, findings: Findings): RetryPolicy | undefined {
  const cycle = childNamed(xml, 'camunda:failedJobRetryTimeCycle')?.text.trim();
  if (cycle) {
    const policy = parseCycle(cycle);
    if (!policy) findings.error(id, badCycle(id));
    return policy;
  }
  const retries = attribute(childNamed(xml, 'zeebe:taskDefinition'), 'retries');
  if (retries === undefined) return undefined;
  if (!COUNT.test(retries)) findings.error(id, badRetries(id));
  return { attempts: attemptsFor(retries), delaysMs: [] };
}

/** `R3/PT5M` is three attempts, five minutes apart. `PT1M,PT1H` is a first attempt and one after each delay. */
function parseCycle(cycle: string): RetryPolicy | undefined {
  const [, count, interval] = REPETITION.exec(cycle) ?? [];
  const delaysMs = (interval ? [interval] : cycle.split(',')).map((text) => parseDelay(text.trim()));
  if (!delaysMs.every((delayMs) => delayMs !== undefined)) return undefined;
  return { attempts: count ? attemptsFor(count) : delaysMs.length + 1, delaysMs };
}

function parseDelay(text: string): number | undefined {
  const delayMs = parseFixedMs(text);
  return delayMs !== undefined && delayMs <= MAX_DELAY_MS ? delayMs : undefined;
}

/** Both Camundas count the first attempt among the "retries". */
const attemptsFor = (retries: string): number => Math.max(1, Number(retries));

const badCycle = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The failedJobRetryTimeCycle of "${id}" is neither a repeated duration nor a list of durations.`,
  fix: 'Write it like "R3/PT5M" or "PT1M,PT10M,PT1H", in units from seconds to weeks, each delay at most a year.',
});

const badRetries = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The retries of "${id}" are not a whole number.`,
  fix: 'Give a fixed number, such as retries="3".',
});
