import type { Json } from '../json.js';
import type { SettingType } from '../model/setting.js';
import { storableText } from '../storable.js';
import { isWebAddress, METADATA_LIMITS as limits } from './metadata.js';

// What an expression may give for each part of the metadata. Null and blank text give nothing.

const CASE_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Never with an exponent, so that the lists can compare it as a number. */
const decimal = (number: number): string =>
  /e/.test(`${number}`)
    ? number.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 })
    : `${number}`;

const isNothing = (value: Json): boolean => value === null || (typeof value === 'string' && value.trim() === '');

export const SHOWN_TEXT: SettingType<string[]> = {
  wanted: 'a text, a number, or true or false',
  convert(value) {
    if (isNothing(value)) return [];
    if (typeof value === 'object') return undefined;
    const text = typeof value === 'number' ? decimal(value) : `${value}`;
    // The cut may fall between the halves of a character.
    return [
      storableText(
        text.length > limits.textLength ? `${text.slice(0, limits.textLength - 1).replace(/\p{Cs}$/u, '')}…` : text,
      ),
    ];
  },
};

function oneOrMany(wanted: string, parse: (text: string) => string | undefined): SettingType<string[]> {
  return {
    wanted: `${wanted}, or a list of them,`,
    convert(value) {
      const items = (Array.isArray(value) ? value : [value]).filter((item) => !isNothing(item));
      const parsed = items.map((item) =>
        typeof item === 'string' || typeof item === 'number' ? parse(storableText(`${item}`)) : undefined,
      );
      return parsed.every((item) => item !== undefined) ? parsed : undefined;
    },
  };
}

/** Taken as they are: a user's id may well hold a comma. */
export const USERS = oneOrMany(`a user id of at most ${limits.userLength} characters`, (text) =>
  text.length <= limits.userLength ? text : undefined,
);

export const CASE_IDS = oneOrMany("a case's id", (text) =>
  CASE_ID.test(text.toLowerCase()) ? text.toLowerCase() : undefined,
);

/** Parsing escapes the spaces that a template may have put in. */
export const URLS = oneOrMany(`an http(s) URL of at most ${limits.urlLength} characters`, (text) => {
  const url = URL.canParse(text) ? new URL(text).href : '';
  return isWebAddress(url) && url.length <= limits.urlLength ? url : undefined;
});
