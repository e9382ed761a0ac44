import { useEffect, useState } from 'react';
import { counted } from './words.js';

const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

/** The largest of which there are at least two, so that little is lost by rounding. */
const unitFor = (ms: number) => units.find(([, length]) => Math.abs(ms) >= 2 * length) ?? units[3];

const relative = new Intl.RelativeTimeFormat('en');
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const dateOf = (time: string): string => absolute.format(new Date(time));

export function spanOf(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const [unit, length] = unitFor(ms);
  return counted(Math.round(ms / length), unit);
}

/** Counts up or down as time passes. */
export function When({ at }: { at: string }) {
  const [, tick] = useState(0);
  const ms = Date.parse(at) - Date.now();
  const [unit, length] = unitFor(ms);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), Math.min(length, 30_000));
    return () => clearInterval(timer);
  }, [length]);
  const amount = Math.round(ms / length);
  return (
    <time dateTime={at} title={dateOf(at)} style={{ whiteSpace: 'nowrap' }}>
      {amount === 0 ? 'now' : relative.format(amount, unit)}
    </time>
  );
}
