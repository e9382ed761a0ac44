import type { Failure } from '../contract.js';
import { type Duration, parseRetention } from '../time/duration.js';
import type { FileReading } from './reading.js';
import { attribute, type XmlElement } from './xml.js';

/** Only a warning, since Camunda's tools write placeholders here, and the case can run without it. */
export function readRetention(id: string, xml: XmlElement, { findings }: FileReading): Duration | undefined {
  const text = attribute(xml, 'camunda:historyTimeToLive');
  const retention = text === undefined ? undefined : parseRetention(text);
  if (text !== undefined && !retention) findings.warn(id, noRetention(id));
  return retention;
}

const noRetention = (id: string): Failure => ({
  code: 'RETENTION_IGNORED',
  message: `The camunda:historyTimeToLive of "${id}" is no period, so CASELINE_ARCHIVE_AFTER applies to its cases.`,
  fix: 'Write a number of days such as 180, or an ISO 8601 period such as P7Y.',
});
