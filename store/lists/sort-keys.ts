import { cut, fold } from './words.js';

// A key is text whose bytes are in the wanted order: numbers by their value, then text without case or accents.
// So one label may hold both, and no cast can fail in a query.

const decimal = /^(-?)(\d+)(?:\.(\d+))?$/;
const longestKey = 100;
const lengthDigits = 3;

export function sortKeyOf(value: string): string {
  const [, minus, whole, fraction = ''] = decimal.exec(value) ?? [];
  if (whole === undefined) return cut(`t${fold(value)}`, longestKey);
  const integer = whole.replace(/^0+/, '');
  const magnitude = `${integer.length}`.padStart(lengthDigits, '0') + integer + fraction.replace(/0+$/, '');
  if (!minus || Number(magnitude) === 0) return cut(`np${magnitude}`, longestKey);
  // The tilde puts -1.5 after -1.55.
  return cut(`nm${magnitude.replace(/\d/g, (digit) => `${9 - Number(digit)}`)}~`, longestKey);
}

/** The keys of the same kind as this one lie between these: a range of numbers holds no text. */
export const boundsOfKind = (key: string): [string, string] => (key.startsWith('n') ? ['n', 'o'] : ['t', 'u']);

/** SQL for a row's key. An index must have the same words. */
export const sortKeyIn = (name: string): string => `((sort_keys ->> ${name}) collate "C")`;
