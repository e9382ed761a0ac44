import type { Instant } from '../contract.js';

/** A zone's name may follow an offset, as Java and FEEL write it. The offset alone fixes the instant. */
const ISO_INSTANT =
  /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(?:(Z|[+-]\d\d:?\d\d)(?:\[[\w/+-]+\])?)?)?$/;

const [EARLIEST, LATEST] = [Date.parse('1000-01-01T00:00Z'), Date.parse('9999-12-31T23:59:59.999Z')];

/** Beyond these a time only means "long ago" or "never", and JSON would write a year that PostgreSQL cannot read. */
export const withinCalendar = (instant: Instant): Instant => Math.min(Math.max(instant, EARLIEST), LATEST);

/** An ISO 8601 date or date and time. Without an offset it is in UTC, whatever the machine's zone. */
export function parseInstant(text: string): Instant | undefined {
  const [, date, time = '00:00', offset = 'Z'] = ISO_INSTANT.exec(text) ?? [];
  if (!date) return undefined;
  const instant = Date.parse(`${date}T${time}${offset}`);
  // Date.parse takes 30 February for a day in March.
  return !Number.isNaN(instant) && new Date(date).toISOString().startsWith(date) ? withinCalendar(instant) : undefined;
}
