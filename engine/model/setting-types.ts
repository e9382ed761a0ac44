import type { Json } from '../json.js';
import { isStorable } from '../storable.js';
import type { CronDialect } from '../time/cron.js';
import { type Schedule, scheduleAfter, scheduleAt, scheduleEvery } from '../time/schedule.js';
import type { SettingType } from './setting.js';

export const MAX_NAME_LENGTH = 255;

export const fromText = <Value>(wanted: string, parse: (text: string) => Value | undefined): SettingType<Value> => ({
  wanted,
  convert: (value) => (typeof value === 'string' ? parse(value.trim()) : undefined),
});

/** Null and blank text leave the setting out, as they do in Camunda. */
export const optional = <Value>({ wanted, convert }: SettingType<Value>): SettingType<Value | null> => ({
  wanted,
  convert: (value) => (value === null || (typeof value === 'string' && value.trim() === '') ? null : convert(value)),
});

const asName = (text: string): string | undefined =>
  text !== '' && text.length <= MAX_NAME_LENGTH && isStorable(text) ? text : undefined;

export const NAME = fromText(`a name of 1 to ${MAX_NAME_LENGTH} characters`, asName);

/** An expression may well give a number for a code or a key. */
export const TEXT: SettingType<string> = {
  wanted: 'a text or a number',
  convert: (value) => (typeof value === 'object' ? undefined : String(value)),
};

/** Taken as it is, since it must equal what a sender writes. */
export const KEY: SettingType<string> = {
  wanted: `a number, or a text of 1 to ${MAX_NAME_LENGTH} characters,`,
  convert(value) {
    const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
    return asName(text);
  },
};

export const BOOLEAN: SettingType<boolean> = {
  wanted: 'true or false',
  convert: (value) => (typeof value === 'boolean' ? value : undefined),
};

export const NAMES: SettingType<string[]> = {
  wanted: `a list of names, or names with commas between them, each of at most ${MAX_NAME_LENGTH} characters,`,
  convert(value) {
    const entries: Json = typeof value === 'string' ? value.split(',') : value;
    if (!Array.isArray(entries)) return undefined;
    const names = entries.map(optional(NAME).convert).filter((name) => name !== null);
    return names.every((name) => name !== undefined) ? names : undefined;
  },
};

export const WHOLE_NUMBER: SettingType<number> = {
  wanted: 'a whole number of at most nine digits',
  convert: (value) =>
    typeof value !== 'object' && /^\s*[+-]?\d{1,9}\s*$/.test(String(value)) ? Number(value) : undefined,
};

export const DATE = fromText('an ISO 8601 date such as 2030-01-31T09:00:00Z', scheduleAt);

export const DURATION = fromText('an ISO 8601 duration such as PT15M', scheduleAfter);

export const cycleIn = (dialect: CronDialect): SettingType<Schedule> =>
  fromText('an ISO 8601 repeating interval such as R3/PT1H, or a cron such as "0 0 9 ? * MON"', (text) =>
    scheduleEvery(text, dialect),
  );

export const DATE_OR_DURATION = fromText<Schedule>(
  'an ISO 8601 date or duration such as 2030-01-31T09:00:00Z or P3D',
  (text) => scheduleAt(text) ?? scheduleAfter(text),
);
