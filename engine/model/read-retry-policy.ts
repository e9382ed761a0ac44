import type { Failure, RetryPolicy } from '../contract.js';
import type { Findings } from './findings.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

const COUNT = /^\d{1,9}$/;
const REPETITION = /^R(\d{1,9})\/(.+)$/;
/** ISO 8601, without years and months, whose length varies. */
const DURATION = /^P(?!$)(?:(\d+)W)?(?:(\d+)D)?(?:T(?!$)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;
const UNITS_MS = [604_800_000, 86_400_000, 3_600_000, 60_000, 1000];
const MAX_DELAY_MS = 366 * 86_400_000;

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
  const delaysMs = (interval ? [interval] : cycle.split(',')).map((text) => parseDuration(text.trim()));
  if (!delaysMs.every((delayMs) => delayMs !== undefined)) return undefined;
  return { attempts: count ? attemptsFor(count) : delaysMs.length + 1, delaysMs };
}

function parseDuration(text: string): number | undefined {
  const amounts = DURATION.exec(text)?.slice(1);
  if (!amounts) return undefined;
  const totalMs = UNITS_MS.reduce((sum, unitMs, index) => sum + unitMs * Number(amounts[index] ?? 0), 0);
  return totalMs <= MAX_DELAY_MS ? Math.round(totalMs) : undefined;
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
